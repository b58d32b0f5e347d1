package erasure

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/parallel"
)

// Join returns every event of two copies of a project, without any text that
// either has erased, and what that takes from ours.
//
// An event that one side has erased is erased on the other. The difference
// shows which words went, and those also go from the events that the eraser had
// not seen. So no words need ever be stored or sent.
func Join(ours, theirs Files) (Files, Loss) {
	theirsOnly := maps.Clone(theirs)
	maps.DeleteFunc(theirsOnly, func(path string, content []byte) bool { return bytes.Equal(content, ours[path]) })
	ourLines := ours.lines()
	var shared, ourOwn []*line
	for _, l := range ourLines {
		if _, differs := theirsOnly[l.path]; differs || theirs[l.path] == nil {
			ourOwn = append(ourOwn, l)
		} else {
			shared = append(shared, l)
		}
	}
	here, there := newSide(ourOwn, shared), newSide(theirsOnly.lines(), shared)
	words := here.follow(there)
	there.follow(here)
	revisions := rejudge(slices.Concat(ourLines, there.lines), ourLines, slices.Concat(shared, there.lines))

	// Between stores of one generation neither is the newer. Each then gives way
	// to what it is sent, or both would restore their own for ever.
	yield := slices.Equal(ours.Generation(), theirs.Generation())
	lacking := here.settle(there, yield)
	joined := theirsOnly.with(there.lines)
	maps.Copy(joined, ours.with(ourLines))
	for _, l := range lacking {
		if _, bothHave := ours[l.path]; bothHave {
			joined[l.path] = slices.Concat(bytes.TrimSuffix(joined[l.path], []byte("\n")), []byte("\n"), l.now, []byte("\n"))
		}
	}
	return joined, lossOf(ourLines, words, revisions)
}

// A side is the lines that only one of two stores has in that form.
type side struct {
	lines      []*line
	identities []identity
	// at gives the place of each key in lines.
	at map[string]int
	// erased holds the erased events of the whole store, by key.
	erased map[string]version
}

// A version is the line of an erased event.
type version struct {
	identity
	raw []byte
}

func newSide(lines, shared []*line) side {
	s := side{lines: lines, identities: make([]identity, len(lines)), at: map[string]int{}, erased: map[string]version{}}
	parallel.Each(len(lines), func(i int) { s.identities[i] = lines[i].identify() })
	for _, l := range shared {
		if isErased(l.was) {
			id := l.identify()
			s.erased[id.key] = version{id, l.was}
		}
	}
	for i, id := range s.identities {
		s.at[id.key] = i
		if isErased(lines[i].was) {
			s.erased[id.key] = version{id, lines[i].was}
		}
	}
	return s
}

func isErased(raw []byte) bool {
	_, f := cutFlag(raw)
	return f != intact || bytes.Contains(raw, []byte(Mark)) && !json.Valid(raw)
}

// follow erases from s what other has erased, and returns the words that it learned.
func (s side) follow(other side) Words {
	var learned []string
	var unseen []*line
	for i, l := range s.lines {
		id := s.identities[i]
		erased, found := other.erased[id.key]
		if !found {
			if _, seen := other.at[id.key]; !seen {
				unseen = append(unseen, l)
			}
			continue
		}
		both, hidden := overlayLines(l.was, erased.raw)
		l.now = both
		if id == erased.identity && !isErased(l.was) {
			l.now = erased.raw
		}
		if _, how := cutFlag(erased.raw); how != lostAll {
			learned = append(learned, hidden...)
		}
	}
	words := learnedWords(learned)
	eraseWords(unseen, words)
	return words
}

// settle chooses between the two versions of each line that both sides have in
// one place. It returns the other side's lines that s lacks.
func (s side) settle(other side, yield bool) (lacking []*line) {
	type place struct {
		path, key string
	}
	ours := make(map[place]*line, len(s.lines))
	for i, l := range s.lines {
		ours[place{l.path, s.identities[i].key}] = l
	}
	for i, theirs := range other.lines {
		l := ours[place{theirs.path, other.identities[i].key}]
		switch {
		case l == nil:
			lacking = append(lacking, theirs)
		case yield || isErased(theirs.was):
			l.now = theirs.now
		}
	}
	return lacking
}

// overlayLines returns raw without what another version of its event has
// erased, and the words that went.
func overlayLines(raw, erased []byte) (both []byte, hidden []string) {
	plain, had := cutFlag(raw)
	otherPlain, how := cutFlag(erased)
	slots, isJSON := slotsOf(plain)
	others, _ := slotsOf(otherPlain)
	if !isJSON {
		joined, hidden := overlay(string(raw), string(erased), Mark)
		return []byte(joined), hidden
	}
	if len(slots) != len(others) {
		return erased, nil
	}
	both = rewrite(plain, slots, func(i int, s slot) string {
		other := others[i].value
		if other == "" && s.key() == "digest" {
			return ""
		}
		if s.role == structure || !strings.Contains(other, s.mark()) {
			return s.value
		}
		joined, words := overlay(s.value, other, s.mark())
		hidden = append(hidden, words...)
		return joined
	})
	return withFlag(both, max(had, how)), hidden
}
