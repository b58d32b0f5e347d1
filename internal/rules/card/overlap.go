package card

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// An Overlap is work on one card that two people did unaware of each other, and
// that would otherwise hide one side. Unlike a conflict, it keeps nobody from finishing the card.
type Overlap string

// The overlaps.
const (
	NoOverlap Overlap = ""
	// HandedOffTwice has handoffs of which none had seen the others.
	HandedOffTwice Overlap = "handoff"
	// RetiredUnaware has work that whoever retired the card had not seen.
	RetiredUnaware Overlap = "retired-work"
)

// Overlap returns the card's overlap, if it has one.
func (c Card) Overlap() Overlap {
	switch {
	case c.IsRetired() && len(c.Delivered) > 0:
		return RetiredUnaware
	case len(c.LastHandoffs()) > 1:
		return HandedOffTwice
	}
	return NoOverlap
}

// LastHandoffs returns the work sessions whose handoffs nobody has acted on yet.
func (c Card) LastHandoffs() []event.Write[string] {
	return slices.DeleteFunc(slices.Clone(c.Delivered), func(w event.Write[string]) bool { return w.Value == "" })
}

// DescribeOverlap says who did what unaware of whom.
func (c Card) DescribeOverlap() string {
	who := func(writes []event.Write[string]) string {
		actors := lists.Map(writes, func(w event.Write[string]) string { return text.Line(w.Who(), 60) })
		return strings.Join(actors, " and ")
	}
	switch c.Overlap() {
	case RetiredUnaware:
		return fmt.Sprintf("%s retired it while %s worked on it and left it %s; restore it, or retire it again",
			text.Line(c.Retirement.Last().Who(), 60), who(c.Delivered), c.Status().standing())
	case HandedOffTwice:
		return who(c.LastHandoffs()) + " each handed it off, unaware of the other"
	}
	return ""
}

// standing words a status to follow "left it".
func (s Status) standing() string {
	if s == Review {
		return "in review"
	}
	return string(s)
}

// SettleOverlap returns the command that ends the card's overlap.
func (c Card) SettleOverlap() string {
	if c.Overlap() == RetiredUnaware {
		return "dipper card restore " + c.Callsign()
	}
	return "dipper card status " + c.Callsign() + " " + string(c.Status()) + " --reason TEXT"
}

// deliver notes that e handed the card off, or finished it outside any work
// session. One who knew that the card was retired has been told so already.
func (c *Card) deliver(e event.Event, saw event.Saw) {
	if !c.IsRetired() || !saw(c.Retirement.Last().Event) {
		c.Delivered.Set(e, saw, e.Work)
	}
}

// keepSetback keeps a card from showing as done while a concurrent writer has
// blocked it or sent it back, so that nothing that depends on it becomes ready.
// It must run once e has set the status and its record.
func (c *Card) keepSetback(e event.Event, saw event.Saw) {
	if c.Status() == Blocked || c.Status() == Planned {
		c.Setbacks.Set(e, saw, c.LastStatus)
		return
	}
	c.Setbacks.Clear(saw)
	if c.Status() != Done || len(c.Setbacks) == 0 {
		return
	}
	setback := c.Setbacks[0]
	at := slices.IndexFunc(c.State, func(w event.Write[Status]) bool { return w.Event == setback.Event })
	shown := c.State[at]
	c.State = append(slices.Delete(c.State, at, at+1), shown)
	c.LastStatus = setback.Value
}
