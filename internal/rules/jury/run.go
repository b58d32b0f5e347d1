package jury

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/rules/event"
)

// A Run is the fold of one jury's events.
type Run struct {
	ID string `json:"id"`
	// Card is the card for which it was convened, if any.
	Card   string      `json:"card,omitempty"`
	Opened event.Stamp `json:"opened"`
	Convened
	Reads   []Read    `json:"reads,omitempty"`
	Replies []Replied `json:"replies,omitempty"`
	// Dockets has one entry for each of Matters.
	Dockets []Docket `json:"dockets,omitempty"`
}

// A Docket is what has been done about one decision since the panel replied.
type Docket struct {
	// Conditions says, by juror, whether the condition of a pick holds.
	Conditions map[string]event.Register[bool] `json:"conditions,omitempty"`
	TieBreak   event.Register[TieBroken]       `json:"tieBreak,omitempty"`
	// Ruled holds the rulings of people that no later one has seen.
	Ruled  event.Register[Ruled] `json:"ruled,omitempty"`
	Agreed string                `json:"agreed,omitempty"`
	Mine   string                `json:"mine,omitempty"`
	Uses   []Use                 `json:"uses,omitempty"`
	// Notes are the ids of all notes that were written to relay a ruling.
	Notes []string `json:"notes,omitempty"`
}

// A Use is a card or a commit that was built on a ruling.
type Use struct {
	Used
	event.Stamp
	Event string `json:"event"`
	// Told is the last pick of which it was told.
	Told string `json:"told"`
}

// Title names a run by its decisions.
func (c Convened) Title() string {
	titles := make([]string, len(c.Matters))
	for i, m := range c.Matters {
		titles[i] = m.Title
	}
	return strings.Join(titles, "; ")
}

// Objections lists why a read allows no dispatch. It is empty if the read passed.
func (r Read) Objections() []string {
	if len(r.Outcomes) == 0 {
		return []string{fmt.Sprintf("the reader %s failed: %s", r.Name, r.Problem)}
	}
	return leaning(r.Outcomes)
}

// Objections lists why the neutrality check did not pass. Its last read decides.
func (r Run) Objections() []string {
	if len(r.Reads) == 0 {
		return []string{"nobody read the question"}
	}
	return r.Reads[len(r.Reads)-1].Objections()
}

// Draft returns an event of this run.
func (r Run) Draft(p event.Payload) event.Draft {
	return event.Draft{Subject: event.About(SubjectKind, r.ID), Card: r.Card, Payload: p}
}

// Apply folds e into r.
func (r *Run) Apply(e event.Event, saw event.Saw) error {
	if r.ID == "" && e.Type != typeConvened && Describe(e) != "" {
		return errors.New("the jury that this event belongs to was never convened")
	}
	switch e.Type {
	case typeConvened:
		return event.With(e, func(c Convened) {
			*r = Run{ID: e.Subject.ID(), Card: e.Card, Opened: e.Stamp(), Convened: c, Dockets: make([]Docket, len(c.Matters))}
		})
	case typeRead:
		return event.With(e, func(read Read) { r.Reads = append(r.Reads, read) })
	case typeReplied:
		return event.With(e, func(reply Replied) { r.Replies = append(r.Replies, reply) })
	case typeConfirmed:
		return amend(r, e, func(c Confirmed, d *Docket) {
			if d.Conditions == nil {
				d.Conditions = map[string]event.Register[bool]{}
			}
			holds := d.Conditions[c.Juror]
			holds.Set(e, saw, c.Holds)
			d.Conditions[c.Juror] = holds
		})
	case typeTieBroken:
		return amend(r, e, func(t TieBroken, d *Docket) { d.TieBreak.Set(e, saw, t) })
	case typeRuled:
		return amend(r, e, func(ruled Ruled, d *Docket) { d.Ruled.Set(e, saw, ruled) })
	case typeAnnotated:
		return amend(r, e, func(a Annotated, d *Docket) {
			if a.Agreed != nil {
				d.Agreed = *a.Agreed
			}
			if a.Mine != nil {
				d.Mine = *a.Mine
			}
		})
	case typeUsed:
		return amend(r, e, func(u Used, d *Docket) {
			d.Uses = slices.DeleteFunc(d.Uses, func(old Use) bool {
				return old.Card == u.Card && old.Commit == u.Commit && (old.Pick == u.Pick || saw(old.Event))
			})
			d.Uses = append(d.Uses, Use{u, e.Stamp(), e.ID, u.Pick})
		})
	case typeRelayed:
		return amend(r, e, func(told Relayed, d *Docket) {
			d.Notes = append(d.Notes, told.Notes...)
			for i, u := range d.Uses {
				if saw(u.Event) {
					d.Uses[i].Told = told.Pick
				}
			}
		})
	}
	return event.Unknown(e)
}

// amend applies an event to the docket of the label that it names.
func amend[P event.Payload](r *Run, e event.Event, change func(P, *Docket)) error {
	at := -1
	if err := event.With(e, func(l onLabel) {
		at = slices.IndexFunc(r.Matters, func(m Matter) bool { return m.Label == l.Label })
	}); err != nil {
		return err
	}
	if at < 0 {
		return fmt.Errorf("damaged %s event: its label is not one of the question's", e.Type)
	}
	return event.With(e, func(p P) { change(p, &r.Dockets[at]) })
}

// onLabel is the part that the payloads of all events on one decision have.
type onLabel struct {
	Label string `json:"label"`
}

func (onLabel) EventType() string { return "" }
