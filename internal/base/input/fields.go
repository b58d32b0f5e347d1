package input

import (
	"reflect"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// A field is a key of a request.
type field struct {
	reflect.StructField
	key, squashed string
}

// A fieldCache remembers the keys of each type, since a list repeats one type many times.
type fieldCache map[reflect.Type][]field

func (c fieldCache) of(t reflect.Type) []field {
	fields, known := c[t]
	if known {
		return fields
	}
	for _, f := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.IsExported() && key != "" && key != "-" {
			fields = append(fields, field{f, key, text.Squash(key)})
		}
	}
	c[t] = fields
	return fields
}
