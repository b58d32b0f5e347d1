package session

import (
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// A part is a section as it was fitted.
type part struct {
	text string
	// omitted counts the items that were left out, and shortened those that were cut.
	omitted, shortened int
	// own counts the items shown that do not yield.
	own int
}

// holds reports whether p has every loaded item of s, uncut.
func (p part) holds(s Section) bool { return p.omitted <= s.Unlisted && p.shortened == 0 }

// fit writes as much of s as room allows, its notice included. However little
// the room, the heading and the notice are written.
func (s Section) fit(room int) part {
	if len(s.Items) == 0 {
		return part{}
	}
	if p := s.fill(room); len(p.text) <= room {
		return p
	}
	return s.fill(room - s.longestNotice())
}

// uncut returns s with no item shortened.
func (s Section) uncut() Section {
	s.Clip = 0
	return s
}

// fill writes the items that fit in room, and after them the notice.
func (s Section) fill(room int) part {
	var body strings.Builder
	body.WriteString(s.heading())
	shown, shortened, own := 0, 0, 0
	for i, item := range s.Items {
		clipped := s.Clip > 0 && len(item) > s.Clip
		if clipped {
			item = text.Clip(item, s.Clip)
		}
		line, fits := s.lineWithin(item, room-body.Len())
		if !fits && s.Must == "" {
			break
		}
		if !fits {
			// One long item must not hide the short ones that have to be known.
			continue
		}
		body.WriteString(line)
		shown++
		if clipped {
			shortened++
		}
		if i < len(s.Items)-s.Yielding {
			own++
		}
	}
	body.WriteString(s.notice(shown, shortened))
	return part{text: body.String(), omitted: len(s.Items) + s.Unlisted - shown, shortened: shortened, own: own}
}

// lineWithin writes an item, and reports whether it takes at most room bytes.
func (s Section) lineWithin(item string, room int) (string, bool) {
	if len(item)/2 > room {
		return "", false // Quoting cannot make it that much shorter.
	}
	line := s.line(item)
	return line, len(line) <= room
}

func (s Section) longestNotice() int {
	// Counts grow as others shrink, so allow for a few more digits.
	const digits = 8
	return max(len(s.notice(0, 0)), len(s.notice(len(s.Items), 1))) + digits
}

// least is what s shows however little room there is: all of it if it is tiny,
// or else its heading and notice.
func (s Section) least() part { return s.fit(len(s.heading()) + s.longestNotice()) }
