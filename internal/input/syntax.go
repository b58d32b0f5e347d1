package input

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/dipper/dipper/internal/fault"
)

// parse reads JSON that may have comments, trailing commas and a Markdown
// fence. Offsets in the value are offsets in the text it returns.
func parse(data []byte) (string, hujson.Value, error) {
	source, err := Text(data)
	if err != nil {
		return "", hujson.Value{}, err
	}
	source = unfence(source) + "\n"
	if strings.TrimSpace(source) == "" {
		return "", hujson.Value{}, fault.Usage("invalid-input", "the input is empty").WithHint("send a JSON object")
	}
	if err := measure(source); err != nil {
		return "", hujson.Value{}, err
	}
	value, err := hujson.Parse([]byte(source))
	if err != nil {
		// The parser quotes a bad literal whole, and it may be a credential.
		problem, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), "invalid literal: ")
		if strings.HasSuffix(problem, ": ") {
			problem += "this is no JSON value"
		}
		return "", hujson.Value{}, fault.Usage("invalid-input", "broken JSON at %s", problem).
			WithHint(`keys and text go in straight double quotes; inside them, write a line break as \n and a backslash as \\`)
	}
	return source, value, nil
}

// unfence keeps what is inside the one fenced block of a text that is not JSON
// itself. Line numbers stay as they were.
func unfence(s string) string {
	if trimmed := strings.TrimSpace(s); trimmed == "" || strings.ContainsAny(trimmed[:1], "{[/") {
		return s
	}
	var fences [][2]int
	at := 0
	for line := range strings.Lines(s) {
		if bare := strings.TrimSpace(line); strings.HasPrefix(bare, "```") || strings.HasPrefix(bare, "~~~") {
			fences = append(fences, [2]int{at, at + len(line)})
		}
		if at += len(line); len(fences) > 2 {
			break
		}
	}
	if len(fences) != 2 {
		return s
	}
	start, end := fences[0][1], fences[1][0]
	return strings.Repeat("\n", strings.Count(s[:start], "\n")) + s[start:end]
}

// maxValues bounds the memory that parsing takes: fifty for each node of the
// largest tranche.
const maxValues = 50 * MaxList

// measure refuses input that is too deep or too long before it is parsed.
func measure(s string) error {
	var commas []int // of each open list or object
	total := 0
	skipTo := func(i int, end string) int {
		if n := strings.Index(s[i+2:], end); n >= 0 {
			return i + 1 + n + len(end)
		}
		return len(s)
	}
	for i := 0; i < len(s); i++ {
		over := ""
		switch c := s[i]; {
		case c == '"':
			for i++; i < len(s) && s[i] != '"'; i++ {
				if s[i] == '\\' {
					i++
				}
			}
		case strings.HasPrefix(s[i:], "//"):
			i = skipTo(i, "\n")
		case strings.HasPrefix(s[i:], "/*"):
			i = skipTo(i, "*/")
		case c == '{' || c == '[':
			total++
			if commas = append(commas, 0); len(commas) > MaxNesting {
				over = fmt.Sprintf("nesting is over the limit of %d levels", MaxNesting)
			}
		case (c == '}' || c == ']') && len(commas) > 0:
			commas = commas[:len(commas)-1]
		case c == ',' && len(commas) > 0:
			total++
			if commas[len(commas)-1]++; commas[len(commas)-1] > MaxList {
				over = overList
			}
		}
		if total > maxValues {
			over = "the request is over the limit of 500,000 values"
		}
		if over != "" {
			return fault.Usage("too-large", "%s: %s", position(s, i), over).WithHint("send it in smaller, flatter parts")
		}
	}
	return nil
}

const overList = "a list is over the limit of 10,000 entries (for a tranche, 10,000 nodes)"
