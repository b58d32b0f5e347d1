package importers

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
)

// headSize is how much of a file is looked at to recognise it.
const headSize = 1 << 20

func peek(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, headSize)) }

// recognise tells a file's format from its first bytes, or returns "".
func recognise(head []byte) Format {
	decoded, err := input.Transcode(head)
	if err != nil && len(head) > 2 {
		decoded, _ = input.Transcode(head[:len(head)-2]) // The cut may have split a character.
	}
	decoded = bytes.TrimSpace(decoded)
	if bytes.HasPrefix(decoded, []byte("---")) {
		return Backlog
	}
	if format := answerFormat(decoded); format != "" {
		return format
	}
	// The first lines may be the damaged ones.
	for range 20 {
		keys := keysOf(decoded)
		switch {
		case keys["subject"] && keys["clock"]:
			return Dipper
		case keys["tasks"] || keys["*.tasks"]:
			return TaskMaster
		case keys["id"] && (keys["title"] || keys["status"]), keys["type"] && keys["key"]:
			return Beads
		}
		_, decoded, _ = bytes.Cut(decoded, []byte("\n"))
	}
	return ""
}

// keysOf returns the squashed keys of the JSON object at the start of data, as
// far as it can be read. Those one level down start with "*.".
func keysOf(data []byte) map[string]bool {
	keys := map[string]bool{}
	d := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("["))))
	var object func(prefix string) error
	object = func(prefix string) error {
		if first, err := d.Token(); err != nil || first != json.Delim('{') {
			return errors.New("no object")
		}
		for d.More() {
			token, err := d.Token()
			key, _ := token.(string)
			keys[prefix+text.Squash(key)] = true
			next := bytes.TrimLeft(data[min(int(d.InputOffset()), len(data)):], ": \t\n")
			if err == nil && prefix == "" && data[0] == '{' && bytes.HasPrefix(next, []byte("{")) && !keys["id"] {
				err = object("*.")
			} else if err == nil {
				err = d.Decode(new(json.RawMessage))
			}
			if err != nil {
				return err
			}
		}
		_, err := d.Token()
		return err
	}
	_ = object("") // The keys before the damage, or before the cut, are enough.
	return keys
}
