package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/internal/ui/views"
)

// marks are the ids of the cards that the next action applies to, in the order
// in which they were marked. They outlast a change of the search or the filters.
type marks []string

// first and others name the marked cards as a request for several takes them.
func (ids marks) first() cards.Target { return cards.Target{Card: ids[0]} }

func (ids marks) others() cards.Others { return cards.Others{OtherCards: slices.Clone(ids[1:])} }

func (m *model) toggleMark(c cards.Card) {
	switch at := slices.Index(m.marked, c.ID); {
	case at >= 0:
		m.marked = slices.Concat(m.marked[:at], m.marked[at+1:])
	case m.Draft != nil && len(m.marked) == views.MostContextCards:
		m.warn(fmt.Sprintf("at most %d cards fit in one draft", views.MostContextCards))
	default:
		m.marked = append(m.marked, c.ID)
	}
}

// actsOnMarks reports whether editing, accepting and retiring apply to the marked
// cards, and not to the one under the cursor. In a picker, marks are for the draft alone.
func (m *model) actsOnMarks() bool {
	return len(m.marked) > 0 && m.Draft == nil && m.onCards() && !m.preview.whole
}

// unmarking is the effect of a write to the marked cards.
func (m *model) unmarking(verb string, ids marks) effect {
	return func() {
		m.marked = nil
		m.say(verb + " " + text.Count(len(ids), "card"))
	}
}

func (m *model) readCards(ids marks) call[[]views.Card] {
	return func(ctx context.Context) ([]views.Card, error) {
		var all []views.Card
		for _, id := range ids {
			c, err := views.ReadCard(ctx, m.memory, views.CardRequest{Card: id, Whole: true})
			if err != nil {
				return nil, err
			}
			all = append(all, c)
		}
		return all, nil
	}
}

// withMarked reads the marked cards as they are now, so that a dialog can name those that are out of sight.
func (m *model) withMarked(then func(marks, []views.Card)) func() {
	return func() {
		ids := slices.Clone(m.marked)
		await(m, m.readCards(ids), func(shown []views.Card) { then(ids, shown) })
	}
}

func titlesOf(list []views.Card) string {
	return strings.Join(lists.Map(list, func(c views.Card) string { return c.Callsign + " " + text.Line(c.Title, 200) }), "\n")
}

// acceptMarked shows each card with its proof, and accepts all of them or none.
func (m *model) acceptMarked(ids marks, shown []views.Card) {
	accept := func(ctx context.Context) (effect, error) {
		// A request for several cards takes no revisions, so they are compared here.
		now, err := m.readCards(ids)(ctx)
		if err != nil {
			return nil, err
		}
		for i, c := range now {
			if c.Revision != shown[i].Revision {
				return nil, fault.Conflict(fault.CodeStaleRevision, "card %s changed after you read it", c.Callsign).
					WithHint("no card was accepted; look at them again")
			}
		}
		req := cards.AcceptSeveralRequest{AcceptRequest: cards.AcceptRequest{Target: ids.first(), Proving: m.proving(nil)}, Others: ids.others()}
		return m.unmarking("Accepted", ids), onlyError(cards.AcceptSeveral(ctx, m.memory, req))
	}
	m.open(&sheet{
		title: "Accept " + text.Count(len(ids), "card") + "?", width: 96,
		buttons: []button{{"a", "Accept all", func() { m.apply(accept) }}},
		body: func(width int) []paint.Line {
			p := m.page(width)
			for i, c := range shown {
				if i > 0 {
					p.add(paint.Rule(width))
				}
				p.flow(paint.Accent.Bold(c.Callsign))
				p.summary(c.Card)
				p.whereabouts(c)
				p.bullets("Acceptance", c.Acceptance)
				p.proof(c.CardDetail)
				p.progress("Last handoff", c.LastHandoff)
			}
			return p.lines
		},
	})
}

func (m *model) prioritizeMarked() {
	ids := slices.Clone(m.marked)
	m.open(priorityMenu("Priority of "+text.Count(len(ids), "card"), -1, func(priority int) {
		req := cards.EditSeveralRequest{EditRequest: cards.EditRequest{Target: ids.first()}, Others: ids.others()}
		req.Priority = &priority
		m.apply(func(ctx context.Context) (effect, error) {
			return m.unmarking("Saved", ids), onlyError(cards.EditSeveral(ctx, m.memory, req))
		})
	}))
}

// editMarked offers the changes that make sense for several cards at once.
func (m *model) editMarked(ids marks, shown []views.Card) {
	m.open(&form{
		title: "Edit " + text.Count(len(ids), "card"), verb: "Save", intro: titlesOf(shown),
		fields: []*field{
			newField("Add labels", members, "", "One on a line"),
			newField("Drop labels", members, "", "One on a line"),
			newField("Parent", oneLine, "", "The card that they become part of, if that changes"),
			newField("Depend on", members, "", "Further cards that come first, one on a line"),
		},
		save: func(ctx context.Context, e entry) (effect, error) {
			req := cards.EditSeveralRequest{EditRequest: cards.EditRequest{Target: ids.first(), Authored: e.author}, Others: ids.others()}
			req.Add.Labels = splitMembers(e.values[0])
			req.Remove.Labels = splitMembers(e.values[1])
			if parent := strings.TrimSpace(e.values[2]); parent != "" {
				req.Parent = &parent
			}
			req.Add.DependsOn = splitMembers(e.values[3])
			return m.unmarking("Saved", ids), onlyError(cards.EditSeveral(ctx, m.memory, req))
		},
	})
}

func (m *model) retireMarked(ids marks, shown []views.Card) {
	m.open(&form{
		title: "Retire " + text.Count(len(ids), "card"), verb: "Retire", intro: titlesOf(shown), fields: retireFields(),
		save: func(ctx context.Context, e entry) (effect, error) {
			req := cards.RetireSeveralRequest{RetireRequest: retireRequest(ids.first(), e), Others: ids.others()}
			return m.unmarking("Retired", ids), onlyError(cards.RetireSeveral(ctx, m.memory, req))
		},
	})
}
