package input

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dipper/dipper/internal/base/text"
)

// Loose is JSON whose shape nobody has published. It is kept whole.
type Loose []byte

// UnmarshalJSON keeps data as it is.
func (l *Loose) UnmarshalJSON(data []byte) error {
	*l = bytes.Clone(data)
	return nil
}

// MarshalJSON returns what was kept.
func (l Loose) MarshalJSON() ([]byte, error) {
	if len(l) == 0 {
		return []byte("null"), nil
	}
	return l, nil
}

// Text returns a string as it is, and anything else as an outline of all its
// keys and values, in their order.
func (l Loose) Text() string {
	v, err := hujson.Parse(l)
	if err != nil || v.Value.Kind() == 'n' {
		return ""
	}
	return outline(v)
}

func outline(v hujson.Value) string {
	var lines []string
	indent := func(s string) string { return strings.ReplaceAll(s, "\n", "\n  ") }
	switch value := v.Value.(type) {
	case hujson.Literal:
		return value.String()
	case *hujson.Array:
		for _, e := range value.Elements {
			lines = append(lines, "- "+indent(outline(e)))
		}
	case *hujson.Object:
		for _, m := range value.Members {
			if _, plain := m.Value.Value.(hujson.Literal); plain {
				lines = append(lines, keyOf(m)+": "+outline(m.Value))
			} else {
				lines = append(lines, keyOf(m)+":"+indent("\n"+outline(m.Value)))
			}
		}
	}
	return strings.Join(lines, "\n")
}

// Field returns the plain value of the first of an object's members that has
// one of keys, or "".
func (l Loose) Field(keys ...string) string {
	v, _ := hujson.Parse(l) // What does not parse has no fields.
	object, ok := v.Value.(*hujson.Object)
	if !ok {
		return ""
	}
	for _, m := range object.Members {
		value, plain := m.Value.Value.(hujson.Literal)
		if plain && value.Kind() != 'n' && slices.ContainsFunc(keys, func(key string) bool { return text.Squash(key) == text.Squash(keyOf(m)) }) {
			return value.String()
		}
	}
	return ""
}

// Int returns a Field that is a whole number, or nil.
func (l Loose) Int(key string) *int {
	n, err := strconv.Atoi(l.Field(key))
	if err != nil {
		return nil
	}
	return &n
}
