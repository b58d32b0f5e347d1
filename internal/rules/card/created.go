package card

import "github.com/dipper/dipper/internal/rules/event"

// Created is the event that makes a card.
type Created struct {
	Content
	Tranche string `json:"tranche,omitempty"`
	Key     string `json:"key,omitempty"`
}

// EventType implements event.Payload.
func (Created) EventType() string { return typeCreated }

func (p Created) apply(c *Card, e event.Event, saw event.Saw) {
	if c.Created == (event.Stamp{}) {
		c.Created = e.Stamp()
		c.Tranche = p.Tranche
		c.Key = p.Key
	}
	u := Card{}.ChangeTo(p.Content)
	u.Priority = &p.Priority
	u.apply(c, e, saw)
}

func (p Created) describe() string { return p.Title }
