package sessions

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/personal"
	"github.com/dipper/dipper/internal/project/recall"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/skills"
)

// A finder returns what a hook could tell, best first.
type finder func(*project.Project, *index.View) []recall.Item

// remind tells the first few things that find gives and the conversation has not heard.
// It is silent if that takes too long, as it does while a large index is being built.
func remind(ctx context.Context, m *memory.Memory, client skills.Harness, conversation string, find finder) (Reminder, error) {
	ctx, cancel := context.WithTimeout(ctx, harness.Prompt.Deadline())
	defer cancel()
	type outcome struct {
		reminder Reminder
		err      error
	}
	// SQLite's wait for another writer does not heed ctx, so it is left behind if need be.
	done := make(chan outcome, 1)
	go func() {
		reminder, err := inLinkedProject(ctx, m, func(p *project.Project) (Reminder, error) {
			requests, err := requestsAfterSilentCompaction(ctx, p, client, conversation)
			if err != nil || requests.Text != "" {
				return requests, err
			}
			return reminderIn(ctx, p, conversation, find)
		})
		done <- outcome{reminder, err}
	}()
	select {
	case o := <-done:
		if o.err != nil && ctx.Err() != nil {
			return Reminder{}, nil
		}
		return o.reminder, o.err
	case <-ctx.Done():
		return Reminder{}, nil
	}
}

// inLinkedProject runs do on the caller's project, or nothing if it has none.
func inLinkedProject[R any](ctx context.Context, m *memory.Memory, do func(*project.Project) (R, error)) (result R, err error) {
	c, err := project.FindCheckout(ctx, m)
	if err != nil || c.Project == "" {
		return result, nil // Most repositories that git cannot read have nothing to do with Dipper.
	}
	return project.UseUnchecked(ctx, m, do)
}

func reminderIn(ctx context.Context, p *project.Project, conversation string, find finder) (Reminder, error) {
	file := remindedFile(p, conversation)
	results, err := unheard(ctx, p, find, file.Recall())
	if err != nil || len(results) == 0 {
		return Reminder{}, err
	}
	if conversation == "" {
		return Reminder{recall.Reminder(results, p.Now())}, nil
	}
	// Clients run tools side by side, so another hook may have told the same meanwhile.
	err = file.Update(ctx, func(heard *[]string) error {
		if len(*heard) == 0 {
			forgetTallies(p.Memory, filepath.Dir(file.Path))
		}
		results = slices.DeleteFunc(results, func(r recall.Result) bool { return slices.Contains(*heard, r.Ref) })
		for _, r := range results {
			*heard = append(*heard, r.Ref)
		}
		return nil
	})
	if err != nil {
		return Reminder{}, err
	}
	return Reminder{recall.Reminder(results, p.Now())}, nil
}

// unheard returns the first few things that find gives and that are not among the
// refs heard: the project's, and then those of the owner's personal memory.
func unheard(ctx context.Context, p *project.Project, find finder, heard []string) ([]recall.Result, error) {
	var results []recall.Result
	newsIn := func(holder *project.Project, v *index.View) ([]recall.Result, error) {
		told := append(lists.Map(results, func(r recall.Result) string { return r.Ref }), heard...)
		var news []recall.Item
		for _, item := range find(p, v) {
			if len(results)+len(news) < recall.MostReminders && !slices.Contains(told, item.Ref) {
				news = append(news, item)
				told = append(told, item.Ref)
			}
		}
		return recall.Results(ctx, holder, v, news, project.AllNotes), nil
	}
	results, err := project.View(ctx, p, func(v *index.View) ([]recall.Result, error) { return newsIn(p, v) })
	if err != nil || len(results) == recall.MostReminders {
		return results, err
	}
	// A hook starts nothing that uses the network, and a brief tells of a memory that cannot be read.
	offline := *p.Memory
	offline.Sync.Offline = true
	own, _ := personal.Read(ctx, &offline, newsIn)
	return append(results, own...), nil
}

// remindedFile holds the refs that a conversation has been told.
func remindedFile(p *project.Project, conversation string) local.File[[]string] {
	return local.At[[]string](p.Home.Reminded(conversation))
}

// ResetRemindersRequest names a conversation whose context was compacted or cleared.
type ResetRemindersRequest struct {
	Conversation string `json:"conversation"`
}

// ResetReminders lets the hooks tell a conversation again what it has been told.
func ResetReminders(ctx context.Context, m *memory.Memory, req ResetRemindersRequest) (struct{}, error) {
	return inLinkedProject(ctx, m, func(p *project.Project) (struct{}, error) {
		return struct{}{}, remindedFile(p, req.Conversation).Remove()
	})
}
