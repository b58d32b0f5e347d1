package harness

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// addToTOML returns content with each member in its list. It only inserts text,
// and reads the result back to see that nothing else has changed its meaning.
func addToTOML(content []byte, members ...Member) ([]byte, Addition, error) {
	d, err := openTOML(content)
	if err != nil {
		return nil, Addition{}, err
	}
	added := Addition{MadeFile: content == nil}
	for _, member := range members {
		if pair, ok := partAt(d.pairs, member.Keys); ok && pair.kind != unstable.Array {
			return nil, Addition{}, fmt.Errorf("%s should be of the form […]", strings.Join(member.Keys, "."))
		}
		if d.indexOf(member) >= 0 {
			continue
		}
		at, texts := d.insertion(member)
		larger, err := openTOML([]byte(d.source[:at] + texts[0] + d.source[at:]))
		if err != nil || !larger.extends(d, member) {
			return nil, Addition{}, fmt.Errorf("there is no place for %q in %s", member.Value, strings.Join(member.Keys, "."))
		}
		member.Inserted = texts
		added.Members = append(added.Members, member)
		d = larger
	}
	return []byte(d.source), added, nil
}

// insertion returns where to put a member, and the text for it. Any further
// texts are parts of the first, to take out if the user has built on the whole.
func (d *tomlDocument) insertion(member Member) (at int, texts []string) {
	quoted, _ := json.Marshal(member.Value) // TOML reads every escape that this writes.
	value := string(quoted)
	table, key := member.Keys[:len(member.Keys)-1], member.Keys[len(member.Keys)-1]
	pair := key + " = [" + value + "]"
	newline := "\n"
	if strings.Contains(d.source, "\r\n") {
		newline = "\r\n"
	}

	if list, ok := partAt(d.pairs, member.Keys); ok {
		return d.firstIn(list, "[", value)
	}
	if header, ok := partAt(d.headers, table); ok {
		at = d.endOfLine(header.end)
		return at, []string{newline + pair}
	}
	if braces, ok := partAt(d.pairs, table); ok {
		return d.firstIn(braces, "{", pair)
	}
	for _, other := range d.pairs {
		// A table that is written in dotted keys can get no header.
		implied := len(other.keys) - other.spelled
		if implied < len(table) && len(other.keys) > len(table) && slices.Equal(other.keys[:len(table)], table) {
			separator := newline
			if other.inline {
				separator = ", "
			}
			return other.start, []string{dotted(table[implied:]) + "." + pair + separator}
		}
	}

	whole := "[" + dotted(table) + "]" + newline + pair + newline
	gap := newline
	switch {
	case len(d.source) == d.skipped:
		gap = ""
	case !strings.HasSuffix(d.source, "\n"):
		gap += newline
	}
	return len(d.source), []string{gap + whole, whole, pair + newline}
}

// firstIn returns the insertion that makes text the first thing in a pair's list or inline table.
func (d *tomlDocument) firstIn(pair tomlPart, bracket, text string) (at int, texts []string) {
	at = pair.keyEnd + strings.Index(d.source[pair.keyEnd:], bracket) + 1
	inside := d.source[at:max(at, pair.end-1)]
	switch {
	case strings.TrimSpace(inside) == "":
	case strings.TrimLeft(inside, blanks) == inside:
		text += ", "
	default:
		text += ","
	}
	return at, []string{text}
}

// endOfLine returns where the line around an offset ends, before any line break.
func (d *tomlDocument) endOfLine(offset int) int {
	if length := strings.IndexAny(d.source[offset:], "\r\n"); length >= 0 {
		return offset + length
	}
	return len(d.source)
}

// dotted spells keys as TOML does, with quotes where they are needed.
func dotted(keys []string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	words := slices.Clone(keys)
	for i, word := range words {
		if word == "" || strings.Trim(word, bare) != "" {
			quoted, _ := json.Marshal(word) // A string always has a JSON form.
			words[i] = string(quoted)
		}
	}
	return strings.Join(words, ".")
}

// removeFromTOML undoes addToTOML.
func removeFromTOML(content []byte, added Addition) ([]byte, error) {
	d, err := openTOML(content)
	if err != nil {
		return nil, err
	}
	for _, member := range slices.Backward(added.Members) {
		d, err = d.without(member)
		if err != nil {
			return nil, err
		}
	}
	if added.MadeFile && d.source == "" {
		return nil, nil
	}
	return []byte(d.source), nil
}

// without cuts out as much of what was inserted for a member as can go without
// changing anything else that the file says.
func (d *tomlDocument) without(member Member) (*tomlDocument, error) {
	i := d.indexOf(member)
	if i < 0 {
		return d, nil
	}
	value := d.values[i]
	spelled := d.source[value.start:value.end]
	// If the list has been written anew, the value goes alone, or with its comma.
	after := d.source[value.end:]
	withComma := spelled + after[:strings.IndexByte(after, ',')+1]
	for _, text := range append(slices.Clone(member.Inserted), spelled, withComma) {
		start := value.start - strings.LastIndex(text, spelled)
		if start < 0 || !strings.HasPrefix(d.source[start:], text) {
			continue
		}
		smaller, err := openTOML([]byte(d.source[:start] + d.source[start+len(text):]))
		if err == nil && d.extends(smaller, member) {
			return smaller, nil
		}
	}
	return nil, fmt.Errorf("%q cannot be taken out of %s", member.Value, strings.Join(member.Keys, "."))
}
