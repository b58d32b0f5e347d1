package erasure

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/dipper/dipper/internal/rules/event"
)

// A slot is one string in a JSON document: a value, or a key that a user wrote.
type slot struct {
	// start and end bound it in the document, with its quotes.
	start, end int
	value      string
	// path holds the keys that lead to it.
	path []string
	role role
}

// key returns the last key on the way to s.
func (s slot) key() string {
	if len(s.path) == 0 {
		return ""
	}
	return s.path[len(s.path)-1]
}

// slotsOf lists the strings of a document in order. It reports false unless the document is JSON.
func slotsOf(document []byte) ([]slot, bool) {
	if !json.Valid(document) {
		return nil, false
	}
	s := scanner{document: document}
	s.value(nil)
	return s.slots, true
}

// A scanner walks valid JSON. Unlike a decoder it tells where each string lies,
// so that all the rest of a line, known to this version or not, can stay byte for byte.
type scanner struct {
	document []byte
	at       int
	slots    []slot
}

// next passes over white space and separators, and returns the byte that follows.
func (s *scanner) next() byte {
	for bytes.IndexByte([]byte(" \t\r\n,:"), s.document[s.at]) >= 0 {
		s.at++
	}
	return s.document[s.at]
}

func (s *scanner) value(path []string) {
	switch s.next() {
	case '"':
		found := s.text()
		found.path = path
		found.role = roleOf(path, found.value)
		s.slots = append(s.slots, found)
	case '[':
		s.at++
		for s.next() != ']' {
			s.value(path)
		}
		s.at++
	case '{':
		s.at++
		for s.next() != '}' {
			s.member(path)
		}
		s.at++
	default:
		for s.at < len(s.document) && bytes.IndexByte([]byte(",]}"), s.document[s.at]) < 0 {
			s.at++
		}
	}
}

func (s *scanner) member(path []string) {
	key := s.text()
	keyRole, written := roleOfKeys(path)
	switch {
	case written:
		key.path = path
		key.role = keyRole
		s.slots = append(s.slots, key)
		s.value(append(slices.Clip(path), writtenKey))
	case isListChange(key.value):
		s.value(path)
	default:
		s.value(append(slices.Clip(path), key.value))
	}
}

func (s *scanner) text() slot {
	found := slot{start: s.at}
	for s.at++; s.document[s.at] != '"'; s.at++ {
		if s.document[s.at] == '\\' {
			s.at++
		}
	}
	s.at++
	found.end = s.at
	_ = json.Unmarshal(s.document[found.start:found.end], &found.value) // The document is valid.
	return found
}

// rewrite returns the document with each string replaced by what change makes of it.
func rewrite(document []byte, slots []slot, change func(i int, s slot) string) []byte {
	var out []byte
	copied := 0
	for i, s := range slots {
		value := change(i, s)
		if value == s.value {
			continue
		}
		quoted, _ := event.Marshal(value) // A string has a JSON form.
		out = append(out, document[copied:s.start]...)
		out = append(out, quoted...)
		copied = s.end
	}
	if out == nil {
		return document
	}
	return append(out, document[copied:]...)
}
