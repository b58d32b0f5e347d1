package input

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
)

// Decode reads one JSON object into the struct at req. Keys match whatever their
// case and separators, one value serves where a list is expected, and a number
// may be quoted. Every problem is reported, each with its place.
//
// What req holds already, from flags, wins over the input; lists are joined. A
// null leaves a field alone, unless its `null` tag gives the JSON to use instead.
// A value may start with its field's `prefix` tag, as "P1" does for a priority.
func Decode[T any](data []byte, req *T) error { return decode(data, reflect.ValueOf(req)) }

// decode is Decode for a pointer of any type.
func decode(data []byte, req reflect.Value) error {
	source, value, err := parse(data)
	if err != nil {
		return err
	}
	d := decoder{source: source, fields: fieldCache{}}
	d.value(value, req.Elem(), "")
	switch {
	case len(d.problems) == 0:
		return nil
	case d.full():
		return fault.Usage(fault.CodeInvalidInput, "the input has more than %d problems", mostProblems).Because(d.problems...).WithHint(mend)
	case value.Value.Kind() == '{':
		d.problems = append(d.problems, inspect(req).invalid...)
		if f, ok := reflect.TypeAssert[foreseer](req); ok {
			d.problems = append(d.problems, f.Foresee()...)
		}
	}
	return fault.Invalid(d.problems, mend)
}

const mend = "mend the input and send it again; nothing was written"

// mostProblems is where the decoder gives up, so that hopeless input is refused quickly.
const mostProblems = 1000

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
	source   []byte
	fields   fieldCache
	problems []string
	// scanned is how far lines have been counted, and line how many there were.
	scanned, line int
}

func (d *decoder) full() bool { return len(d.problems) > mostProblems }

func (d *decoder) fail(at hujson.Value, path, format string, args ...any) {
	if d.full() {
		return
	}
	if at.StartOffset > d.scanned {
		d.line += bytes.Count(d.source[d.scanned:at.StartOffset], []byte("\n"))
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
	if d.full() || in.Value.Kind() == 'n' && path != "" {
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

// shown returns a key as a message may quote it.
func shown(key string) string {
	masked, _ := secret.Mask(text.Clip(key, 1000))
	return text.Clip(masked, 60)
}

func (d *decoder) dictionary(in *hujson.Object, out reflect.Value, path string) {
	if out.IsNil() {
		out.Set(reflect.MakeMap(out.Type()))
	}
	seen := map[string]bool{}
	for _, m := range in.Members {
		name := keyOf(m)
		if seen[name] {
			d.fail(m.Name, path, "key %q is repeated", shown(name))
			continue
		}
		seen[name] = true
		key := reflect.ValueOf(name).Convert(out.Type().Key())
		value := reflect.New(out.Type().Elem()).Elem()
		d.value(m.Value, value, text.Join(".", path, shown(name)))
		if !out.MapIndex(key).IsValid() { // Otherwise a flag has set it.
			out.SetMapIndex(key, value)
		}
	}
}

func (d *decoder) object(in *hujson.Object, out reflect.Value, path string) {
	fields := d.fields.of(out.Type())
	seen := map[string]bool{}
	for _, m := range in.Members {
		key := text.Squash(keyOf(m))
		i := slices.IndexFunc(fields, func(f field) bool { return f.squashed == key })
		switch {
		case d.full():
			return
		case seen[key]:
			d.fail(m.Name, path, "key %q is repeated", shown(keyOf(m)))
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
			d.fail(m.Name, path, "unknown key %q; %s", shown(keyOf(m)), text.Suggest(key, keys))
		}
		seen[key] = true
	}
}

func (d *decoder) member(in hujson.Value, out reflect.Value, f field, path string) {
	if cleared, ok := f.Tag.Lookup("null"); ok && in.Value.Kind() == 'n' {
		in, _ = hujson.Parse([]byte(cleared)) // A tag of ours.
	}
	if literal, ok := in.Value.(hujson.Literal); ok && literal.Kind() == '"' {
		if prefix, s := f.Tag.Get("prefix"), literal.String(); prefix != "" && len(s) > len(prefix) && strings.EqualFold(s[:len(prefix)], prefix) {
			in.Value = hujson.String(s[len(prefix):])
		}
	}
	if kind := reflect.Indirect(out).Kind(); !out.IsZero() && kind != reflect.Slice && kind != reflect.Map && kind != reflect.Struct {
		out = reflect.New(out.Type()).Elem() // A flag has set it; the input is only checked.
	}
	d.value(in, out, path)
}

func (d *decoder) scalar(in hujson.Value, out reflect.Value, path string) {
	literal, _ := in.Value.(hujson.Literal)
	s := string(literal)
	if in.Value.Kind() == '"' {
		s = literal.String()
	}
	switch kind := in.Value.Kind(); {
	case out.Kind() == reflect.Bool:
		b, err := strconv.ParseBool(strings.TrimSpace(s))
		out.SetBool(b)
		if err != nil {
			d.mismatch(in, path, "true or false")
		}
	case out.Kind() != reflect.String:
		d.number(in, strings.TrimSpace(s), out, path)
	case kind != '"' && kind != '0':
		d.mismatch(in, path, "text")
	case strings.ContainsRune(s, utf8.RuneError) && halfCharacter(literal):
		d.fail(in, path, `a \u escape is half of a character; write both halves, or the character itself`)
	default:
		out.SetString(s)
	}
}

func (d *decoder) number(in hujson.Value, s string, out reflect.Value, path string) {
	n, err := strconv.ParseFloat(s, 64)
	// ParseFloat also reads NaN, Inf and hexadecimal, which JSON does not have.
	decimal := err == nil && strings.Trim(s, "0123456789+-.eE") == ""
	// Past this, a float no longer holds every whole number.
	const exact = 1 << 53
	switch {
	case out.CanFloat() && decimal:
		out.SetFloat(n)
	case !out.CanInt():
		d.mismatch(in, path, "a number")
	case decimal && (math.Abs(n) >= exact || out.OverflowInt(int64(n))):
		d.fail(in, path, "the number is too large")
	case decimal && n == math.Trunc(n):
		out.SetInt(int64(n))
	case decimal:
		d.fail(in, path, "expected a whole number, found %v", n)
	default:
		d.mismatch(in, path, "a whole number")
	}
}

// halfCharacter reports whether a string literal escapes one half of a
// surrogate pair without the other, which would be read as U+FFFD.
func halfCharacter(literal hujson.Literal) bool {
	const replacement = string(utf8.RuneError)
	spelled := strings.ToLower(strings.ReplaceAll(string(literal), `\\`, "/"))
	return strings.Count(literal.String(), replacement) > strings.Count(spelled, replacement)+strings.Count(spelled, `\ufffd`)
}
