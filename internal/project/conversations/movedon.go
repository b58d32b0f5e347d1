package conversations

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/conversationlog"
	"github.com/dipper/dipper/internal/store/index"
)

// handedOff reports whether a handoff has followed a conversation's last work:
// one on a card of its own, or one made in this worktree.
func handedOff(p *project.Project, v *index.View, log *conversationlog.Log, c summed) bool {
	since := conversation.LastWork(c.Head, c.Records)
	for _, claim := range log.DB.Claims(c.ID) {
		if h, ok := project.LastProgress(v, claim.Card, session.TypeHandoff); ok && !h.Time.Before(since) {
			return true
		}
	}
	here := p.PlaceID()
	for _, h := range index.Progress().List(v, index.Filter{Tag: session.TypeHandoff}, index.Page{Limit: project.Few}) {
		if !h.Time.Before(since) && here != "" && placeOf(v, h) == here {
			return true
		}
	}
	return false
}

// placeOf returns the worktree of the work session that made a handoff.
func placeOf(v *index.View, h session.Progress) (place string) {
	for _, e := range v.EventsOf(event.About(card.SubjectKind, h.Card), index.Page{}) {
		if e.Work == h.Work && e.Type == (card.WorkStarted{}).EventType() {
			// An event that cannot be read names no place.
			_ = event.With(e.Event, func(started card.WorkStarted) { place = started.Place })
		}
	}
	return place
}

// questionLife is how long a conversation that edited nothing is worth quoting.
const questionLife = 7 * 24 * time.Hour

// movedOn reports whether the worktree has left a conversation's work behind:
// its edits were committed or undone, or another branch is checked out.
func movedOn(ctx context.Context, p *project.Project, log *conversationlog.Log, c summed) bool {
	moved, logged := p.Checkout.HeadMoved()
	movedSince := logged && moved.After(c.Last)
	if len(c.Files) == 0 {
		return movedSince || p.Now().Sub(c.Last) > questionLife
	}
	// Git is asked only if a commit or a later write can have changed the answer.
	written := writtenSince(p.Checkout.Top, c.Files, c.Last)
	if logged && moved.Before(c.LastEdit) && !written {
		return false
	}
	status, err := p.Checkout.Status(ctx)
	if err != nil {
		return false
	}
	uncommitted := slices.DeleteFunc(slices.Clone(c.Files), func(file string) bool { return status.Dirty[file] == "" })
	dirty := len(uncommitted) > 0
	if !dirty && movedSince && c.Branch != "" && status.Branch != c.Branch {
		return true // It counts again if that branch is checked out again.
	}
	// An agent that was cut off after a commit of its own still had more to do.
	settled := !dirty && (c.TurnEnd == conversation.Answered || movedSince || written)
	if dirty && (movedSince || !logged) {
		// Of finished work, a commit may leave scraps behind. Of work that was cut
		// short, what it leaves behind may be the unfinished part.
		taken := uncommitted
		if c.TurnEnd == conversation.Answered {
			taken = c.Files
		}
		settled = p.Checkout.CommittedSince(ctx, c.Last, taken)
	}
	if settled {
		p.WarnUnsaved(log.Settle(c.Head))
	}
	return settled
}

// writtenSince reports whether any of files was written well after a time.
func writtenSince(top string, files []string, then time.Time) bool {
	const lag = 5 * time.Second // An edit is recorded before it is made.
	return slices.ContainsFunc(files, func(file string) bool {
		info, err := os.Lstat(filepath.Join(top, file))
		return err == nil && info.ModTime().After(then.Add(lag))
	})
}
