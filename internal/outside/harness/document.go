package harness

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	byteOrderMark = "\ufeff"
	blanks        = " \t\r\n"
)

// A document is JSON, perhaps with comments, that keeps every byte it is not
// asked to change. Removing what was added gives back what was there.
type document struct {
	top                   hujson.Value
	mark, newline, indent string
}

func parseDocument(data []byte) (*document, error) {
	d := &document{newline: "\n", indent: "  "}
	source, marked := strings.CutPrefix(string(data), byteOrderMark)
	if marked {
		d.mark = byteOrderMark
	}
	if strings.Contains(source, "\r\n") {
		d.newline = "\r\n"
	}
	var err error
	d.top, err = hujson.Parse([]byte(source))
	if err != nil {
		return nil, err
	}
	if top, ok := d.top.Value.(*hujson.Object); ok && len(top.Members) > 0 {
		lead := string(top.Members[0].Name.BeforeExtra)
		if i := strings.LastIndexByte(lead, '\n'); i >= 0 && strings.Trim(lead[i:], blanks) == "" {
			d.indent = cmp.Or(lead[i+1:], d.indent)
		}
	}
	return d, nil
}

func (d *document) bytes() []byte { return append([]byte(d.mark), d.top.Pack()...) }

// A container is an object or an array, seen as one sort of thing. The elements
// of an array are members without names.
type container struct {
	at      *hujson.Value
	depth   int
	members []hujson.ObjectMember
	// closing is the comments and white space before the closing bracket.
	closing hujson.Extra
}

// open returns the container at v, if v is of this kind.
func open(v *hujson.Value, kind hujson.Kind, depth int) (*container, bool) {
	c := &container{at: v, depth: depth}
	switch value := v.Value.(type) {
	case *hujson.Object:
		c.members, c.closing = value.Members, value.AfterExtra
	case *hujson.Array:
		for _, element := range value.Elements {
			c.members = append(c.members, hujson.ObjectMember{Value: element})
		}
		c.closing = value.AfterExtra
	}
	return c, v.Value.Kind() == kind
}

// save puts the container's changes into its document.
func (c *container) save() {
	if c.at.Value.Kind() == '{' {
		c.at.Value = &hujson.Object{Members: c.members, AfterExtra: c.closing}
		return
	}
	array := &hujson.Array{AfterExtra: c.closing}
	for _, m := range c.members {
		array.Elements = append(array.Elements, m.Value)
	}
	c.at.Value = array
}

// find returns the index of a key, or -1. Of repeated keys the last counts, as it does for the clients.
func (c *container) find(key string) int {
	for i, m := range slices.Backward(c.members) {
		if name, ok := m.Name.Value.(hujson.Literal); ok && name.String() == key {
			return i
		}
	}
	return -1
}

// child opens the member at i.
func (c *container) child(i int, kind hujson.Kind) (*container, bool) {
	if i < 0 {
		return nil, false
	}
	return open(&c.members[i].Value, kind, c.depth+1)
}

// literal returns the string or number under a key, or nil.
func (c *container) literal(key string) hujson.Literal {
	var literal hujson.Literal
	if i := c.find(key); i >= 0 {
		literal, _ = c.members[i].Value.Value.(hujson.Literal)
	}
	return literal
}

// lead returns the comments and white space before a member.
func lead(m *hujson.ObjectMember) *hujson.Extra {
	if m.Name.Value != nil {
		return &m.Name.BeforeExtra
	}
	return &m.Value.BeforeExtra
}

// add appends JSON to c, on lines of its own, after any comment on the last
// member. key is empty in an array.
func (d *document) add(c *container, key, source string) {
	margin := d.newline + strings.Repeat(d.indent, c.depth)
	var indented bytes.Buffer
	_ = json.Indent(&indented, []byte(source), "", d.indent) // The source is ours.
	value, _ := hujson.Parse(bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte(margin+d.indent)))

	m := hujson.ObjectMember{Value: value}
	if key != "" {
		m.Name.Value, m.Value.BeforeExtra = hujson.String(key), hujson.Extra(" ")
	}
	comments := strings.TrimRight(string(c.closing), blanks)
	*lead(&m) = hujson.Extra(comments + margin + d.indent)
	c.closing = c.closing[len(comments):]
	if last := len(c.members) - 1; last < 0 {
		c.closing = hujson.Extra(margin)
	} else if c.members[last].Value.AfterExtra != nil {
		m.Value.AfterExtra = hujson.Extra{} // It keeps the trailing comma.
	}
	c.members = append(c.members, m)
	c.save()
}

// remove takes the member at i out of c, and keeps the comments around it.
func (d *document) remove(c *container, i int) {
	gone := c.members[i]
	c.members = slices.Delete(c.members, i, i+1)
	next := &c.closing
	if i < len(c.members) {
		next = lead(&c.members[i])
	}
	*next = d.before(*lead(&gone), d.before(gone.Value.AfterExtra, *next))
	if i == len(c.members) && i > 0 {
		// A last member has a trailing comma if its AfterExtra is not nil.
		if last := &c.members[i-1].Value; gone.Value.AfterExtra == nil {
			c.closing = slices.Concat(last.AfterExtra, c.closing)
			last.AfterExtra = nil
		} else if last.AfterExtra == nil {
			last.AfterExtra = hujson.Extra{}
		}
	}
	c.save()
}

// before puts the comments of extra, if it has any, in front of rest.
func (d *document) before(extra, rest hujson.Extra) hujson.Extra {
	comments := hujson.Extra(bytes.TrimRight(extra, blanks))
	if !comments.IsValid() && !bytes.HasPrefix(bytes.TrimLeft(rest, " \t\r"), []byte("\n")) {
		comments = slices.Concat(comments, hujson.Extra(d.newline)) // A line comment needs its end.
	}
	return slices.Concat(comments, rest)
}
