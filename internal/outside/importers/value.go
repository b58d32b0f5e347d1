package importers

import (
	"slices"
	"strings"
)

// A value is a piece of JSON or YAML. Readers take from an object the keys that
// they know, so that whatever is left can be kept. The zero value is absent.
type value struct {
	form form
	// key is the value's name in its object.
	key    string
	scalar string
	parts  []value
	// offset is where it starts in its file.
	offset int
}

type form int

const (
	scalar form = iota
	list
	object
)

func (v value) named(key string) value {
	v.key = key
	return v
}

func (v value) find(key string) int {
	if v.form != object {
		return -1
	}
	for i := range v.parts {
		if sameKey(v.parts[i].key, key) {
			return i
		}
	}
	return -1
}

// sameKey reports whether two keys are equal but for separators and the case of
// ASCII letters. It runs for every key of every record, so it copies neither.
func sameKey(a, b string) bool {
	for {
		switch {
		case a != "" && b != "" && lower(a[0]) == lower(b[0]):
			a, b = a[1:], b[1:]
		case a != "" && isSeparator(a[0]):
			a = a[1:]
		case b != "" && isSeparator(b[0]):
			b = b[1:]
		default:
			return a == b
		}
	}
}

func isSeparator(c byte) bool { return c == '_' || c == '-' || c == ' ' }

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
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
