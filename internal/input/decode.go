package input

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/text"
)

// Decode reads one JSON object into the struct at req. Keys match whatever their
// case and separators, one value serves where a list is expected, and a number
// may be quoted. Every problem is reported, each with its place.
//
// What req holds already, from flags, wins over the input; lists are joined. A
// null leaves a field alone, unless its `null` tag gives the JSON to use instead.
func Decode[T any](data []byte, req *T) error {
	source, value, err := parse(data)
	if err != nil {
		return err
	}
	d := decoder{source: source}
	d.value(value, reflect.ValueOf(req).Elem(), "")
	if len(d.problems) == 0 {
		return nil
	}
	if value.Value.Kind() == '{' {
		d.problems = append(d.problems, inspect(req).invalid...)
		if f, ok := any(req).(foreseer); ok {
			d.problems = append(d.problems, f.Foresee()...)
		}
	}
	return fault.Invalid(d.problems, "mend the input and send it again; nothing was written")
}

// A foreseer is a request that is validated later, against the store, but can
// name some of its problems now so that they are listed with the decoder's.
type foreseer interface {
	Foresee() []string
}

// A chooser is a string type that has a fixed set of values.
type chooser interface {
	Choices() []string
}

type decoder struct {
	source   string
	problems []string
	// scanned is how far lines have been counted, and line how many there were.
	scanned, line int
}

func (d *decoder) fail(at hujson.Value, path, format string, args ...any) {
	if at.StartOffset > d.scanned {
		d.line += strings.Count(d.source[d.scanned:at.StartOffset], "\n")
		d.scanned = at.StartOffset
	}
	place := text.Join(", in ", fmt.Sprintf("line %d", d.line+1), path)
	d.problems = append(d.problems, place+": "+fmt.Sprintf(format, args...))
}

func (d *decoder) mismatch(at hujson.Value, path, want string) {
	found := map[hujson.Kind]string{'{': "an object", '[': "a list", '"': "text", '0': "a number", 't': "true", 'f': "false", 'n': "null"}
	d.fail(at, path, "expected %s, found %s", want, found[at.Value.Kind()])
}

func (d *decoder) value(in hujson.Value, out reflect.Value, path string) {
	if in.Value.Kind() == 'n' && path != "" {
		return
	}
	if custom, ok := reflect.TypeAssert[json.Unmarshaler](out.Addr()); ok {
		plain := in.Clone()
		plain.Minimize()
		if err := custom.UnmarshalJSON(plain.Pack()); err != nil {
			d.fail(in, path, "%v", err)
		}
		return
	}
	switch out.Kind() {
	case reflect.Pointer:
		if out.IsNil() {
			out.Set(reflect.New(out.Type().Elem()))
		}
		d.value(in, out.Elem(), path)
	case reflect.Slice:
		d.list(in, out, path)
	case reflect.Struct, reflect.Map:
		object, ok := in.Value.(*hujson.Object)
		switch {
		case !ok:
			d.mismatch(in, path, "an object")
		case out.Kind() == reflect.Map:
			d.dictionary(object, out, path)
		default:
			d.object(object, out, path)
		}
	default:
		d.scalar(in, out, path)
	}
}

func (d *decoder) list(in hujson.Value, out reflect.Value, path string) {
	elements := []hujson.Value{in}
	if array, ok := in.Value.(*hujson.Array); ok {
		elements = array.Elements
	} else if literal, ok := in.Value.(hujson.Literal); ok && string(literal) == `""` {
		elements = nil
	}
	list := reflect.MakeSlice(out.Type(), len(elements), len(elements))
	for i, e := range elements {
		at := fmt.Sprintf("%s[%d]", path, i)
		if e.Value.Kind() == 'n' {
			d.mismatch(e, at, "a value")
		}
		d.value(e, list.Index(i), at)
	}
	out.Set(reflect.AppendSlice(list, out))
}

func keyOf(m hujson.ObjectMember) string {
	name, _ := m.Name.Value.(hujson.Literal) // The parser allows nothing else.
	return name.String()
}

