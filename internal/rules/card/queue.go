package card

import (
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// A project has one queue, whose subject has this kind and id.
const (
	QueueKind = "queue"
	QueueID   = "main"
)

// A Queue is the owner's order of work. Concurrent additions merge; two orders
// set side by side are a conflict.
type Queue struct {
	Order event.Register[[]string] `json:"order,omitempty"`
	// Added are the cards added since the order was set.
	Added event.List `json:"added,omitempty"`
}

// QueueSet is the event that replaces the whole queue.
type QueueSet struct {
	Cards []string `json:"cards"`
}

// EventType implements event.Payload.
func (QueueSet) EventType() string { return "queue-set" }

// QueueAdded is the event that puts cards at the end of the queue.
type QueueAdded struct {
	Cards []string `json:"cards"`
}

// EventType implements event.Payload.
func (QueueAdded) EventType() string { return "queue-added" }

// Cards returns the ids in the queue, first to last.
func (q Queue) Cards() []string {
	return event.Distinct(slices.Concat(q.Order.Value(), q.Added.Values()))
}

// Conflicts lists the orders that were set side by side, if they differ.
func (q Queue) Conflicts() []event.Conflict { return q.Order.Conflict("queue", Callsigns) }

// Set returns the event that makes ids the queue, or none if they are already.
func (q Queue) Set(ids []string) []event.Draft {
	ids = event.Distinct(ids)
	if slices.Equal(ids, q.Cards()) && !q.Order.Conflicted() {
		return nil
	}
	return []event.Draft{{Subject: event.About(QueueKind, QueueID), Payload: QueueSet{append([]string{}, ids...)}}}
}

// Add returns the event that queues those of ids that are not queued yet, if
// any. Like any edit it settles a conflict, in favour of the order shown.
func (q Queue) Add(ids []string) []event.Draft {
	if q.Order.Conflicted() {
		return q.Set(append(q.Cards(), ids...))
	}
	ids = event.Without(event.Distinct(ids), q.Cards())
	if len(ids) == 0 {
		return nil
	}
	return []event.Draft{{Subject: event.About(QueueKind, QueueID), Payload: QueueAdded{ids}}}
}

// Apply folds e into q.
func (q *Queue) Apply(e event.Event, saw event.Saw) error {
	switch e.Type {
	case QueueSet{}.EventType():
		return event.With(e, func(p QueueSet) {
			q.Order.Set(e, saw, p.Cards)
			q.Added.Apply(e, saw, &event.ListChange{Remove: q.Added.Values()})
		})
	case QueueAdded{}.EventType():
		return event.With(e, func(p QueueAdded) { q.Added.Apply(e, saw, &event.ListChange{Add: p.Cards}) })
	}
	return event.Unknown(e)
}

// DescribeQueue says which cards an event of the queue named.
func DescribeQueue(e event.Event) string {
	return event.Say(e, func(p QueueSet) string {
		if len(p.Cards) == 0 {
			return "emptied"
		}
		return text.Count(len(p.Cards), "card") + ": " + Callsigns(p.Cards)
	})
}

// Callsigns writes the callsigns of cards, as a command takes them.
func Callsigns(ids []string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = Callsign(id)
	}
	return strings.Join(names, " ")
}
