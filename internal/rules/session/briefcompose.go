package session

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// A Read is something that an agent must read besides the brief.
type Read struct {
	Ref   string `json:"ref"`
	Why   string `json:"why"`
	Pages int    `json:"pages"`
}

// A Brief is the text from which a cold agent resumes.
type Brief struct {
	// Text is valid UTF-8, free of control characters.
	Text string
	// Reads holds whatever must be known and is not whole in Text.
	Reads []Read
	// Omitted counts the items that were left out.
	Omitted int
}

// Compose fits sections, given in order of priority, into size bytes. Every
// section that loses something says how much, and where to read it.
func Compose(sections []Section, size int) Brief {
	parts, ok := allUncut(sections, size)
	if !ok {
		parts = shareRoom(sections, size)
	}
	var b Brief
	for i, s := range sections {
		p := parts[i]
		b.Text += p.text
		b.Omitted += p.omitted
		if s.Must != "" && (p.omitted > 0 || p.shortened > 0 || s.Appendix != "") {
			b.Reads = append(b.Reads, Read{s.Ref, s.Must, len(text.Pages(s.Whole(), PageSize))})
		}
	}
	b.Text = text.Clip(strings.TrimPrefix(b.Text, "\n"), size)
	return b
}

// allUncut writes every item as it is, or reports that room is too short for that.
func allUncut(sections []Section, room int) ([]part, bool) {
	parts := make([]part, len(sections))
	for i, s := range sections {
		parts[i] = s.uncut().fit(room)
		room -= len(parts[i].text)
		if room < 0 || !parts[i].holds(s) {
			return nil, false
		}
	}
	return parts, true
}

// yieldingShare is how many bytes a section gets for its yielding items before
// every other has had as many.
const yieldingShare = 500

// shareRoom fits sections that are too long for size. Each starts with its
// heading and notice, and grows in rounds. A round goes through the sections in
// order, and takes back nothing that an earlier one gave.
func shareRoom(sections []Section, size int) []part {
	parts := make([]part, len(sections))
	free := size
	for i, s := range sections {
		parts[i] = s.least()
		free -= len(parts[i].text)
	}
	for _, grow := range []round{ownWithinBounds, allOwn, requiredWhole, aShare, ownUncut, theRest, restUncut} {
		for i, s := range sections {
			had := parts[i]
			if had.holds(s) {
				continue
			}
			room := len(had.text) + free
			p := grow(s, len(had.text), room)
			better := len(p.text) > len(had.text) || p.omitted < had.omitted || p.holds(s)
			keepsOwn := p.own >= had.own
			if p.text != "" && better && keepsOwn && len(p.text) <= room {
				parts[i] = p
				free = room - len(p.text)
			}
		}
	}
	return parts
}

// A round fits a section that has some bytes already, and may have up to room.
// It returns the zero part to leave the section as it is.
type round func(s Section, has, room int) part

func ownWithinBounds(s Section, _, room int) part {
	return s.own().fit(min(room, cmp.Or(s.Most, room)))
}

func allOwn(s Section, has, room int) part {
	if whole := requiredWhole(s.own(), has, room); whole.text != "" {
		return whole
	}
	return s.own().fit(room)
}

// requiredWhole spares the reader a required read where that can be done.
func requiredWhole(s Section, has, room int) part {
	if s.Must == "" {
		return part{}
	}
	return restUncut(s, has, room)
}

func aShare(s Section, has, room int) part { return s.fit(min(room, has+yieldingShare)) }

func ownUncut(s Section, has, room int) part {
	if s.Yielding > 0 {
		return part{}
	}
	return restUncut(s, has, room)
}

func theRest(s Section, _, room int) part { return s.fit(room) }

func restUncut(s Section, _, room int) part {
	if p := s.uncut().fit(room); p.holds(s) {
		return p
	}
	return part{}
}

// ComposeFairly is Compose for sections of like worth. It first drops items from
// the longest until all would about fit, so that none crowds out those after it.
func ComposeFairly(sections []Section, size int) Brief {
	sections = slices.Clone(sections)
	const frame = 90 // A heading and a notice.
	weight := func(s Section) (n int) {
		for _, item := range s.Items {
			n += min(len(item), cmp.Or(s.Clip, len(item))) + len("- \n")
		}
		return n
	}
	for {
		total, longest := 0, -1
		for i, s := range sections {
			total += weight(s) + frame*min(1, len(s.Items))
			if s.Title != "" && len(s.Items) > 1 && (longest < 0 || weight(s) > weight(sections[longest])) {
				longest = i
			}
		}
		if total <= size || longest < 0 {
			return Compose(sections, size)
		}
		s := &sections[longest]
		s.Items = s.Items[:len(s.Items)-1]
		s.Unlisted++
		s.Yielding = max(0, s.Yielding-1)
	}
}
