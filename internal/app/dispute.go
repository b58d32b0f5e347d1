package app

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/journey"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/library"
	"github.com/dipper/dipper/internal/stars"
	"github.com/dipper/dipper/internal/text"
)

// A Dispute is a conflict in one field, and the ways to end it.
type Dispute struct {
	// Name says what the field belongs to.
	Name string
	event.Conflict
	Ways []Way
}

// A Way is one way to end a dispute.
type Way struct {
	Label string
	// Take makes the write. Finishing a card may run its checks.
	Take func(context.Context, Proving) error
}

// Dispute reads the conflict that an inbox item tells of. A jury's is ended by a
// ruling instead.
func (a *App) Dispute(ctx context.Context, item InboxItem) (Dispute, error) {
	return query(ctx, a, &struct{}{}, func(_ *project, v *index.View) (d Dispute, _ error) {
		switch item.Noun() {
		case "card", "start":
			c, _ := index.Cards().Get(v, item.ID)
			d = a.cardDispute(c, item)
		case "library":
			doc, _ := index.Documents().Get(v, item.ID)
			d = a.documentDispute(doc)
		case "queue":
			q, _ := index.Queues().Get(v, item.ID)
			d = a.queueDispute(q)
		case "star":
			r, _ := index.Stars().Get(v, item.ID)
			d = a.starDispute(r)
		case "record":
			r, _ := index.Records().Get(v, item.ID)
			d = a.recordDispute(r, item)
		}
		if len(d.Values) == 0 {
			return d, fault.Conflict("settled", "this is no longer in conflict").WithHint("look at the inbox again")
		}
		return d, nil
	})
}

// keeping offers each value of the first of conflicts. keep writes one of them again.
func keeping(name string, conflicts []event.Conflict, keep func(context.Context, event.Write[string], Proving) error) Dispute {
	if len(conflicts) == 0 {
		return Dispute{}
	}
	return Dispute{name, conflicts[0], each(conflicts[0].Values, func(w event.Write[string]) Way {
		return Way{"Keep " + w.Actor + "'s", func(ctx context.Context, g Proving) error { return keep(ctx, w, g) }}
	})}
}

// written returns the value behind one side of a register's conflict.
func written[T any](r event.Register[T], side event.Write[string]) T {
	return r[slices.IndexFunc(r, func(w event.Write[T]) bool { return w.Event == side.Event })].Value
}

// storedAlready writes text that history holds, so that refusing it would protect nothing.
func storedAlready() Authored { return Authored{AllowSecret: true} }

func onlyError[R any](_ R, err error) error { return err }

func (a *App) documentDispute(d library.Document) Dispute {
	return keeping(d.Name, d.Conflicts(), func(ctx context.Context, w event.Write[string], _ Proving) error {
		return onlyError(a.PutDocument(ctx, PutDocumentRequest{Name: d.Name, Text: w.Value, ExpectedRevision: d.Revision(), Authored: storedAlready()}))
	})
}

func (a *App) queueDispute(q cards.Queue) Dispute {
	return keeping("the queue", q.Conflicts(), func(ctx context.Context, w event.Write[string], _ Proving) error {
		return onlyError(a.SetQueue(ctx, QueueRequest{Cards: written(q.Order, w)}))
	})
}

func (a *App) starDispute(r stars.Record) Dispute {
	// To choose a version is not to have read and approved its commands.
	chooser := *a
	chooser.Caller.Trusted = false
	whole := r.Versions.Conflict("star", func(s stars.Star) string {
		var file bytes.Buffer
		line, _ := event.Marshal(s) // Text always encodes.
		_ = json.Indent(&file, line, "", " ")
		return file.String()
	})
	return keeping("star "+r.Name, whole, func(ctx context.Context, w event.Write[string], _ Proving) error {
		req := SetStarRequest{Name: r.Name, Star: written(r.Versions, w), ExpectedRevision: r.Revision(), Authored: storedAlready()}
		return onlyError(chooser.SetStar(ctx, req))
	})
}

