package input

import (
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema describes the clean form of a request of type T, from the same tags
// and methods that Decode and Check go by. A field's `jsonschema` tag is its
// description.
func Schema[T any]() *jsonschema.Schema { return fieldCache{}.schema(reflect.TypeFor[T](), "") }

func (c fieldCache) schema(t reflect.Type, limit string) *jsonschema.Schema {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return &jsonschema.Schema{Description: "text, or JSON in a form of its own"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return c.schema(t.Elem(), limit)
	case reflect.Struct:
		return c.objectSchema(t)
	case reflect.Map:
		values := c.schema(t.Elem(), limit)
		if t.Elem().Kind() == reflect.Pointer {
			allowNull(values)
		}
		return &jsonschema.Schema{Type: "object", AdditionalProperties: values}
	case reflect.Slice:
		return &jsonschema.Schema{Type: "array", Items: c.schema(t.Elem(), limit), MaxItems: new(MaxList)}
	case reflect.String:
		return textSchema(t, limit)
	case reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case reflect.Float32, reflect.Float64:
		return &jsonschema.Schema{Type: "number"}
	default:
		return &jsonschema.Schema{Type: "integer"}
	}
}

func (c fieldCache) objectSchema(t reflect.Type) *jsonschema.Schema {
	s := &jsonschema.Schema{
		Type: "object", Properties: map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	for _, f := range c.of(t) {
		property := c.schema(f.Type, f.Tag.Get("limit"))
		if about := f.Tag.Get("jsonschema"); about != "" {
			property.Description = about
		}
		if _, clears := f.Tag.Lookup("null"); clears {
			allowNull(property)
		}
		if _, needed := f.Tag.Lookup("need"); needed {
			s.Required = append(s.Required, f.key)
		}
		s.Properties[f.key] = property
		s.PropertyOrder = append(s.PropertyOrder, f.key)
	}
	return s
}

func allowNull(s *jsonschema.Schema) {
	if s.Type != "" {
		s.Type, s.Types = "", []string{s.Type, "null"}
	}
}

func textSchema(t reflect.Type, limit string) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	if set, ok := reflect.TypeAssert[chooser](reflect.Zero(t)); ok {
		for _, choice := range set.Choices() {
			s.Enum = append(s.Enum, choice)
		}
	}
	if limit == "title" {
		s.MaxLength = new(MaxTitle)
	}
	return s
}
