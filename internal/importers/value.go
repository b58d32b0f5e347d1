package importers

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dipper/dipper/internal/input"
	"github.com/dipper/dipper/internal/text"
)

// A value is a piece of JSON or YAML. Readers take from an object the keys that
// they know, so that whatever is left can be kept. The zero value is absent.
type value struct {
	form form
	// key is the value's name in its object, and squashed that name's text.Squash.
	key, squashed string
	scalar        string
	parts         []value
	// offset is where it starts in its file.
	offset int
}

type form int

const (
	scalar form = iota
	list
	object
)

func parseJSON(data []byte, line int) (value, error) {
	parsed, err := input.Foreign(data, line)
	if err != nil {
		return value{}, err
	}
	return fromJSON(parsed), nil
}

func fromJSON(in hujson.Value) value {
	v := value{offset: in.StartOffset}
	switch in := in.Value.(type) {
	case hujson.Literal:
		if in.Kind() != 'n' {
			v.scalar = literalText(in)
		}
	case *hujson.Array:
		v.form, v.parts = list, make([]value, len(in.Elements))
		for i, e := range in.Elements {
			v.parts[i] = fromJSON(e)
		}
	case *hujson.Object:
		v.form, v.parts = object, make([]value, len(in.Members))
		for i, m := range in.Members {
			v.parts[i] = fromJSON(m.Value).named(fromJSON(m.Name).scalar)
		}
	}
	return v
}

// literalText spares the many strings that have no escape a second decoding.
func literalText(l hujson.Literal) string {
	if l.Kind() == '"' && !slices.Contains(l, '\\') {
		return string(l[1 : len(l)-1])
	}
	if l.Kind() == '0' {
		return strings.TrimSuffix(string(l), ".0") // Some writers give every number a point, ids too.
	}
	return l.String()
}

func (v value) named(key string) value {
	v.key, v.squashed = key, text.Squash(key)
	return v
}

func (v value) find(key string) int {
	if v.form != object {
		return -1
	}
	key = text.Squash(key)
	return slices.IndexFunc(v.parts, func(p value) bool { return p.squashed == key })
}

// get returns the member with this key, whatever its case and separators.
func (v value) get(key string) value {
	if i := v.find(key); i >= 0 {
		return v.parts[i]
	}
	return value{}
}

// take is get, and also removes the member.
func (v *value) take(key string) value {
	i := v.find(key)
	if i < 0 {
		return value{}
	}
	member := v.parts[i]
	v.parts = slices.Delete(v.parts, i, i+1)
	return member
}

// items returns the entries of a list. Any other value is a list of one.
func (v value) items() []value {
	switch {
	case v.form == list:
		return v.parts
	case v.form == scalar && v.String() == "":
		return nil
	}
	return []value{v}
}

// texts returns those of items that are not empty, as text.
func (v value) texts() []string {
	var all []string
	for _, item := range v.items() {
		if s := item.String(); s != "" {
			all = append(all, s)
		}
	}
	return all
}

// String returns a scalar without the space around it, and anything else as an
// outline of all its keys and values.
func (v value) String() string {
	if v.form == scalar {
		return strings.TrimSpace(strings.ReplaceAll(v.scalar, "\r\n", "\n"))
	}
	var lines []string
	flat := v.form == list
	for _, part := range v.parts {
		s := part.String()
		flat = flat && part.form == scalar
		if s == "" {
			continue
		}
		if v.form == object {
			s = part.key + ": " + s
		}
		lines = append(lines, strings.ReplaceAll(s, "\n", "\n  "))
	}
	if flat {
		return strings.Join(lines, ", ")
	}
	return strings.Join(lines, "\n")
}

// keepRest keeps on r every member of v that no reader has taken.
func (r *record) keepRest(v value) {
	for _, member := range v.parts {
		r.keep(member.key, member.String())
	}
}
