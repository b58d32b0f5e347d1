// Package event defines the immutable records that make up a project's memory,
// their order, and the fields that let replicas fold them to the same state.
package event

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

// A Subject is the thing that an event changes, written "kind:id".
type Subject string

// About returns the subject of the given kind and id.
func About(kind, id string) Subject { return Subject(kind + ":" + id) }

// Kind returns the part before the colon.
func (s Subject) Kind() string {
	kind, _, _ := strings.Cut(string(s), ":")
	return kind
}

// ID returns the part after the colon.
func (s Subject) ID() string {
	_, id, _ := strings.Cut(string(s), ":")
	return id
}

// An Event is one attributed change to one subject.
type Event struct {
	ID      string  `json:"id"`
	Type    string  `json:"type"`
	Subject Subject `json:"subject"`
	// Card is the card in whose history the event stands, if any.
	Card  string `json:"card,omitempty"`
	Actor string `json:"actor"`
	Behalf
	// Work is the work session that wrote the event, if any.
	Work string `json:"work,omitempty"`
	// Time is the writer's wall clock. It never decides order.
	Time  time.Time `json:"time"`
	Clock int64     `json:"clock"`
	// After names the last events of the subject that the writer had seen.
	After []string        `json:"after,omitempty"`
	Data  json.RawMessage `json:"data,omitempty"`
}

// A Payload is the data of one type of event.
type Payload interface {
	EventType() string
}

// A Draft is an event that has no place in the order yet. The writer supplies
// ID, Actor and Time where they are zero.
type Draft struct {
	Subject Subject
	Card    string
	Work    string
	Payload Payload
	ID      string
	Actor   string
	Time    time.Time
}

// Compare gives the order in which every replica folds events.
func Compare(a, b Event) int {
	return cmp.Or(cmp.Compare(a.Clock, b.Clock), cmp.Compare(a.ID, b.ID))
}

// maxClock is the largest integer that every JSON reader holds exactly.
const maxClock = 1<<53 - 1

// maxName bounds the envelope's identifiers.
const maxName = 512

// Parse reads one stored line. It checks the envelope only: unknown types and
// fields are no error.
func Parse(line []byte) (Event, error) {
	var e Event
	if !utf8.Valid(line) {
		return Event{}, errors.New("damaged event: not UTF-8")
	}
	if err := json.Unmarshal(line, &e); err != nil {
		return Event{}, fmt.Errorf("damaged event: %w", err)
	}
	for _, name := range []string{e.ID, e.Type, e.Subject.Kind(), e.Subject.ID()} {
		if name == "" || len(name) > maxName || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' }) {
			return Event{}, errors.New("damaged event: its id, type or subject is missing or malformed")
		}
	}
	if e.Clock < 1 || e.Clock > maxClock {
		return Event{}, fmt.Errorf("damaged event: clock %d is out of range", e.Clock)
	}
	if err := checkTime(e.Time); err != nil {
		return Event{}, fmt.Errorf("damaged event: %w", err)
	}
	return e, nil
}

// checkTime refuses a time that Go reads but cannot write as RFC 3339 again,
// either as it stands or in UTC.
func checkTime(t time.Time) error {
	const day = 24 * 60 * 60
	_, offset := t.Zone()
	year := t.UTC().Year()
	if offset <= -day || offset >= day || year < 0 || year > 9999 {
		return fmt.Errorf("the time %s is out of range", t.Format(time.RFC3339))
	}
	return nil
}

// Marshal writes v as one line of JSON without its line end, leaving <, > and
// & as they are so that a person can read the store.
func Marshal[T any](v T) ([]byte, error) {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, fmt.Errorf("encode event: %w", err)
	}
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), nil
}

// Line is Marshal of e with p as its Data, in one pass.
func (e Event) Line(p Payload) ([]byte, error) {
	return Marshal(struct {
		Event
		Data Payload `json:"data"`
	}{e, p})
}

// A Timed is a Payload that holds times. With checks them as Parse checks the envelope's.
type Timed interface {
	Times() []time.Time
}

// With decodes the payload of e and hands it to use. If the payload is damaged
// it says so, and use is not called.
func With[P Payload](e Event, use func(P)) error {
	var p P
	if len(e.Data) > 0 {
		if err := json.Unmarshal(e.Data, &p); err != nil {
			return fmt.Errorf("damaged %s event: %w", e.Type, err)
		}
	}
	if timed, ok := any(&p).(Timed); ok {
		for _, t := range timed.Times() {
			if err := checkTime(t); err != nil {
				return fmt.Errorf("damaged %s event: %w", e.Type, err)
			}
		}
	}
	use(p)
	return nil
}

// Say decodes the payload of e and returns what describe makes of it.
func Say[P Payload](e Event, describe func(P) string) string {
	said := ""
	if err := With(e, func(p P) { said = describe(p) }); err != nil {
		return "damaged"
	}
	return said
}

// Unknown is the problem that a fold reports for an event it has no rule for.
func Unknown(e Event) error {
	return fmt.Errorf("event type %q is unknown to this version of Dipper; it is kept as it is", e.Type)
}
