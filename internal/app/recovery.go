package app

import (
	"context"
	"slices"
	"sync"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/local"
	"github.com/dipper/dipper/internal/sessions"
)

// A mark is how a worktree stood at a work session's last word. Should the
// session die, the next brief on this machine tells what happened after it.
type mark struct {
	Actor  string          `json:"actor"`
	Place  string          `json:"place"`
	Status checkout.Status `json:"status"`
}

// marks holds a work session's own mark and, until its first checkpoint, those
// of the session that it displaced.
func (p *project) marks(work string) local.File[[]mark] {
	// The id may have come by sync, so it is not used as a name.
	return local.At[[]mark](p.dir.local("work", digest.Of(work)+".json"))
}

// worktreeStatus starts asking git how the worktree stands, and returns a
// function that waits for the answer. A failure stops no write: it is reported,
// and the answer is empty.
func (p *project) worktreeStatus(ctx context.Context) func() checkout.Status {
	type answer struct {
		status checkout.Status
		err    error
	}
	asked := make(chan answer, 1)
	go func() {
		status, err := p.checkout.Status(ctx)
		asked <- answer{status, err}
	}()
	return sync.OnceValue(func() checkout.Status {
		a := <-asked
		if a.err != nil {
			p.warn("cannot tell how the worktree stands: %v", a.err)
		}
		return a.status
	})
}

// jot reports a failure to keep state that a write can do without.
func (p *project) jot(err error) {
	if err != nil {
		p.warn("the write is saved, but this machine's note of it is not: %v", err)
	}
}

// interruptions starts asking git what has happened, in this machine's
// worktrees, since marks, and returns a function that waits for the answer.
func (p *project) interruptions(ctx context.Context, marks []mark) func() []sessions.Interruption {
	found := make([]sessions.Interruption, len(marks))
	var asked sync.WaitGroup
	for n, m := range marks {
		i, worktree := &found[n], p.checkout
		if i.Actor = m.Actor; m.Place != p.here() {
			other, ok := p.placeOf(m.Place)
			if !ok {
				continue
			}
			i.Worktree, worktree = other.Top, checkout.Checkout{Top: other.Top}
		}
		// A worktree that is gone has nothing to recover.
		asked.Go(func() { i.Commits, i.Files, _ = worktree.Since(ctx, m.Status) })
	}
	return sync.OnceValue(func() []sessions.Interruption {
		asked.Wait()
		return slices.DeleteFunc(found, func(i sessions.Interruption) bool { return len(i.Commits)+len(i.Files) == 0 })
	})
}

// marksOf returns the marks of the work session that claims a card.
func (p *project) marksOf(c cards.Card) []mark {
	var marks []mark
	for _, w := range c.Claim {
		marks = append(marks, p.marks(w.Value.Work).Recall()...)
	}
	return marks
}
