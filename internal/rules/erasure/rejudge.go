package erasure

import (
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/star"
)

// A judged is a digest of some content of a card or a star.
type judged struct {
	subject event.Subject
	digest  string
}

// digests maps the digests of content as it was to those of the same content erased.
type digests map[judged]string

// rejudge makes each event that names a card's or a star's content by its
// digest name the erased content, so that what was accepted or met still is. It
// also leaves no digest against which the erased text could be guessed.
//
// Each of sides holds the lines of one store, and all holds those of every side.
func rejudge(all []*line, sides ...[]*line) digests {
	moves := digests{}
	changedCards := map[event.Subject]bool{}
	for _, l := range all {
		if !l.changed() {
			continue
		}
		switch subject := subjectOf(l.now); subject.Kind() {
		case card.SubjectKind:
			changedCards[subject] = true
		case star.SubjectKind:
			moves[judged{subject, starRevision(l.was)}] = starRevision(l.now)
		}
	}
	if len(changedCards)+len(moves) == 0 {
		return moves
	}

	erased := historiesOf(all, changedCards, func(l *line) []byte { return l.now })
	for _, side := range sides {
		for subject, before := range historiesOf(side, changedCards, func(l *line) []byte { return l.was }) {
			moves.addCard(subject, before, erased[subject])
		}
	}
	for _, l := range all {
		subject := subjectOf(l.now)
		if subject.Kind() == star.VerdictKind {
			moves.apply(l, starOfVerdict(l.now))
		} else if changedCards[subject] {
			moves.apply(l, subject)
		}
	}
	return moves
}

func (d digests) apply(l *line, subject event.Subject) {
	l.edit(lostWords, func(s slot) string {
		moved, found := d[judged{subject, s.value}]
		if found && s.role == structure && s.value != "" {
			return moved
		}
		return s.value
	})
}

// addCard finds, for each event that judged the card, the content that its writer saw.
func (d digests) addCard(subject event.Subject, before, after history) {
	for id, e := range before {
		var named judgement
		_ = event.With(e, func(j judgement) { named = j }) // A damaged event judged nothing.
		if named.Judgement == (card.Judgement{}) {
			continue
		}
		was, now := before.seenBy(id), after.seenBy(id)
		d[judged{subject, was.Revision}] = now.Revision
		d[judged{subject, was.Contract}] = now.Contract
	}
}

// judgement reads those keys of any event of a card that name its content.
type judgement struct{ card.Judgement }

func (judgement) EventType() string { return "" }

// A history holds the events of one card, by id.
type history map[string]event.Event

func historiesOf(lines []*line, cards map[event.Subject]bool, content func(*line) []byte) map[event.Subject]history {
	histories := map[event.Subject]history{}
	for _, l := range lines {
		if !cards[subjectOf(l.now)] {
			continue
		}
		e, err := event.Parse(content(l))
		if err != nil {
			continue
		}
		if histories[e.Subject] == nil {
			histories[e.Subject] = history{}
		}
		if other, twice := histories[e.Subject][e.ID]; !twice || e.Clock < other.Clock {
			histories[e.Subject][e.ID] = e
		}
	}
	return histories
}

// seenBy returns the digests of the card as the writer of an event had it.
func (h history) seenBy(id string) card.Judgement {
	var seen []event.Event
	visited := map[string]bool{}
	for next := []string{id}; len(next) > 0; next = next[1:] {
		e, held := h[next[0]]
		if held && !visited[e.ID] {
			visited[e.ID] = true
			seen = append(seen, e)
			next = append(next, e.After...)
		}
	}
	var c card.Card
	event.Replay(seen, func(e event.Event, saw event.Saw) {
		_ = c.Apply(e, saw) // The writer's fold passed over the same events.
	})
	return c.Move(card.Done, "").Judgement
}

// starRevision returns the revision of the star that a line sets, or "".
func starRevision(raw []byte) string {
	var r star.Record
	if e, err := event.Parse(raw); err == nil {
		_ = r.Apply(e, event.SawAll) // A damaged event sets none.
	}
	return r.Revision()
}

func starOfVerdict(raw []byte) event.Subject {
	e, _ := event.Parse(raw) // A damaged verdict is on no star.
	return event.About(star.SubjectKind, event.Say(e, func(v star.Verdict) string { return v.Star }))
}
