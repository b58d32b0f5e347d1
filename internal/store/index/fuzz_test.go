package index

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/gitstore"
)

// sampleEvents returns the lines of a project that has events of every type of format 1.
func sampleEvents(tb testing.TB) [][]byte {
	tb.Helper()
	data, err := os.ReadFile("testdata/events.jsonl")
	if err != nil {
		tb.Fatal(err)
	}
	return bytes.Split(bytes.TrimSpace(data), []byte("\n"))
}

// takeIn has an index in memory take in each of files by an update of its own.
// It then reads everything back, and returns the problems.
func takeIn(t *testing.T, files ...[][]byte) []Problem {
	t.Helper()
	db, err := openEmpty(t.Context())
	must(t, err)
	x := &Index{Now: time.Now, db: db}
	defer x.Close()
	for i, lines := range files {
		file := gitstore.File{Path: fmt.Sprint("file", i), Content: bytes.Join(lines, []byte("\n"))}
		source := func(visit func(gitstore.File) error) error { return visit(file) }
		must(t, x.begin(t.Context(), "BEGIN").advance(file.Path, source, time.Time{}, func() error { return nil }))
	}

	v := x.begin(t.Context(), "BEGIN")
	for _, s := range v.events("") {
		Describe(s.Event)
		_, err := event.Marshal(s.Event)
		must(t, err)
	}
	for scan := range v.rows("SELECT kind, state FROM subjects WHERE state IS NOT NULL") {
		var kind string
		var state []byte
		scan(&kind, &state)
		again, _, err := kindNamed(kind).fold(state, func(applier) {})
		if err != nil || !bytes.Equal(again, state) {
			t.Fatalf("the state %s came back as %s: %v", state, again, err)
		}
	}
	v.Inbox(Page{})
	checkTotals(t, v)
	problems, _ := v.Problems(Page{})
	must(t, v.err)
	return problems
}

// noneSetAside fails if the rules gave up on a whole subject, and not just on an event.
func noneSetAside(t *testing.T, problems []Problem) {
	t.Helper()
	for _, p := range problems {
		if strings.Contains(p.Message, "cannot be shown") {
			t.Error(p)
		}
	}
}

func FuzzAnyEventIsAtWorstAProblem(f *testing.F) {
	sample := sampleEvents(f)
	for i, line := range sample {
		if i%8 == 0 || bytes.Contains(line, []byte(`"subject":"jury:`)) {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		noneSetAside(t, takeIn(t, sample, [][]byte{line}))
	})
}

// Random bytes seldom make valid JSON, so this puts awkward values in the place
// of each value of each sample event. A copy of the first event of its subject comes before it.
func TestAnAwkwardValueAnywhereIsAtWorstAProblem(t *testing.T) {
	t.Parallel()
	awkward := []string{
		`null`, `""`, `"\u0000\u00a0\ud800"`, `-1`, `9223372036854775807`, `[null]`, `{"":null}`,
		`"2025-01-01T00:00:00+24:00"`, `"9999-12-31T23:59:59-23:00"`,
	}
	values := regexp.MustCompile(`[:\[]("(?:[^"\\]|\\.)*"|\[[^\[\]]*\]|\{[^{}]*\}|[\w.-]+)`)
	histories := map[event.Subject][][]byte{}
	seen := map[string]bool{}
	var before, changed [][]byte
	for _, line := range sampleEvents(t) {
		e, err := event.Parse(line)
		must(t, err)
		for at := 0; !seen[e.Type]; {
			match := values.FindSubmatchIndex(line[at:])
			if match == nil {
				break
			}
			start, end := at+match[2], at+match[3]
			at = start
			for _, value := range awkward {
				mutant := slices.Concat(line[:start], []byte(value), line[end:])
				if !json.Valid(mutant) {
					continue
				}
				apart := func(line []byte) []byte {
					return bytes.Replace(line, []byte(e.Subject), fmt.Appendf(nil, "%s-%d", e.Subject, len(changed)), 1)
				}
				if history := histories[e.Subject]; len(history) > 0 {
					before = append(before, apart(history[0]))
				}
				changed = append(changed, apart(mutant))
			}
		}
		seen[e.Type] = true
		histories[e.Subject] = append(histories[e.Subject], line)
	}
	files := append([][][]byte{before}, slices.Collect(slices.Chunk(changed, 500))...)
	problems := takeIn(t, files...)
	noneSetAside(t, problems)
	if len(problems) == 0 || len(problems) >= len(changed) {
		t.Errorf("%d problems for %d events", len(problems), len(changed))
	}
}

func TestATimeThatCannotBeWrittenDamagesOnlyItsEvent(t *testing.T) {
	const note = `{"id":"a","type":"note-added","subject":"note:a","clock":1,"time":"%s","data":{"kind":"decision","text":"x"}}`
	problems := takeIn(t, [][]byte{
		fmt.Appendf(nil, note, "2025-01-01T00:00:00+23:59"),
		fmt.Appendf(nil, note, "2025-01-01T00:00:00+24:00"),
		fmt.Appendf(nil, note, "0000-01-01T00:00:00+01:00"),
		[]byte(`{"id":"a","type":"card-created","subject":"card:a","clock":1}`),
		[]byte(`{"id":"b","type":"card-updated","subject":"card:a","clock":2,"data":{"deferral":{"until":"2025-01-01T00:00:00+24:00"}}}`),
	})
	noneSetAside(t, problems)
	if len(problems) != 3 || problems[0].Line != 2 || !strings.Contains(problems[1].Message, "out of range") {
		t.Errorf("the problems are %v", problems)
	}
}

func TestASubjectThatCannotBeFoldedIsSetAside(t *testing.T) {
	e := event.Event{ID: "a", Type: "checkpoint", Subject: "progress:a", Time: time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)}
	f := fold(e.Subject, nil, []Stored{{Event: e, Path: "file", Line: 3}})
	if f.state != nil || len(f.problems) != 1 || f.problems[0].Line != 3 || !slices.Equal(f.heads, []string{"a"}) {
		t.Errorf("the fold is %+v", f)
	}
}
