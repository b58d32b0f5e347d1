package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Hollows remembers what was empty before Dipper put something into it, byte
// for byte, so that it can later be told from what Dipper had to make. Its keys
// are "file", "top" and the keys of objects and lists.
type Hollows map[string]string

// jsonSettings is a client's settings file, open for adding to its lists and
// for taking the additions out again.
type jsonSettings struct {
	*document
	hollows Hollows
}

func blank(data []byte) bool { return len(bytes.Trim(data, blanks+byteOrderMark)) == 0 }

// openJSON parses a file's content, which is nil if there is no file.
func openJSON(content []byte) (*jsonSettings, error) {
	source := content
	if blank(content) {
		source = []byte("{}\n")
	}
	d, err := parseDocument(source)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	top, ok := open(&d.top, '{', 0)
	if !ok {
		return nil, errors.New("it is no JSON object")
	}
	s := &jsonSettings{d, Hollows{}}
	switch {
	case content == nil:
	case blank(content):
		s.hollows["file"] = string(content)
	case len(top.members) == 0:
		s.hollows["top"] = string(top.closing)
	}
	return s, nil
}

// Skips reports whether the client starts without a settings file that Dipper can
// parse. Claude Code and Codex do if it has a comment or a trailing comma.
func (n Name) Skips(settings []byte) bool {
	strict := n == Claude || n == Codex
	return strict && !json.Valid(bytes.TrimPrefix(settings, []byte(byteOrderMark)))
}

// at returns the container of this kind that keys lead to, through objects.
func (s *jsonSettings) at(kind hujson.Kind, keys ...string) (*container, bool) {
	if len(keys) == 0 {
		return open(&s.top, kind, 0)
	}
	last := len(keys) - 1
	parent, ok := s.at('{', keys[:last]...)
	if !ok {
		return nil, false
	}
	return parent.child(parent.find(keys[last]), kind)
}

// makeList returns the list that keys lead to, adding what is missing on the way.
func (s *jsonSettings) makeList(keys ...string) (*container, error) {
	c, _ := s.at('{')
	for i, key := range keys {
		empty := "{}"
		if i == len(keys)-1 {
			empty = "[]"
		}
		existed := c.find(key) >= 0
		if !existed {
			s.add(c, key, empty)
		}
		child, ok := c.child(c.find(key), hujson.Kind(empty[0]))
		if !ok {
			return nil, fmt.Errorf("%q should be of the form %c…%c", key, empty[0], empty[1])
		}
		if existed && len(child.members) == 0 {
			s.hollows[key] = string(child.closing)
		}
		c = child
	}
	return c, nil
}

// prune takes away the list that keys lead to, and the objects around it, as
// far as they were made only to hold what is now gone.
func (s *jsonSettings) prune(keys ...string) {
	kind := hujson.Kind('[')
	for i, key := range slices.Backward(keys) {
		parent, _ := s.at('{', keys[:i]...)
		c, _ := parent.child(parent.find(key), kind)
		if !s.spent(c, key) {
			return
		}
		s.remove(parent, parent.find(key))
		kind = '{'
	}
}

// spent reports whether c should go. One that was there before, empty, gets its white space back.
func (s *jsonSettings) spent(c *container, key string) bool {
	if len(c.members) > 0 {
		return false
	}
	was, hollow := s.hollows[key]
	if hollow && strings.Trim(was, blanks) == strings.Trim(string(c.closing), blanks) {
		c.closing = hujson.Extra(was)
		c.save()
	}
	return !hollow && blank(c.closing)
}

// remains returns the content after a removal, or nil if the file should go.
func (s *jsonSettings) remains() []byte {
	top, _ := s.at('{')
	if !s.spent(top, "top") || !blank(s.top.BeforeExtra) || !blank(s.top.AfterExtra) {
		return s.bytes()
	}
	if was, existed := s.hollows["file"]; existed {
		return []byte(was)
	}
	return nil
}

func (c *container) indexOf(value string) int {
	return slices.IndexFunc(c.members, func(m hujson.ObjectMember) bool {
		literal, ok := m.Value.Value.(hujson.Literal)
		return ok && literal.Kind() == '"' && literal.String() == value
	})
}

// addToJSON returns content with a member in its list, unless it is there already.
func addToJSON(content []byte, member Member) ([]byte, Addition, error) {
	s, err := openJSON(content)
	if err != nil {
		return nil, Addition{}, err
	}
	list, err := s.makeList(member.Keys...)
	if err != nil {
		return nil, Addition{}, err
	}
	if list.indexOf(member.Value) >= 0 {
		return content, Addition{}, nil
	}
	quoted, _ := json.Marshal(member.Value) // A string always has a JSON form.
	s.add(list, "", string(quoted))
	return s.bytes(), Addition{Members: []Member{member}, Hollows: s.hollows}, nil
}

// removeFromJSON undoes addToJSON.
func removeFromJSON(content []byte, member Member, hollows Hollows) ([]byte, error) {
	s, err := openJSON(content)
	if err != nil {
		return nil, err
	}
	list, ok := s.at('[', member.Keys...)
	if !ok || list.indexOf(member.Value) < 0 {
		return content, nil
	}
	s.hollows = hollows
	s.remove(list, list.indexOf(member.Value))
	s.prune(member.Keys...)
	return s.remains(), nil
}
