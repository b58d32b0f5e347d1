package harness

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A tomlDocument is the text of a TOML file, with the place of everything in it.
type tomlDocument struct {
	source string
	// headers are the lines in brackets, and pairs are the keys with their values.
	headers, pairs []tomlPart
	// values are all that the file says: each string, number and so on, in lists too.
	values []tomlPart
	// skipped is the length of the byte order mark, which the parser does not see.
	skipped int
}

// A tomlPart is a header, a pair or a value.
type tomlPart struct {
	// keys lead to it from the top of the document.
	keys []string
	// start and end bound it in the source.
	start, end int

	// Of a pair: its value's kind, where its key ends, and how many of keys it spells out.
	kind    unstable.Kind
	keyEnd  int
	spelled int
	// inline is true of a pair between braces.
	inline bool

	// text is a value without its quotes.
	text string
}

// openTOML parses a file's content, which is nil if there is no file.
func openTOML(content []byte) (*tomlDocument, error) {
	d := &tomlDocument{source: string(content)}
	if strings.HasPrefix(d.source, byteOrderMark) {
		d.skipped = len(byteOrderMark)
	}
	body := content[d.skipped:]
	// The parser knows only the syntax. Decoding also finds a key that is set twice.
	if err := toml.Unmarshal(body, &struct{}{}); err != nil {
		problem := strings.TrimPrefix(err.Error(), "toml: ")
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := placed.Position()
			return nil, fmt.Errorf("line %d: %s", line, problem)
		}
		return nil, errors.New(problem)
	}

	var parser unstable.Parser
	var table []string
	parser.Reset(body)
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			d.readPair(node, table, false)
			continue
		}
		keys, end := d.readKey(node)
		table = keys
		d.headers = append(d.headers, tomlPart{keys: keys, end: end})
	}
	return d, parser.Error()
}

func (d *tomlDocument) bounds(node *unstable.Node) (start, end int) {
	start = d.skipped + int(node.Raw.Offset)
	return start, start + int(node.Raw.Length)
}

// readKey returns the words of a dotted key, and where it ends.
func (d *tomlDocument) readKey(node *unstable.Node) (keys []string, end int) {
	for words := node.Key(); words.Next(); {
		keys = append(keys, string(words.Node().Data))
		_, end = d.bounds(words.Node())
	}
	return keys, end
}

func (d *tomlDocument) readPair(node *unstable.Node, table []string, inline bool) {
	spelled, keyEnd := d.readKey(node)
	pair := tomlPart{keys: slices.Concat(table, spelled), kind: node.Value().Kind, keyEnd: keyEnd, spelled: len(spelled), inline: inline}
	pair.start, pair.end = d.bounds(node)
	d.pairs = append(d.pairs, pair)
	d.readValue(node.Value(), pair.keys)
}

func (d *tomlDocument) readValue(node *unstable.Node, keys []string) {
	switch node.Kind {
	case unstable.Array:
		for elements := node.Children(); elements.Next(); {
			d.readValue(elements.Node(), keys)
		}
	case unstable.InlineTable:
		for pairs := node.Children(); pairs.Next(); {
			d.readPair(pairs.Node(), keys, true)
		}
	default:
		value := tomlPart{keys: keys, text: string(node.Data)}
		value.start, value.end = d.bounds(node)
		d.values = append(d.values, value)
	}
}

// indexOf returns a member's place among the values, or -1.
func (d *tomlDocument) indexOf(member Member) int {
	return slices.IndexFunc(d.values, func(v tomlPart) bool { return slices.Equal(v.keys, member.Keys) && v.text == member.Value })
}

// extends reports whether d says all that smaller does, and besides that only member.
func (d *tomlDocument) extends(smaller *tomlDocument, member Member) bool {
	i := d.indexOf(member)
	if i < 0 {
		return false
	}
	rest := slices.Delete(slices.Clone(d.values), i, i+1)
	return slices.EqualFunc(rest, smaller.values, func(a, b tomlPart) bool { return slices.Equal(a.keys, b.keys) && a.text == b.text })
}

func partAt(parts []tomlPart, keys []string) (tomlPart, bool) {
	for _, part := range parts {
		if slices.Equal(part.keys, keys) {
			return part, true
		}
	}
	return tomlPart{}, false
}
