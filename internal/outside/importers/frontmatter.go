package importers

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/dipper/dipper/internal/base/input"
)

// A lineError is a reason to refuse a file, and the line that gives it.
type lineError struct {
	line int
	error
}

// errNoFrontMatter is returned for a file that is Markdown alone.
var errNoFrontMatter = errors.New("it has no front matter")

// cutFrontMatter splits a Markdown file into the YAML between its first two
// lines of dashes, and the rest.
func cutFrontMatter(file string) (front value, body string, err error) {
	start := strings.TrimLeft(file, " \t\n")
	first, rest, _ := strings.Cut(start, "\n")
	if strings.TrimSpace(first) != "---" {
		return value{}, file, errNoFrontMatter
	}
	above := strings.Count(file[:len(file)-len(rest)], "\n")
	length := 0
	for line := range strings.Lines(rest) {
		if bare := strings.TrimRight(line, " \t\n"); bare == "---" || bare == "..." {
			front, err = parseYAML(rest[:length], above)
			return front, rest[length+len(line):], err
		}
		length += len(line)
	}
	return value{}, "", lineError{max(above, 1), errors.New("the front matter has no closing ---")}
}

// parseYAML reads a mapping that has this many lines above it in its file.
func parseYAML(source string, above int) (value, error) {
	if len(source) > input.MaxDocument {
		return value{}, lineError{above + 1, fmt.Errorf("the YAML is over the limit of %s", input.Size(input.MaxDocument))}
	}
	var root yaml.Node
	err := yaml.Unmarshal([]byte(source), &root)
	if err != nil && yaml.Unmarshal([]byte(quoteLoose(source)), &root) != nil {
		line := 1
		problem := strings.TrimPrefix(err.Error(), "yaml: ")
		// The parser gives the line only in its message.
		if _, scanErr := fmt.Sscanf(problem, "line %d:", &line); scanErr == nil {
			_, problem, _ = strings.Cut(problem, ": ")
		}
		return value{}, lineError{above + line, fmt.Errorf("broken YAML: %s", problem)}
	}
	if len(root.Content) == 0 {
		return value{form: object}, nil
	}
	v, err := fromYAML(root.Content[0], 1)
	if err == nil && v.form != object {
		err = errors.New("the YAML is no set of keys and values")
	}
	if err != nil {
		return value{}, lineError{above + 1, err}
	}
	return v, nil
}

// fromYAML keeps each scalar as it was written: 5.10 is an id, and no number.
func fromYAML(n *yaml.Node, depth int) (v value, err error) {
	if depth > input.MaxNesting {
		return v, fmt.Errorf("nesting is over the limit of %d levels", input.MaxNesting)
	}
	switch n.Kind {
	case yaml.AliasNode:
		// Only a scalar is copied, so that a small file cannot unfold into a huge one.
		v.scalar = "*" + n.Value
		if n.Alias.Kind == yaml.ScalarNode && len(n.Alias.Value) <= input.MaxTitle {
			v.scalar = n.Alias.Value
		}
	case yaml.SequenceNode, yaml.MappingNode:
		v.form = list
		for _, child := range n.Content {
			part, err := fromYAML(child, depth+1)
			if err != nil {
				return v, err
			}
			v.parts = append(v.parts, part)
		}
	default:
		if n.Tag != "!!null" {
			v.scalar = n.Value
		}
	}
	if n.Kind == yaml.MappingNode {
		pairs := v.parts
		v = value{form: object}
		for i := 0; i+1 < len(pairs); i += 2 {
			v.parts = append(v.parts, pairs[i+1].named(pairs[i].String()))
		}
	}
	return v, nil
}

// quoteLoose quotes what people leave bare and YAML does not allow so: a name
// that starts with @, and a title with a colon or a backtick in it. It also escapes
// a text that was put between quotes as it was, as Backlog.md does in its configuration.
func quoteLoose(source string) string {
	quote := func(s string) string {
		s = strings.TrimSpace(s)
		if isMisquoted(s) {
			return strconv.Quote(s[1 : len(s)-1])
		}
		if s == "" || strings.ContainsAny(s[:1], `"'[{|>`) {
			return s
		}
		if strings.ContainsAny(s[:1], "@`%*") || strings.Contains(s, ": ") {
			return strconv.Quote(s)
		}
		return s
	}
	var b strings.Builder
	for line := range strings.Lines(source) {
		bare := strings.TrimLeft(line, " \t")
		key, rest, isKey := strings.Cut(strings.TrimSpace(line), ": ")
		inner, isList := strings.CutPrefix(strings.TrimSpace(rest), "[")
		switch {
		case strings.HasPrefix(bare, "- "):
			line = strings.ReplaceAll(line[:len(line)-len(bare)], "\t", "  ") + "- " + quote(bare[2:]) + "\n"
		case !isKey || bare != line:
		case isList && strings.HasSuffix(inner, "]"):
			items := strings.Split(strings.TrimSuffix(inner, "]"), ",")
			for i, item := range items {
				items[i] = quote(item)
			}
			line = key + ": [" + strings.Join(items, ", ") + "]\n"
		case isList && key == "title":
			line = key + ": " + strconv.Quote(strings.TrimSpace(rest)) + "\n"
		default:
			line = key + ": " + quote(rest) + "\n"
		}
		b.WriteString(line)
	}
	return b.String()
}

// isMisquoted reports whether s lies between two quotes, and YAML cannot read it.
func isMisquoted(s string) bool {
	quoted := len(s) > 1 && strings.ContainsAny(s[:1], `"'`) && s[0] == s[len(s)-1]
	return quoted && yaml.Unmarshal([]byte("key: "+s), new(yaml.Node)) != nil
}
