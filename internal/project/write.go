package project

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/parallel"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/gitstore"
	"github.com/dipper/dipper/internal/store/index"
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

// Command runs a use case that writes. It checks the request's limits and
// secrets, opens the project, names the actor, and fills in the receipt.
func Command[Q writeRequest, R any, P writeResult[R]](ctx context.Context, m *Memory, req *Q, do func(*Project) (R, error)) (result R, err error) {
	author := (*req).authored()
	if err := input.Check(req, author.AllowSecret); err != nil {
		return result, err
	}
	err = writeAs(ctx, m, author, func(p *Project) (_ *Receipt, err error) {
		result, err = do(p)
		return P(&result).receipt(), err
	})
	return result, err
}

// writeAs is the part of Command that is the same for every request.
func writeAs(ctx context.Context, m *Memory, author Authored, do func(*Project) (*Receipt, error)) error {
	named := Authored{Actor: NamedActor(m.Caller, author)} // A flag or a variable is stored like the request's own.
	if err := cmp.Or(input.Check(&named, author.AllowSecret), m.Sync.check()); err != nil {
		return err
	}
	return withProject(ctx, m, func(p *Project) error {
		p.Actor = p.ActorOf(ctx, author)
		receipt, err := do(p)
		if err != nil {
			return err
		}
		if p.Wrote() && !LacksCheckout(m) && !p.knowsCheckout() {
			_, unsaved := p.EnsurePlace(ctx)
			p.WarnUnsaved(unsaved)
		}
		receipt.Unchanged = !p.Wrote()
		receipt.Unsynced, err = p.deliver(ctx)
		return err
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

// Write stores, in one commit, the events that decide returns. The store is
// locked from before decide sees it until they are on the disk, so what decide
// checked still holds. decide may be called twice; if it fails or returns no
// events, nothing is written.
func (p *Project) Write(ctx context.Context, decide func(*index.View) ([]event.Draft, error)) error {
	behalf := p.askBehalf(ctx)
	// A long catch-up should not keep other writers waiting.
	if err := p.CatchUp(ctx); err != nil {
		return err
	}
	err := p.Store.Write(ctx, func(w *gitstore.Writer) error {
		message := ""
		lines, err := View(ctx, p, func(v *index.View) ([]event.Encoded, error) {
			drafts, err := decide(v)
			if err != nil || len(drafts) == 0 {
				return nil, err
			}
			message = drafts[0].Payload.EventType()
			if len(drafts) > 1 {
				message += fmt.Sprintf(" and %d more", len(drafts)-1)
			}
			return p.EncodeDrafts(v, drafts, behalf())
		})
		if err != nil || len(lines) == 0 {
			return err
		}
		return p.append(ctx, w, lines, message)
	})
	// Pushing here lets the caller's answer show whatever the push ran into.
	if err == nil && p.urgent() {
		p.pushNow(ctx)
	}
	return err
}

// mostFollowed is the most events of a bulk write for whose index its caller waits.
const mostFollowed = 5000

// append stores lines in one commit, and has the index take them in meanwhile.
func (p *Project) append(ctx context.Context, w *gitstore.Writer, lines []event.Encoded, message string) error {
	pending, err := w.Prepare(ctx, lines, message, p.EventTime())
	if err != nil {
		return err
	}
	if p.Haste == WaitForDiskOnly && len(lines) > mostFollowed && p.Sync.Detach != nil {
		if err := pending.Publish(ctx); err != nil {
			return err
		}
		p.saved = savedUnindexed
		return nil
	}
	var storing errgroup.Group
	storing.Go(func() error { return pending.Publish(ctx) })
	indexed := p.Index.Follow(ctx, pending, storing.Wait)
	if err := storing.Wait(); err != nil {
		return err
	}
	p.saved = savedAndIndexed
	if indexed {
		return nil
	}
	if err := p.CatchUp(ctx); err != nil {
		p.Warnf("the write is saved, but the index is behind: %v", err)
	}
	return nil
}

// CatchUp brings the index up to the store's head.
func (p *Project) CatchUp(ctx context.Context) error {
	return p.Index.Read(ctx, func(*index.View) error { return nil })
}

// EncodeDrafts gives each draft its place in the order, after all that v holds.
func (p *Project) EncodeDrafts(v *index.View, drafts []event.Draft, behalf event.Behalf) ([]event.Encoded, error) {
	events := make([]event.Event, len(drafts))
	last := make(map[event.Subject][]string, len(drafts))
	now, tick := p.EventTime(), v.Ticker()
	for i, d := range drafts {
		after, known := last[d.Subject]
		if !known {
			after = v.Heads(d.Subject)
		}
		if d.ID == "" {
			d.ID = NewID()
		}
		events[i] = event.Event{
			ID: d.ID, Type: d.Payload.EventType(), Subject: d.Subject, Card: d.Card, Work: d.Work,
			Actor: cmp.Or(d.Actor, p.Actor), Time: cmp.Or(d.Time, now), Clock: tick(d.Subject), After: after,
		}
		// A draft with a time or another actor tells of what someone else did.
		if events[i].Actor == p.Actor && d.Time.IsZero() {
			events[i].Behalf = behalf
		}
		last[d.Subject] = []string{d.ID}
	}
	lines := make([]event.Encoded, len(drafts))
	failures := make([]error, len(drafts))
	parallel.Each(len(lines), func(i int) {
		lines[i].Clock = events[i].Clock
		lines[i].JSON, failures[i] = events[i].Line(drafts[i].Payload)
	})
	return lines, cmp.Or(failures...)
}

// RetryWindow is how long after a write an identical one counts as its retry.
const RetryWindow = 5 * time.Minute

// IsRecent reports whether something made at t may be what a retry is repeating.
func (p *Project) IsRecent(t time.Time) bool { return p.Now().Sub(t).Abs() < RetryWindow }
