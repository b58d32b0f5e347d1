// Package packet holds the rules of context packets: how one is fitted to its
// size, and what makes it stale.
package packet

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/session"
)

// Size is the most bytes in a packet.
const Size = 32768

// share is how much a part gets before every other has had as much.
const share = 2048

// A Part is a section that may be left out, item by item. No item is shortened.
type Part struct {
	Title string
	session.Lines
	// Read is the command that shows all of it.
	Read string
}

// Unread says what a packet lacks of one part.
type Unread struct {
	Section string `json:"section"`
	Items   int    `json:"items"`
	Read    string `json:"read"`
}

// A Packet is a card's context, as text that is safe to show.
type Packet struct {
	Text   string
	Unread []Unread
}

// Omitted counts the items that were left out.
func (p Packet) Omitted() (n int) {
	for _, u := range p.Unread {
		n += u.Items
	}
	return n
}

// Compose writes the contract whole, then as much of parts as fits, which are
// given in order of priority. It fails if the contract leaves no room even for
// the notices of what is left out.
func Compose(contract []session.Section, parts []Part) (Packet, error) {
	var whole strings.Builder
	whole.WriteString(session.Compose(contract, math.MaxInt32).Text)
	parts = slices.DeleteFunc(slices.Clone(parts), func(p Part) bool { return len(p.Items) == 0 })
	fitted := make([]fit, len(parts))
	room := Size - whole.Len()
	for i, p := range parts {
		fitted[i] = p.within(len(p.notice().text))
		room -= len(fitted[i].text)
	}
	if room < 0 {
		return Packet{}, fault.No(fault.CodePacketTooLarge,
			"the card's own contract and its inherited constraints take %d bytes more than the %d of a packet", -room, Size).
			WithHint("split the card, or move long text into a Library document and name it as a source; any earlier packet is as it was")
	}

	for _, most := range []int{share, Size} {
		for i, p := range parts {
			had := len(fitted[i].text)
			fitted[i] = p.within(max(had, min(most, had+room)))
			room -= len(fitted[i].text) - had
		}
	}

	packet := Packet{Unread: []Unread{}}
	for i, p := range parts {
		whole.WriteString(fitted[i].text)
		if n := fitted[i].omitted; n > 0 {
			packet.Unread = append(packet.Unread, Unread{p.Title, n, p.Read})
		}
	}
	packet.Text = whole.String()
	return packet, nil
}

// notice returns the part with all of it left out.
func (p Part) notice() fit { return p.with(nil) }

// A fit is a part as it is written.
type fit struct {
	text    string
	omitted int
}

func (p Part) with(items []string) fit {
	f := fit{heading(p.Title) + strings.Join(items, ""), max(p.Total, len(p.Items)) - len(items)}
	if f.omitted > 0 {
		f.text += fmt.Sprintf("(%d left out, and unread until you run `%s`)\n", f.omitted, text.Line(p.Read, 500))
	}
	return f
}

// within returns as many items as room allows, or else the notice alone. An item
// that is too long does not hide those after it.
func (p Part) within(room int) fit {
	all := make([]string, len(p.Items))
	for i, item := range p.Items {
		all[i] = bullet(item)
	}
	if whole := p.with(all); len(whole.text) <= room {
		return whole
	}
	room -= len(p.notice().text)
	return p.with(slices.DeleteFunc(all, func(item string) bool {
		if len(item) > room {
			return true
		}
		room -= len(item)
		return false
	}))
}

func heading(title string) string { return "\n## " + text.Line(title, 200) + "\n" }

func bullet(item string) string { return "- " + text.Hang(item) + "\n" }
