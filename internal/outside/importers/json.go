package importers

import (
	"strings"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
)

// parseJSON reads one value. line is the number of its first line.
func parseJSON(data []byte, line int) (value, error) {
	data, err := input.Foreign(data, line)
	if err != nil {
		return value{}, err
	}
	r := jsonReader{fastjson.NewTokenizer(data), string(data)}
	r.Next()
	v := r.value()
	r.Reset(nil) // It gives its stack back for the next line.
	return v, nil
}

// A jsonReader makes values of JSON that is known to be valid.
type jsonReader struct {
	*fastjson.Tokenizer
	// source is all of it. Texts with no escape are parts of it, and not copies.
	source string
}

// value reads the value that starts with the present token.
func (r jsonReader) value() value {
	v := value{offset: len(r.source) - r.Remaining() - len(r.Value)}
	switch r.Delim {
	case '{':
		v.form = object
	case '[':
		v.form = list
	default:
		v.scalar = r.literal()
		return v
	}
	parts, key := make([]value, 0, 24), ""
	for r.Next() && r.Delim != '}' && r.Delim != ']' {
		switch {
		case r.Delim == ',', r.Delim == ':':
		case v.form == object && r.IsKey:
			key = r.literal()
		default:
			parts = append(parts, r.value().named(key))
		}
	}
	v.parts = append([]value(nil), parts...)
	return v
}

func (r jsonReader) literal() string {
	end := len(r.source) - r.Remaining()
	switch raw := r.source[end-len(r.Value) : end]; {
	case r.Value.Null():
		return ""
	case !r.Value.String():
		return strings.TrimSuffix(raw, ".0") // Some writers give every number a point, ids too.
	case strings.Contains(raw, `\`):
		return string(r.String())
	default:
		return raw[1 : len(raw)-1]
	}
}

// parseDocument reads a file that is one JSON value, and so stands or falls whole.
func parseDocument(file string, data []byte) (value, error) {
	for n, line := range jsonLines(data) {
		if isConflictMarker(line) {
			return value{}, fault.Usage(fault.CodeInvalidInput, "%s: %w", at(file, n), errConflict).
				WithHint("the file is one JSON value, so no part of it can be imported until then")
		}
	}
	v, err := parseJSON(data, 1)
	return v, inFile(file, err)
}
