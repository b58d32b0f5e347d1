package app

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/input"
	"github.com/dipper/dipper/internal/memory"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/parallel"
)

// A Receipt is the part that the result of every write has.
type Receipt struct {
	// Unchanged is true if there was nothing to write: the request was a retry,
	// or asked for what is so already.
	Unchanged bool `json:"unchanged"`
	// Unsynced counts the events of a shared project that its remote lacks.
	Unsynced int `json:"unsynced"`
}

// Unsent returns Unsynced, for a front end that handles every write's result alike.
func (r Receipt) Unsent() int { return r.Unsynced }

func (r *Receipt) receipt() *Receipt { return r }

type (
	// A writeRequest embeds Authored.
	writeRequest interface{ authored() Authored }
	// A writeResult points to an R that embeds Receipt.
	writeResult[R any] interface {
		*R
		receipt() *Receipt
	}
)

// command runs a use case that writes. It checks the request's limits and
// secrets, opens the project, names the actor, and fills in the receipt.
func command[Q writeRequest, R any, P writeResult[R]](ctx context.Context, a *App, req *Q, do func(*project) (R, error)) (R, error) {
	author := (*req).authored()
	named := Authored{Actor: a.Caller.named(author)} // A flag or a variable is stored like the request's own.
	if err := cmp.Or(input.Check(req, author.AllowSecret), input.Check(&named, author.AllowSecret), a.Sync.check()); err != nil {
		var none R
		return none, err
	}
	return opened(ctx, a, func(p *project) (R, error) {
		p.actor = p.identify(ctx, author)
		result, err := do(p)
		if err != nil {
			return result, err
		}
		receipt := P(&result).receipt()
		receipt.Unchanged = !p.wrote
		receipt.Unsynced, err = p.deliver(ctx)
		return result, err
	})
}

// bothFailures reports a write that did not reach the remote, without hiding
// that a part of its request was refused.
func bothFailures(unsent, refusal error) error {
	if unsent == nil || refusal == nil {
		return cmp.Or(unsent, refusal)
	}
	return fault.From(unsent).Because(refusal.Error())
}

// write stores, in one commit, the events that decide returns. The store is
// locked from before decide sees it until they are on the disk, so what decide
// checked still holds. decide may be called twice; if it fails or returns no
// events, nothing is written.
func (p *project) write(ctx context.Context, decide func(*index.View) ([]event.Draft, error)) error {
	// A long catch-up should not keep other writers waiting.
	if err := p.catchUp(ctx); err != nil {
		return err
	}
	err := p.store.Write(ctx, func(w *memory.Writer) error {
		message := ""
		lines, err := view(ctx, p, func(v *index.View) ([]memory.Line, error) {
			drafts, err := decide(v)
			if err != nil || len(drafts) == 0 {
				return nil, err
			}
			if message = drafts[0].Payload.EventType(); len(drafts) > 1 {
				message += fmt.Sprintf(" and %d more", len(drafts)-1)
			}
			return p.seal(v, drafts)
		})
		if err != nil || len(lines) == 0 {
			return err
		}
		return p.append(ctx, w, lines, message)
	})
	// Pushing here lets the caller's answer show whatever the push ran into.
	if err == nil && p.urgent {
		p.hurry(ctx)
	}
	return err
}

// mostFollowed is the most events of a bulk write for whose index its caller waits.
const mostFollowed = 5000

// append stores lines in one commit, and has the index take them in meanwhile.
func (p *project) append(ctx context.Context, w *memory.Writer, lines []memory.Line, message string) error {
	pending, err := w.Prepare(ctx, lines, message, p.now())
	if err != nil {
		return err
	}
	if p.behind = p.bulk && len(lines) > mostFollowed && p.Sync.Detach != nil; p.behind {
		err := pending.Publish(ctx)
		p.wrote = p.wrote || err == nil
		return err
	}
	var storing errgroup.Group
	storing.Go(func() error { return pending.Publish(ctx) })
	indexed := p.index.Follow(ctx, pending, storing.Wait)
	if err := storing.Wait(); err != nil {
		return err
	}
	if p.wrote = true; indexed {
		return nil
	}
	if err := p.catchUp(ctx); err != nil {
		p.warn("the write is saved, but the index is behind: %v", err)
	}
	return nil
}

func (p *project) catchUp(ctx context.Context) error {
	return p.index.Read(ctx, func(*index.View) error { return nil })
}

// seal gives each draft its place in the order, after all that v holds.
func (p *project) seal(v *index.View, drafts []event.Draft) ([]memory.Line, error) {
	events := make([]event.Event, len(drafts))
	last := make(map[event.Subject][]string, len(drafts))
	now, tick := p.now(), v.Ticker()
	for i, d := range drafts {
		after, known := last[d.Subject]
		if !known {
			after = v.Heads(d.Subject)
		}
		if d.ID == "" {
			d.ID = newID()
		}
		events[i] = event.Event{
			ID: d.ID, Type: d.Payload.EventType(), Subject: d.Subject, Card: d.Card, Work: d.Work,
			Actor: cmp.Or(d.Actor, p.actor), Time: cmp.Or(d.Time, now), Clock: tick(d.Subject), After: after,
		}
		last[d.Subject] = []string{d.ID}
	}
	lines, failures := make([]memory.Line, len(drafts)), make([]error, len(drafts))
	parallel.Each(len(lines), func(i int) {
		lines[i].Clock = events[i].Clock
		lines[i].JSON, failures[i] = events[i].Line(drafts[i].Payload)
	})
	return lines, cmp.Or(failures...)
}

// retryWindow is how long after a write an identical one counts as its retry.
const retryWindow = 5 * time.Minute

// justNow reports whether something made at t may be what a retry is repeating.
func (p *project) justNow(t time.Time) bool { return p.Now().Sub(t).Abs() < retryWindow }