func (d *decoder) dictionary(in *hujson.Object, out reflect.Value, path string) {
	if out.IsNil() {
		out.Set(reflect.MakeMap(out.Type()))
	}
	for _, m := range in.Members {
		key := reflect.ValueOf(keyOf(m)).Convert(out.Type().Key())
		if out.MapIndex(key).IsValid() {
			d.fail(m.Name, path, "key %q is repeated", text.Clip(key.String(), 60))
			continue
		}
		value := reflect.New(out.Type().Elem()).Elem()
		d.value(m.Value, value, path+"."+text.Clip(key.String(), 60))
		out.SetMapIndex(key, value)
	}
}

func (d *decoder) object(in *hujson.Object, out reflect.Value, path string) {
	fields := fieldsOf(out.Type())
	seen := map[string]bool{}
	for _, m := range in.Members {
		key := text.Squash(keyOf(m))
		i := slices.IndexFunc(fields, func(f field) bool { return f.squashed == key })
		switch {
		case seen[key]:
			d.fail(m.Name, path, "key %q is repeated", text.Clip(keyOf(m), 60))
		case i >= 0:
			d.member(m.Value, out.FieldByIndex(fields[i].Index), fields[i], text.Join(".", path, fields[i].key))
		case key == "schemaversion":
			var version int
			before := len(d.problems)
			d.value(m.Value, reflect.ValueOf(&version).Elem(), text.Join(".", path, "schemaVersion"))
			if version != 1 && m.Value.Value.Kind() != 'n' && len(d.problems) == before {
				d.fail(m.Value, path, "schemaVersion is %d, and this Dipper reads 1", version)
			}
		case key != "$schema":
			keys := make([]string, len(fields))
			for i, f := range fields {
				keys[i] = f.key
			}
			d.fail(m.Name, path, "unknown key %q; %s", text.Clip(keyOf(m), 60), text.Suggest(key, keys))
		}
		seen[key] = true
	}
}

func (d *decoder) member(in hujson.Value, out reflect.Value, f field, path string) {
	if cleared, ok := f.Tag.Lookup("null"); ok && in.Value.Kind() == 'n' {
		in, _ = hujson.Parse([]byte(cleared)) // A tag of ours.
	}
	if kind := reflect.Indirect(out).Kind(); !out.IsZero() && kind != reflect.Slice && kind != reflect.Struct {
		out = reflect.New(out.Type()).Elem() // A flag has set it; the input is only checked.
	}
	d.value(in, out, path)
}

func (d *decoder) scalar(in hujson.Value, out reflect.Value, path string) {
	literal, isLiteral := in.Value.(hujson.Literal)
	s := string(literal)
	if in.Value.Kind() == '"' {
		s = literal.String()
	}
	number, numberErr := strconv.ParseFloat(strings.TrimSpace(s), 64)

	switch {
	case out.Kind() == reflect.String && isLiteral && literal.Kind() != 't' && literal.Kind() != 'f':
		out.SetString(s)
	case out.Kind() == reflect.String:
		d.mismatch(in, path, "text")
	case out.Kind() == reflect.Bool:
		b, err := strconv.ParseBool(strings.TrimSpace(s))
		if out.SetBool(b); err != nil {
			d.mismatch(in, path, "true or false")
		}
	case out.CanFloat() && numberErr == nil:
		out.SetFloat(number)
	case out.CanInt() && numberErr == nil && number == float64(int64(number)):
		out.SetInt(int64(number))
	case out.CanInt():
		d.mismatch(in, path, "a whole number")
	default:
		d.mismatch(in, path, "a number")
	}
}

// A field is a key of a request.
type field struct {
	reflect.StructField
	key, squashed string
}

func fieldsOf(t reflect.Type) []field {
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.IsExported() && key != "" && key != "-" {
			fields = append(fields, field{f, key, text.Squash(key)})
		}
	}
	return fields
}
