package views

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/stars"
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
	Take func(context.Context, cards.Proving) error
}

// ReadDispute reads the conflict that an inbox item tells of. A jury's is ended by a
// ruling instead.
func ReadDispute(ctx context.Context, m *memory.Memory, item cards.InboxItem) (Dispute, error) {
	return project.Query(ctx, m, &struct{}{}, func(_ *project.Project, v *index.View) (d Dispute, _ error) {
		switch item.Subject {
		case card.SubjectKind:
			c, _ := index.Cards().Get(v, item.ID)
			d = cardDispute(m, c, item)
			if overlap := c.Overlap(); overlap != card.NoOverlap && item.Field == string(overlap) {
				d = overlapDispute(m, v, c)
			}
		case library.SubjectKind:
			doc, _ := index.Documents().Get(v, item.ID)
			d = documentDispute(m, doc)
		case card.QueueKind:
			q, _ := index.Queues().Get(v, item.ID)
			d = queueDispute(m, q)
		case star.SubjectKind:
			r, _ := index.Stars().Get(v, item.ID)
			d = starDispute(m, r)
		case journey.SubjectKind:
			r, _ := index.Records().Get(v, item.ID)
			d = recordDispute(m, r, item)
		}
		if len(d.Values) == 0 {
			return d, fault.Conflict(fault.CodeSettled, "this is no longer in conflict").WithHint("look at the inbox again")
		}
		return d, nil
	})
}

// keeping offers each value of the first of conflicts. keep writes one of them again.
func keeping(name string, conflicts []event.Conflict, keep func(context.Context, event.Write[string], cards.Proving) error) Dispute {
	if len(conflicts) == 0 {
		return Dispute{}
	}
	return Dispute{Name: name, Conflict: conflicts[0], Ways: lists.Map(conflicts[0].Values, func(w event.Write[string]) Way {
		return Way{Label: "Keep " + w.Who() + "'s", Take: func(ctx context.Context, g cards.Proving) error { return keep(ctx, w, g) }}
	})}
}

// written returns the value behind one side of a register's conflict.
func written[T any](r event.Register[T], side event.Write[string]) T {
	return r[slices.IndexFunc(r, func(w event.Write[T]) bool { return w.Event == side.Event })].Value
}

// storedAlready writes text that history holds, so that refusing it would protect nothing.
func storedAlready() memory.Authored { return memory.Authored{AllowSecret: true} }

func onlyError[R any](_ R, err error) error { return err }

func documentDispute(m *memory.Memory, d library.Document) Dispute {
	return keeping(d.Name, d.Conflicts(), func(ctx context.Context, w event.Write[string], _ cards.Proving) error {
		return onlyError(memory.PutDocument(ctx, m, memory.PutDocumentRequest{Name: d.Name, Text: w.Value, ExpectedRevision: d.Revision(), Authored: storedAlready()}))
	})
}

func queueDispute(m *memory.Memory, q card.Queue) Dispute {
	return keeping("the queue", q.Conflicts(), func(ctx context.Context, w event.Write[string], _ cards.Proving) error {
		return onlyError(cards.SetQueue(ctx, m, cards.QueueRequest{Cards: written(q.Order, w)}))
	})
}

func starDispute(m *memory.Memory, r star.Record) Dispute {
	// To choose a version is not to have read and approved its commands.
	chooser := *m
	chooser.Caller.Trusted = false
	whole := r.Versions.Conflict("star", func(s star.Star) string {
		var file bytes.Buffer
		line, _ := event.Marshal(s) // Text always encodes.
		_ = json.Indent(&file, line, "", " ")
		return file.String()
	})
	return keeping("star "+r.Name, whole, func(ctx context.Context, w event.Write[string], _ cards.Proving) error {
		req := stars.SetRequest{Name: r.Name, Star: written(r.Versions, w), ExpectedRevision: r.Revision(), Authored: storedAlready()}
		return onlyError(stars.Set(ctx, &chooser, req))
	})
}

func recordDispute(m *memory.Memory, r journey.Record, item cards.InboxItem) Dispute {
	conflicts := slices.DeleteFunc(r.Conflicts(), func(c event.Conflict) bool { return c.Field != item.Field })
	return keeping("commit "+journey.Short(r.ID), conflicts, func(ctx context.Context, w event.Write[string], _ cards.Proving) error {
		req := freshness.RecordRequest{Commit: r.ID, Why: w.Value, Authored: storedAlready()}
		if conflicts[0].Field == "summary" {
			req.Summary, req.Why = w.Value, ""
		}
		return onlyError(freshness.Record(ctx, m, req))
	})
}

func cardDispute(m *memory.Memory, c card.Card, item cards.InboxItem) Dispute {
	conflicts := slices.DeleteFunc(c.Conflicts(), func(c event.Conflict) bool { return c.Field != item.Field })
	d := keeping(c.Callsign(), conflicts, func(ctx context.Context, w event.Write[string], g cards.Proving) error {
		return keepInCard(ctx, m, c, conflicts[0].Field, w, g)
	})
	if d.Field == "claim" {
		// Nobody can claim in another's name. Both sessions stay open, so neither loses its notes.
		d.Conflict = c.Claim.Conflict("claim", func(s card.Session) string {
			return fmt.Sprintf("started %s, as work %.8s", text.Ago(s.Started, m.Now()), s.Work)
		})[0]
		d.Ways = []Way{{Label: "Release it, for one of them to start again", Take: func(ctx context.Context, _ cards.Proving) error {
			return onlyError(cards.SetStatus(ctx, m, cards.StatusRequest{Target: cards.Target{Card: c.ID}, Status: card.Planned, Reason: "it was claimed twice"}))
		}}}
	}
	return d
}

// keepInCard writes one side of a field's conflict again, unless the card has changed since it was c.
func keepInCard(ctx context.Context, m *memory.Memory, c card.Card, field string, w event.Write[string], g cards.Proving) error {
	req := cards.EditRequest{Target: cards.Target{Card: c.ID, ExpectedRevision: c.Revision()}, Authored: storedAlready()}
	// A patch cannot say these two exactly.
	exactly := func(u card.Updated) error {
		return onlyError(project.Command(ctx, m, &req, func(p *project.Project) (cards.Result, error) {
			return cards.Result{}, p.Write(ctx, func(v *index.View) ([]event.Draft, error) {
				now, _ := index.Cards().Get(v, c.ID)
				return []event.Draft{c.Draft(u)}, now.Expect(c.Revision())
			})
		}))
	}
	switch field, source, _ := strings.Cut(field, "."); field {
	case "manifestRevision":
		return exactly(card.Updated{ManifestRevision: &w.Value})
	case "sourceRoles":
		return exactly(card.Updated{SourceRoles: map[string]card.SourceRole{source: written(c.SourceRoles[source], w)}})
	case "status":
		return onlyError(cards.SetStatus(ctx, m, cards.StatusRequest{Target: req.Target, Status: card.Status(w.Value), Proving: g}))
	case "retired":
		if !written(c.Retirement, w) {
			return onlyError(cards.Restore(ctx, m, cards.ReasonRequest{Target: req.Target}))
		}
		why := cmp.Or(c.Retired.Reason, "retired on another machine")
		return onlyError(cards.Retire(ctx, m, cards.RetireRequest{Target: req.Target, Reason: why, Replacement: c.Retired.Replacement, Authored: req.Authored}))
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
	return onlyError(cards.Edit(ctx, m, req))
}
