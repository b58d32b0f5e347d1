package input

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	fastjson "github.com/segmentio/encoding/json"
	"github.com/tailscale/hujson"

	"github.com/dipper/dipper/internal/base/fault"
)

// parse reads a request: JSON that may have comments, trailing commas and a
// Markdown fence. Offsets in the value are offsets in the text it returns.
func parse(data []byte) ([]byte, hujson.Value, error) {
	source, err := decodeText(data)
	if err == nil {
		source, err = Unfence(source)
	}
	if err != nil {
		return nil, hujson.Value{}, err
	}
	if len(bytes.TrimSpace(source)) == 0 {
		return nil, hujson.Value{}, fault.Usage(fault.CodeInvalidInput, "the input is empty").WithHint("send a JSON object")
	}
	value, err := parseWithin(source, 1, bounds{list: MaxList, values: 50 * MaxList})
	return source, value, err
}

// Foreign checks JSON that another tool wrote, whose lists may be of any length,
// and returns it with blanks for its comments and trailing commas. line is the
// number of its first line.
func Foreign(source []byte, line int) ([]byte, error) {
	if err := Legible(source, line); err != nil {
		return nil, err
	}
	most := bounds{list: maxForeign, values: maxForeign}
	if _, over := most.exceeded(source); over == "" && fastjson.Valid(source) {
		return source, nil
	}
	value, err := parseWithin(source, line, most)
	if err != nil {
		return nil, err
	}
	// Standardize writes into the text that was parsed, which is the caller's.
	value = value.Clone()
	value.Standardize()
	return value.Pack(), nil
}

// maxForeign is the most values in one JSON document of another tool.
const maxForeign = 4_000_000

func parseWithin(source []byte, line int, most bounds) (hujson.Value, error) {
	if at, over := most.exceeded(source); over != "" {
		return hujson.Value{}, fault.Usage(fault.CodeTooLarge, "%s: %s", position(source, at, line), over).WithHint("send it in smaller, flatter parts")
	}
	// The parser wants a line end after a last comment.
	if last := source[bytes.LastIndexByte(source, '\n')+1:]; bytes.Contains(last, []byte("//")) {
		source = append(slices.Clip(source), '\n')
	}
	value, err := hujson.Parse(source)
	if err != nil {
		return hujson.Value{}, broken(source, line, err)
	}
	return value, nil
}

// broken puts the parser's error into words, naming the usual causes.
func broken(source []byte, firstLine int, err error) error {
	var line, column, at int
	// The parser gives the place only in its message. Without it, the start is blamed.
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
	for range line - 1 {
		at += bytes.IndexByte(source[at:], '\n') + 1
	}
	at = min(at+max(column-1, 0), len(source))
	rest := source[at:]
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return bytes.HasPrefix(rest, []byte(p)) })
	}

	// The parser quotes a bad literal whole, and it may be a credential.
	_, cause, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
	cause, _, badLiteral := strings.Cut(cause, "invalid literal")
	switch {
	case starts("<<<<<<<", "=======", ">>>>>>>"):
		cause = "this is a merge-conflict marker"
	case starts("“", "”", "„", "‘", "’"):
		cause = "these are curly quotes"
	case starts("'"):
		cause = "these are single quotes"
	case starts("\u00a0", "\u202f", "\u200b", "\ufeff", "\u3000", "\x1a"):
		cause = "this is an invisible character, not a plain space"
	case starts("True", "False", "None"):
		cause = "JSON spells these true, false and null"
	case starts("NaN", "Infinity", "-Infinity"):
		cause = "JSON has no NaN or Infinity"
	case starts("#"):
		cause = "a comment starts with //"
	case strings.Contains(cause, "unexpected EOF"):
		cause = "the text ends before its last string, list, object or comment does"
	case strings.Contains(cause, "after top-level value"):
		cause = "more follows the end of the JSON value"
	case badLiteral && starts(`"`):
		cause = "this text holds a raw line break or tab, or a lone backslash"
	case badLiteral:
		cause = "this is no JSON value"
	}
	return fault.Usage(fault.CodeInvalidInput, "broken JSON at %s: %s", position(source, at, firstLine), cause).
		WithHint(`keys and text go in straight double quotes; inside them, write a line break as \n and a backslash as \\`)
}

// Unfence keeps what is inside the one fenced block of a text that is not JSON
// itself. Line numbers stay as they were.
func Unfence(s []byte) ([]byte, error) {
	if trimmed := bytes.TrimSpace(s); len(trimmed) == 0 || bytes.ContainsAny(trimmed[:1], "{[/") {
		return s, nil
	}
	start, end, at := -1, -1, 0
	for line := range bytes.Lines(s) {
		bare := bytes.TrimSpace(line)
		opens := bytes.HasPrefix(bare, []byte("```")) || bytes.HasPrefix(bare, []byte("~~~"))
		switch {
		case opens && end >= 0:
			return nil, fault.Usage(fault.CodeInvalidInput, "%s: this is a second fenced block, so it is unclear which is meant", position(s, at, 1)).
				WithHint("send one JSON object")
		case opens && start >= 0:
			end = at
		case opens:
			// The JSON may begin on the fence's own line.
			start = at + len(line)
			if bytes.ContainsRune(line, '{') {
				start = at + bytes.IndexByte(line, '{')
			}
		}
		at += len(line)
	}
	if start < 0 {
		return s, nil
	}
	if end < 0 {
		end = max(start, len(bytes.TrimRight(s, "`~ \t\n")))
	}
	return append(bytes.Repeat([]byte("\n"), bytes.Count(s[:start], []byte("\n"))), s[start:end]...), nil
}

// bounds limit the memory that parsing takes.
type bounds struct {
	// list is the most entries in one list or object, and values the most in all.
	list, values int
}

// exceeded says where and how JSON is too deep or too long, without parsing it.
func (b bounds) exceeded(s []byte) (int, string) {
	commas := make([]int, 0, MaxNesting+1) // of each open list or object
	total := 0
	skipTo := func(i int, end string) int {
		if n := bytes.Index(s[i+2:], []byte(end)); n >= 0 {
			return i + 1 + n + len(end)
		}
		return len(s)
	}
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '"':
			for i++; i < len(s) && s[i] != '"'; i++ {
				if s[i] == '\\' {
					i++
				}
			}
		case c == '/' && bytes.HasPrefix(s[i:], []byte("//")):
			i = skipTo(i, "\n")
		case c == '/' && bytes.HasPrefix(s[i:], []byte("/*")):
			i = skipTo(i, "*/")
		case c == '{' || c == '[':
			total++
			commas = append(commas, 0)
			if len(commas) > MaxNesting {
				return i, fmt.Sprintf("nesting is over the limit of %d levels", MaxNesting)
			}
		case (c == '}' || c == ']') && len(commas) > 0:
			commas = commas[:len(commas)-1]
		case c == ',' && len(commas) > 0:
			total++
			commas[len(commas)-1]++
			if commas[len(commas)-1] > b.list {
				return i, overList
			}
		}
		if total > b.values {
			return i, fmt.Sprintf("the JSON is over the limit of %d values", b.values)
		}
	}
	return 0, ""
}

const overList = "a list is over the limit of 10,000 entries (for a tranche, 10,000 nodes)"
