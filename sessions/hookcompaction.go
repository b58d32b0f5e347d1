package sessions

import (
	"context"
	"fmt"
	"slices"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/project/recall"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/skills"
)

// requestsAfterSilentCompaction does for a client with no event after a compaction
// what the start hook does for the others. Once for each compaction that the
// transcript shows, it gives back the owner's requests, and lets all that the
// conversation has been told be told again.
func requestsAfterSilentCompaction(ctx context.Context, p *project.Project, client skills.Harness, conversation string) (Reminder, error) {
	if !client.CompactsSilently() || conversation == "" {
		return Reminder{}, nil
	}
	compacted := conversations.Compacted(ctx, p, client, conversation)
	if compacted.IsZero() {
		return Reminder{}, nil
	}
	mark := fmt.Sprint("compaction:", compacted.UnixMilli())
	file := remindedFile(p, conversation)
	if slices.Contains(file.Recall(), mark) {
		return Reminder{}, nil
	}
	history, err := project.View(ctx, p, func(v *index.View) (session.History, error) {
		return conversations.AfterCompaction(ctx, p, v, client, conversation), nil
	})
	if err != nil {
		return Reminder{}, err
	}
	var requests Reminder
	// Clients run tools side by side, so another hook may have told it meanwhile.
	err = file.Update(ctx, func(heard *[]string) error {
		if !slices.Contains(*heard, mark) {
			*heard = []string{mark}
			requests.Text = session.Compose([]session.Section{history.Section()}, recall.ReminderSize).Text
		}
		return nil
	})
	return requests, err
}
