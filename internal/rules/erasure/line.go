package erasure

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/dipper/dipper/internal/rules/event"
)

// A flag ends the line of an erased event, and says how it was erased.
type flag int

const (
	intact flag = iota
	// lostWords lets a replica that still has the line learn the words from it.
	lostWords
	// lostAll is the flag of an item that was erased whole. Its text may rightly stand elsewhere.
	lostAll
)

const flagKey = "erased"

func (f flag) suffix() string {
	if f == lostAll {
		return `,"` + flagKey + `":"item"}`
	}
	return `,"` + flagKey + `":"words"}`
}

// cutFlag returns a line without its flag, and the flag.
func cutFlag(raw []byte) ([]byte, flag) {
	for _, f := range []flag{lostWords, lostAll} {
		if rest, found := bytes.CutSuffix(raw, []byte(f.suffix())); found {
			return append(slices.Clip(rest), '}'), f
		}
	}
	return raw, intact
}

// withFlag is the reverse of cutFlag. What is no JSON object cannot carry a flag.
func withFlag(raw []byte, f flag) []byte {
	rest, isObject := bytes.CutSuffix(bytes.TrimSpace(raw), []byte("}"))
	if f == intact || !isObject {
		return raw
	}
	return append(slices.Clip(rest), f.suffix()...)
}

// A line is one line of a file, as it was found and as it is now.
type line struct {
	path     string
	index    int
	was, now []byte
}

func (l *line) changed() bool { return !bytes.Equal(l.was, l.now) }

// lines returns every line of the files, in order of path.
func (f Files) lines() []*line { return f.linesWith("") }

// linesWith returns the lines that hold part.
func (f Files) linesWith(part string) []*line {
	var found []*line
	for _, path := range slices.Sorted(maps.Keys(f)) {
		if !bytes.Contains(f[path], []byte(part)) {
			continue
		}
		for i, raw := range bytes.Split(f[path], []byte("\n")) {
			if len(raw) > 0 && bytes.Contains(raw, []byte(part)) {
				found = append(found, &line{path: path, index: i, was: raw, now: raw})
			}
		}
	}
	return found
}

// with returns the files as those of their lines that changed leave them.
func (f Files) with(lines []*line) Files {
	opened := map[string][][]byte{}
	for _, l := range lines {
		if !l.changed() {
			continue
		}
		if opened[l.path] == nil {
			opened[l.path] = bytes.Split(f[l.path], []byte("\n"))
		}
		opened[l.path][l.index] = l.now
	}
	result := make(Files, len(f))
	maps.Copy(result, f)
	for path, rows := range opened {
		result[path] = bytes.Join(rows, []byte("\n"))
	}
	return result
}

// subjectOf returns the subject of a line, or "" if it is no event. A line that
// begins as Dipper writes them is not parsed.
func subjectOf(raw []byte) event.Subject {
	_, rest, found := bytes.Cut(raw, []byte(`,"subject":"`))
	subject, _, _ := bytes.Cut(rest, []byte(`"`))
	before := raw[:len(raw)-len(rest)]
	if found && bytes.Count(before, []byte("{")) == 1 && !bytes.Contains(subject, []byte(`\`)) {
		return event.Subject(subject)
	}
	e, _ := event.Parse(raw)
	return e.Subject
}

// An identity tells an event on any replica, erased or not.
type identity struct {
	// key is the same for copies of an event, which two machines make by importing one source.
	key string
	// clock differs between such copies.
	clock int64
}

// identify leaves a name out of the key, since erasing may change it. A
// damaged line is known only by where it lies.
func (l *line) identify() identity {
	e, err := event.Parse(l.was)
	switch {
	case err != nil:
		return identity{key: fmt.Sprint(l.path, ":", l.index)}
	case hasName(e.Subject):
		return identity{e.Subject.Kind() + " " + e.ID, e.Clock}
	}
	return identity{string(e.Subject) + " " + e.ID, e.Clock}
}

// edit replaces each string of an event by what change makes of it, and flags
// the line if that altered it.
func (l *line) edit(how flag, change func(slot) string) {
	plain, had := cutFlag(l.now)
	slots, _ := slotsOf(plain)
	values := make([]string, len(slots))
	altered := false
	for i, s := range slots {
		values[i] = change(s)
		altered = altered || values[i] != s.value
	}
	if !altered {
		return
	}
	edited := rewrite(plain, slots, func(i int, s slot) string {
		// This digest of the request serves to know a retry, and would serve to test guesses.
		if slices.Equal(s.path, []string{"data", "digest"}) {
			return ""
		}
		return values[i]
	})
	l.now = withFlag(edited, max(had, how))
}
