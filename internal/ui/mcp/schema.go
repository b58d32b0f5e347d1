package mcp

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/dipper/dipper/internal/base/input"
)

// schemaOf describes the named keys of a request. Every definition is read again
// in every turn of a conversation, so rare keys are accepted but not described.
// A key that ends in ! is required. It panics on a key that Q lacks.
func schemaOf[Q any](keys string) *jsonschema.Schema {
	whole := input.Schema[Q]()
	s := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for key := range strings.FieldsSeq(keys) {
		key, required := strings.CutSuffix(key, "!")
		if whole.Properties[key] == nil {
			panic(fmt.Sprintf("%s has no key %q", reflect.TypeFor[Q](), key))
		}
		s.Properties[key] = plain(whole.Properties[key])
		s.PropertyOrder = append(s.PropertyOrder, key)
		if required {
			s.Required = append(s.Required, key)
		}
	}
	return s
}

// plain gives every value one type, since not all models' APIs take a list of
// them, and leaves the limits to the refusals that name them.
func plain(s *jsonschema.Schema) *jsonschema.Schema {
	if types := slices.DeleteFunc(s.Types, func(t string) bool { return t == "null" }); len(types) > 0 {
		s.Type, s.Types = types[0], nil
	}
	s.AdditionalProperties, s.MaxItems, s.MaxLength = nil, nil, nil
	if s.Items != nil {
		plain(s.Items)
	}
	for _, property := range s.Properties {
		plain(property)
	}
	return s
}
