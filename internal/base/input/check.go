package input

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
)

// Check holds the request at req to what every request must meet, however it
// arrived, and reports all that it misses:
//
//   - Text is UTF-8 within its limit. A field's `limit` tag may be "title" or "document".
//   - A field with a `need` tag is not blank.
//   - A value of a type with Choices is one of them. Check corrects its spelling.
//   - Whatever a struct's own Problems method finds.
//   - There is no credential, unless allowSecret.
func Check[T any](req *T, allowSecret bool) error {
	return inspect(reflect.ValueOf(req)).refusal(allowSecret)
}

func (f findings) refusal(allowSecret bool) error {
	if allowSecret || len(f.secrets) == 0 {
		return fault.Invalid(f.invalid, mend)
	}
	e := fault.From(fault.Invalid(append(f.secrets, f.invalid...),
		"memory is permanent and may sync: say where the credential is kept instead, or pass --allow-secret if it is none"))
	e.Code = fault.CodeSecret
	return e
}

type findings struct {
	invalid, secrets []string
	fields           fieldCache
}

// A validator is a request with rules of its own that need no store.
type validator interface {
	Problems() []string
}

func inspect(req reflect.Value) findings {
	f := findings{fields: fieldCache{}}
	f.value(req.Elem(), "", "")
	return f
}

func (f *findings) fail(format string, args ...any) {
	f.invalid = append(f.invalid, fmt.Sprintf(format, args...))
}

func (f *findings) value(v reflect.Value, path, limit string) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			f.value(v.Elem(), path, limit)
		}
	case reflect.String:
		f.text(v.String(), path, limit)
		f.choice(v, path)
	case reflect.Slice:
		f.list(v, path, limit)
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			f.text(key.String(), "a key of "+path, "")
			// A map's values cannot be changed in place, and a choice may need respelling.
			value := reflect.New(v.Type().Elem()).Elem()
			value.Set(v.MapIndex(key))
			f.value(value, text.Join(".", path, shown(key.String())), limit)
			if !reflect.DeepEqual(value.Interface(), v.MapIndex(key).Interface()) {
				v.SetMapIndex(key, value)
			}
		}
	case reflect.Struct:
		f.object(v, path)
	default:
	}
}

func (f *findings) list(v reflect.Value, path, limit string) {
	switch loose, isLoose := reflect.TypeAssert[Loose](v); {
	case isLoose:
		f.text(loose.Text(), path, limit)
	case v.Type().Elem().Kind() == reflect.Uint8:
		f.text(string(v.Bytes()), path, limit)
	case v.Len() > MaxList:
		f.fail("%s: %s", path, overList)
	default:
		for i := range v.Len() {
			f.value(v.Index(i), fmt.Sprintf("%s[%d]", path, i), limit)
		}
	}
}

func (f *findings) object(v reflect.Value, path string) {
	for _, field := range f.fields.of(v.Type()) {
		value := v.FieldByIndex(field.Index)
		at := text.Join(".", path, field.key)
		if _, needed := field.Tag.Lookup("need"); needed && blank(value) {
			f.fail("%s is missing", at)
		}
		f.value(value, at, field.Tag.Get("limit"))
	}
	if own, ok := reflect.TypeAssert[validator](v); ok {
		for _, problem := range own.Problems() {
			f.fail("%s", text.Join(": ", path, problem))
		}
	}
}

func blank(v reflect.Value) bool {
	v = reflect.Indirect(v)
	switch v.Kind() {
	case reflect.String:
		return strings.TrimSpace(v.String()) == ""
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	default:
		return !v.IsValid()
	}
}

func (f *findings) text(s, path, limit string) {
	switch {
	case limit == "title" && utf8.RuneCountInString(s) > MaxTitle:
		f.fail("%s has %d characters, over the limit of %d", path, utf8.RuneCountInString(s), MaxTitle)
	case limit == "document" && len(s) > MaxDocument:
		f.fail("%s is over the limit of %s for a Library document", path, Size(MaxDocument))
	case limit != "document" && len(s) > MaxText:
		f.fail("%s is over the limit of %s for a text field", path, Size(MaxText))
	case !utf8.ValidString(s):
		f.fail("%s is not UTF-8 text", path)
	default:
		if kind := secret.Find(s); kind != "" {
			f.secrets = append(f.secrets, fmt.Sprintf("%s holds what looks like a secret: %s", path, kind))
		}
	}
}

func (f *findings) choice(v reflect.Value, path string) {
	set, ok := reflect.TypeAssert[chooser](v)
	if !ok || v.String() == "" {
		return
	}
	given, _ := secret.Mask(v.String())
	chosen, err := text.Choose(path, given, set.Choices()...)
	if err != nil {
		f.fail("%v", err)
	} else if v.CanSet() {
		v.SetString(chosen)
	}
}
