package sessions

import (
	"context"
	"slices"
	"sync"

	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/local"
)

// A worktreeMark is how a worktree stood at a work session's last word. Should the
// session die, the next brief on this machine tells what happened after it.
type worktreeMark struct {
	Actor  string          `json:"actor"`
	Place  string          `json:"place"`
	Status checkout.Status `json:"status"`
}

// marksFile holds a work session's own mark and, until its first checkpoint, those
// of the session that it displaced.
func marksFile(p *project.Project, work string) local.File[[]worktreeMark] {
	return local.At[[]worktreeMark](p.Home.Marks(work))
}

// worktreeStatus starts asking git how the worktree stands, and returns a
// function that waits for the answer. A failure stops no write: it is reported,
// and the answer is empty.
func worktreeStatus(ctx context.Context, p *project.Project) func() checkout.Status {
	type answer struct {
		status checkout.Status
		err    error
	}
	asked := make(chan answer, 1)
	go func() {
		status, err := p.Checkout.Status(ctx)
		asked <- answer{status: status, err: err}
	}()
	return sync.OnceValue(func() checkout.Status {
		a := <-asked
		if a.err != nil {
			p.Warnf("cannot tell how the worktree stands: %v", a.err)
		}
		return a.status
	})
}

// askInterruptions starts asking git what has happened, in this machine's
// worktrees, since marks, and returns a function that waits for the answer.
func askInterruptions(ctx context.Context, p *project.Project, marks []worktreeMark) func() []session.Interruption {
	found := make([]session.Interruption, len(marks))
	var asked sync.WaitGroup
	for n, m := range marks {
		i, worktree := &found[n], p.Checkout
		i.Actor = m.Actor
		if m.Place != p.PlaceID() {
			other, ok := p.PlaceOf(m.Place)
			if !ok {
				continue
			}
			i.Worktree, worktree = other.Top, checkout.Checkout{Top: other.Top}
		}
		// A worktree that is gone has nothing to recover.
		asked.Go(func() { i.Commits, i.Files, _ = worktree.Since(ctx, m.Status) })
	}
	return sync.OnceValue(func() []session.Interruption {
		asked.Wait()
		return slices.DeleteFunc(found, func(i session.Interruption) bool { return len(i.Commits)+len(i.Files) == 0 })
	})
}

// marksOf returns the marks of the work session that claims a card.
func marksOf(p *project.Project, c card.Card) []worktreeMark {
	var marks []worktreeMark
	for _, w := range c.Claim {
		marks = append(marks, marksFile(p, w.Value.Work).Recall()...)
	}
	return marks
}