func (a *App) recordDispute(r journey.Record, item InboxItem) Dispute {
	conflicts := slices.DeleteFunc(r.Conflicts(), func(c event.Conflict) bool { return !strings.Contains(item.Hint, " --"+c.Field+" ") })
	return keeping("commit "+journey.Short(r.ID), conflicts, func(ctx context.Context, w event.Write[string], _ Proving) error {
		req := RecordRequest{Commit: r.ID, Why: w.Value, Authored: storedAlready()}
		if conflicts[0].Field == "summary" {
			req.Summary, req.Why = w.Value, ""
		}
		return onlyError(a.Record(ctx, req))
	})
}

func (a *App) cardDispute(c cards.Card, item InboxItem) Dispute {
	// An item's text opens with the name of its field.
	conflicts := slices.DeleteFunc(c.Conflicts(), func(c event.Conflict) bool { return !strings.HasPrefix(item.Text, c.Field+" ") })
	d := keeping(c.Callsign(), conflicts, func(ctx context.Context, w event.Write[string], g Proving) error {
		return a.keepInCard(ctx, c, conflicts[0].Field, w, g)
	})
	if d.Field == "claim" {
		// Nobody can claim in another's name. Both sessions stay open, so neither loses its notes.
		d.Conflict = c.Claim.Conflict("claim", func(s cards.Session) string {
			return fmt.Sprintf("started %s, as work %.8s", text.Ago(s.Started, a.Now()), s.Work)
		})[0]
		d.Ways = []Way{{"Release it, for one of them to start again", func(ctx context.Context, _ Proving) error {
			return onlyError(a.SetStatus(ctx, StatusRequest{Target: Target{Card: c.ID}, Status: cards.Planned, Reason: "it was claimed twice"}))
		}}}
	}
	return d
}

// keepInCard writes one side of a field's conflict again, unless the card has changed since it was c.
func (a *App) keepInCard(ctx context.Context, c cards.Card, field string, w event.Write[string], g Proving) error {
	req := EditCardRequest{Target: Target{Card: c.ID, ExpectedRevision: c.Revision()}, Authored: storedAlready()}
	// A patch cannot say these two exactly.
	exactly := func(u cards.Updated) error {
		return onlyError(command(ctx, a, &req, func(p *project) (CardResult, error) {
			return p.changeCard(ctx, req.Target, func(*index.View, cards.Card) ([]event.Draft, error) { return []event.Draft{c.Draft(u)}, nil })
		}))
	}
	switch field, source, _ := strings.Cut(field, "."); field {
	case "manifestRevision":
		return exactly(cards.Updated{ManifestRevision: &w.Value})
	case "sourceRoles":
		return exactly(cards.Updated{SourceRoles: map[string]cards.SourceRole{source: written(c.SourceRoles[source], w)}})
	case "status":
		return onlyError(a.SetStatus(ctx, StatusRequest{Target: req.Target, Status: cards.Status(w.Value), Proving: g}))
	case "retired":
		if !written(c.Retirement, w) {
			return onlyError(a.Restore(ctx, ReasonRequest{Target: req.Target}))
		}
		why := cmp.Or(c.Retired.Reason, "retired on another machine")
		return onlyError(a.Retire(ctx, RetireRequest{Target: req.Target, Reason: why, Replacement: c.Retired.Replacement, Authored: req.Authored}))
	case "priority":
		req.Priority = new(written(c.Priority, w))
	case "title":
		req.Title = &w.Value
	case "purpose":
		req.Purpose = &w.Value
	case "whyNow":
		req.WhyNow = &w.Value
	case "parent":
		req.Parent = &w.Value
	case "tier":
		req.Tier = &w.Value
	case "integration":
		req.Integration = &w.Value
	}
	return onlyError(a.EditCard(ctx, req))
}
