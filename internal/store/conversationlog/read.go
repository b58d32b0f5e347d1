package conversationlog

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/transcript"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/store/conversationdb"
)

// A reader reads the transcripts of one project. It may serve many goroutines.
type reader struct {
	project string
	// tops are all the worktrees that the project has had.
	tops      []string
	forgotten []string
}

// A reading is what came of one source: where it now stands, and its news if it has any.
type reading struct {
	source  conversationdb.Source
	news    []change
	partial bool
}

func (r reader) read(ctx context.Context, d due) reading {
	source := d.Source
	if d.stamp == (transcript.Stamp{}) {
		return reading{source: source}
	}
	source.Problem = ""
	var batch transcript.Batch
	err := r.place(ctx, &source)
	if err == nil && source.Conversation != "" && !slices.Contains(r.forgotten, source.Conversation) {
		batch, err = source.Read(ctx, source.Cursor)
	}
	if err != nil {
		source.Problem = text.Line(err.Error(), 300)
		return reading{source: source, partial: ctx.Err() != nil}
	}
	if !batch.Partial {
		source.Stamp = d.stamp
	}
	source.Cursor = batch.Next
	source.Lines += batch.Lines
	for _, record := range batch.Records {
		switch record.Kind {
		case conversation.Prompt:
			source.Said++
		case conversation.Reply:
			source.Said++
			source.Done++
		case conversation.Command, conversation.Read, conversation.Edit:
			source.Done++
		}
	}
	return reading{source: source, news: newsOf(source, batch), partial: batch.Partial}
}

// place finds out whose a source is, unless that is known. Of another
// repository's transcript, no more is read than the lines that tell its folder.
func (r reader) place(ctx context.Context, source *conversationdb.Source) error {
	if source.Conversation != "" {
		return nil
	}
	header, lines, err := source.Source.Header(ctx)
	if err != nil || !header.Complete() {
		source.Lines = lines
		return err
	}
	worktree, ours := r.worktreeOf(ctx, disk.Resolved(header.Folder))
	if err := ctx.Err(); err != nil {
		return err
	}
	source.Lines = 0
	source.Foreign = !ours
	if ours {
		source.Header, source.Worktree = header, worktree
		source.Conversation = conversation.IDOf(string(source.Client), header.ID)
	}
	return nil
}

// worktreeOf returns the project's worktree that a folder is in. A repository
// that lies inside one, or has taken the place of one, is not the project's.
func (r reader) worktreeOf(ctx context.Context, folder string) (top string, ours bool) {
	for _, known := range r.tops {
		if disk.Within(known, folder) && len(known) > len(top) {
			top = known
		}
	}
	if top == "" {
		return "", false
	}
	for at := folder; disk.Within(top, at) && at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Stat(at); err != nil {
			continue
		}
		c, err := checkout.Find(ctx, at)
		if at != folder {
			c.Top = folder // What is gone may have been a worktree of its own.
		}
		return c.Top, err == nil && strings.EqualFold(c.Project, r.project)
	}
	return top, true // It is a worktree that was removed.
}

func newsOf(source conversationdb.Source, batch transcript.Batch) []change {
	var records []conversation.Record
	folder := disk.Resolved(source.Header.Folder)
	for _, r := range batch.Records {
		if r.Kind == conversation.Read || r.Kind == conversation.Edit {
			r.Text = pathIn(source, folder, r.Text)
			if r.Text == "" {
				continue
			}
		}
		if !source.Header.Subagent || r.CountsForParent() {
			records = append(records, r)
		}
	}
	if len(records) == 0 {
		return nil
	}
	return []change{{client: string(source.Client), clientID: source.Header.ID, records: records, amend: func(h *conversation.Head) {
		if !source.Header.Subagent || h.Worktree == "" {
			h.Worktree = source.Worktree
		}
		if !source.Header.Subagent && !h.BranchErased {
			h.Branch = cmp.Or(keptBranch(batch.Branch), h.Branch)
		}
	}}}
}

// keptBranch returns what may be stored of a branch's name.
func keptBranch(name string) string {
	masked, _ := secret.Mask(text.Line(name, 250))
	return masked
}

// pathIn returns a path from the top of a source's worktree, or "" if it lies
// outside. folder is where the client ran, with its links resolved.
func pathIn(source conversationdb.Source, folder, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	if !disk.Within(source.Worktree, path) {
		path = disk.Resolved(path)
	}
	rel, err := filepath.Rel(source.Worktree, path)
	if err != nil || !filepath.IsLocal(rel) || rel == "." {
		return ""
	}
	return filepath.ToSlash(rel)
}
