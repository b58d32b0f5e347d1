package index

import (
	"time"

	"github.com/dipper/dipper/internal/rules/event"
)

// EventsFrom returns, in order, the events of some types that their writers
// dated since a time. A card that is not empty keeps only its own. Without one
// it passes over every event, so it is for no hot command.
func (v *View) EventsFrom(since time.Time, types []string, card string) []event.Event {
	var w where
	w.and("time >= ?", since.Unix())
	w.and("type IN (SELECT value FROM json_each(?))", string(encode(v, types)))
	if card != "" {
		w.and("card = ? AND card != ''", card) // The index is partial.
	}
	var events []event.Event
	for s := range v.eachEvent(w.sql()+inOrder, w.args...) {
		events = append(events, s.Event)
	}
	return events
}
