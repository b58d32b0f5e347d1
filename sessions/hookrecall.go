package sessions

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/project/recall"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/rank"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/skills"
)

// A Reminder is what a hook adds to an agent's context: at most three things from
// memory, in 1 KiB. Its Text is empty if the hook should stay silent.
type Reminder struct {
	Text string `json:"text"`
}

// PromptRequest tells of a prompt that the owner has sent.
type PromptRequest struct {
	Harness skills.Harness `json:"harness,omitempty"`
	// Conversation is the client's id for it. Within one, a thing is said once.
	Conversation string `json:"conversation"`
	Prompt       string `json:"prompt"`
}

// PromptHook recalls what clearly bears on a prompt. It writes no event, and is
// silent in a folder that is linked to no project.
func PromptHook(ctx context.Context, m *memory.Memory, req PromptRequest) (Reminder, error) {
	return remind(ctx, m, req.Harness, req.Conversation, func(p *project.Project, v *index.View) []recall.Item {
		overheard := conversations.Sources(ctx, p, req.Conversation)
		paths, rest := recall.PathsIn(p, req.Prompt)
		return recall.Find(v, recall.Ask{Text: rank.WithoutFrames(rest), Paths: paths, Unasked: true, Limit: recall.MostReminders, Sources: overheard})
	})
}

// ToolRequest tells of a tool that an agent has used.
type ToolRequest struct {
	Harness skills.Harness `json:"harness,omitempty"`
	// Conversation is the client's id for it. Within one, a thing is said once.
	Conversation string `json:"conversation"`
	// Files were read or edited. Each is absolute, or starts from the caller's folder.
	Files []string `json:"files,omitempty"`
	// Command was run and printed Output. They count only if it Failed.
	Command string `json:"command,omitempty"`
	Output  string `json:"output,omitempty"`
	Failed  bool   `json:"failed,omitempty"`
}

// ToolHook recalls the notes about the files that an agent has touched, and what
// bears on a command that failed. It writes no event, and is silent in a folder
// that is linked to no project.
func ToolHook(ctx context.Context, m *memory.Memory, req ToolRequest) (Reminder, error) {
	if len(req.Files) == 0 && !req.Failed {
		return Reminder{}, nil
	}
	return remind(ctx, m, req.Harness, req.Conversation, func(p *project.Project, v *index.View) []recall.Item {
		return slices.Concat(aboutFailure(ctx, p, v, req), aboutFiles(p, v, req.Files))
	})
}

func aboutFailure(ctx context.Context, p *project.Project, v *index.View, req ToolRequest) []recall.Item {
	// A command that fails and prints nothing, as grep and test do, has only answered no.
	if !req.Failed || strings.TrimSpace(req.Output) == "" {
		return nil
	}
	const commandSize = 200
	failure := text.Line(req.Command, commandSize) + "\n" + rank.Complaint(req.Output)
	noted := recall.Find(v, recall.Ask{Text: failure, Unasked: true, Limit: recall.MostReminders})
	return append(conversations.Precedent(ctx, p, req.Output), noted...)
}

// aboutFiles finds enough for two reminders, since a file is read before it is edited.
func aboutFiles(p *project.Project, v *index.View, files []string) []recall.Item {
	var paths []string
	for _, file := range files {
		if !filepath.IsAbs(file) {
			file = filepath.Join(p.Dir, file)
		}
		// Memory has nothing on a file outside the checkout.
		if path, err := p.FromTop(file); err == nil {
			paths = append(paths, path)
		}
	}
	return recall.Find(v, recall.Ask{Paths: paths, Kinds: []string{note.SubjectKind}, Unasked: true, Limit: 2 * recall.MostReminders})
}
