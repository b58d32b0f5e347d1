package index

import "github.com/dipper/dipper/internal/base/text"

// A Wait is a reason for which something waits on a person.
type Wait string

// The reasons to wait.
const (
	WaitConflict Wait = "conflict"
	WaitCycle    Wait = "cycle"
	WaitQuestion Wait = "question"
	WaitBlocked  Wait = "blocked"
	WaitChanged  Wait = "changed"
	WaitTrust    Wait = "trust"
	WaitWaived   Wait = "waived"
	WaitChecks   Wait = "checks-changed"
	WaitReview   Wait = "review"
	WaitDone     Wait = "done"
)

// settled is the urgency of what waits no longer.
const settled = 9

// Urgency puts what holds work up, the lowest, before what only wants a look.
func (w Waiting) Urgency() int {
	if w.Settled {
		return settled
	}
	switch w.Kind {
	case WaitConflict, WaitCycle:
		return 0
	case WaitQuestion, WaitBlocked, WaitTrust:
		return 1
	case WaitReview:
		return 3
	case WaitDone:
		return 4
	default:
		return 2
	}
}

// Waiting is one thing that waits on a person.
type Waiting struct {
	Kind Wait `json:"kind"`
	// Subject says what sort of thing ID names: a card, a note, a star and so on.
	// Both are empty in an item that stands for many.
	Subject string `json:"subject,omitempty"`
	ID      string `json:"id"`
	// Field is the part of the subject that is in conflict.
	Field string `json:"field,omitempty"`
	// Label picks one decision of a jury's run.
	Label string `json:"label,omitempty"`
	Card  string `json:"card,omitempty"`
	// Text and Hint are for showing only. Hint is the command that deals with the item.
	Text string `json:"text"`
	Hint string `json:"hint"`
	// Settled marks what stays on record but needs nobody any more.
	Settled bool `json:"settled,omitempty"`
}

func (u *update) await(sid int64, n int, clock int64, w Waiting) {
	if !w.Settled {
		u.meta.waiting++
	}
	u.exec("INSERT INTO inbox VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		sid, n, w.Urgency(), clock, string(w.Kind), w.Subject, w.ID, w.Field, w.Label, w.Card, text.Clip(w.Text, 1000), w.Hint)
}

// dismiss takes a subject's items out of the inbox.
func (u *update) dismiss(sid int64) {
	u.meta.waiting -= u.count("inbox WHERE sid = ? AND urgency < ?", sid, settled)
	u.exec("DELETE FROM inbox WHERE sid = ?", sid)
}

// asksAlready is true of the item of a blocked card that has an open question.
// The question then stands for both. Each "urgency < 2" lets SQLite use the partial index.
const asksAlready = `urgency < 2 AND kind = 'blocked' AND
	EXISTS (SELECT 1 FROM inbox q WHERE q.urgency < 2 AND q.kind = 'question' AND q.card = inbox.card)`

// Inbox returns a page of what waits on a person, most urgent and oldest first.
func (v *View) Inbox(page Page) []Waiting { return v.waiting("NOT ("+asksAlready+")", page) }

// InboxConflicts returns a page of the inbox's conflicts, oldest first, and how many there are.
func (v *View) InboxConflicts(page Page) ([]Waiting, int) {
	const condition = "urgency < 2 AND kind = 'conflict'"
	list := v.waiting(condition, page)
	if page.Offset == 0 && (page.Limit == 0 || len(list) < page.Limit) {
		return list, len(list)
	}
	return list, v.count("inbox WHERE " + condition)
}

func (v *View) waiting(condition string, page Page) []Waiting {
	const columns = "SELECT kind, subject, id, field, label, card, text, hint, urgency = ? FROM inbox WHERE "
	var list []Waiting
	for scan := range v.rows(columns+condition+" ORDER BY urgency, clock, id, n"+page.sql(), settled) {
		var w Waiting
		if scan(&w.Kind, &w.Subject, &w.ID, &w.Field, &w.Label, &w.Card, &w.Text, &w.Hint, &w.Settled) {
			list = append(list, w)
		}
	}
	return list
}

// OpenQuestions returns the ids of a card's questions that wait for an answer.
func (v *View) OpenQuestions(card string) []string {
	return column[string](v, "SELECT id FROM inbox WHERE urgency < 2 AND kind = 'question' AND card = ? ORDER BY clock, id", card)
}

// CountWaiting is CountInbox without what is settled.
func (v *View) CountWaiting() int { return v.meta.waiting - v.countAsking() }

// CountInbox returns how many items the inbox has.
func (v *View) CountInbox() int { return v.count("inbox") - v.countAsking() }

func (v *View) countAsking() int {
	if v.meta.stages[stageBlocked] == 0 {
		return 0
	}
	return v.count("inbox WHERE " + asksAlready)
}
