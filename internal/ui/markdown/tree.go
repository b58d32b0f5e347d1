package markdown

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// An Element is a part of a web page: text if it has no tag. No part of a source
// can choose a tag or an attribute, so a page can build these with no HTML parser.
type Element struct {
	Tag  string `json:"tag,omitempty"`
	Text string `json:"text,omitempty"`
	// Href is an absolute http, https or mailto address.
	Href string `json:"href,omitempty"`
	// Start is the first number of an ordered list.
	Start    int       `json:"start,omitempty"`
	Children []Element `json:"children,omitempty"`
}

// deepest is the nesting below which only text is kept.
const deepest = 40

// Elements renders source for a web page. HTML is shown as the text that it is,
// and an image becomes a link, so that showing the result loads nothing.
func Elements(source string) []Element {
	d, root := Parse(source)
	return d.elements(root, 0)
}

func (d Document) elements(parent ast.Node, depth int) []Element {
	list := []Element{}
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if e := d.element(n, depth+1); e.Tag == "" && e.Text == "" || depth > deepest {
			list = append(append(list, Element{Text: e.Text}), e.Children...)
		} else {
			list = append(list, e)
		}
	}
	return slices.DeleteFunc(list, func(e Element) bool { return e.Tag == "" && e.Text == "" })
}

func (d Document) element(node ast.Node, depth int) Element {
	around := func(tag string) Element { return Element{Tag: tag, Children: d.elements(node, depth)} }
	switch n := node.(type) {
	case *ast.Heading:
		return around("h" + strconv.Itoa(n.Level))
	case *ast.Paragraph:
		if rows := d.TableRows(n); rows != nil {
			return tableElement(rows)
		}
		if inTightList(n) {
			return around("")
		}
		return around("p")
	case *ast.Blockquote:
		return around("blockquote")
	case *ast.List:
		if !n.IsOrdered() {
			return around("ul")
		}
		return Element{Tag: "ol", Start: n.Start, Children: d.elements(n, depth)}
	case *ast.ListItem:
		return around("li")
	case *ast.ThematicBreak:
		return Element{Tag: "hr"}
	case *ast.CodeBlock:
		return Element{Tag: "pre", Text: n.Value.Str(d)}
	case *ast.HTMLBlock:
		return Element{Tag: "pre", Text: n.Value.Str(d)}
	case *ast.RawHTML:
		return Element{Text: n.Value.Str(d)}
	case *ast.CodeSpan:
		return Element{Tag: "code", Text: n.Value.Value(d)}
	case *ast.Emphasis:
		return around("em")
	case *ast.Strong:
		return around("strong")
	case *ast.Link:
		return linkElement(n.Destination.Value(d), d.elements(n, depth))
	case *ast.Image:
		return linkElement(n.Destination.Value(d), slices.Concat([]Element{{Text: "[image: "}}, d.elements(n, depth), []Element{{Text: "]"}}))
	case *ast.AutoLink:
		return linkElement(n.Destination.Value(d), []Element{{Text: n.Label.Value(d)}})
	case *ast.Text:
		return d.textElement(n)
	}
	return around("")
}

func inTightList(n *ast.Paragraph) bool {
	list, ok := n.Parent().Parent().(*ast.List)
	return ok && list.IsTight
}

func (d Document) textElement(n *ast.Text) Element {
	e := Element{Text: n.Value.Value(d)}
	if n.HardLineBreak() {
		return Element{Children: []Element{e, {Tag: "br"}}}
	}
	if n.SoftLineBreak() {
		e.Text += "\n"
	}
	return e
}

// linkElement returns a link, or its label alone if the address is not safe to follow.
func linkElement(address string, label []Element) Element {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "mailto" && (u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return Element{Children: label}
	}
	return Element{Tag: "a", Href: u.String(), Children: label}
}

func tableElement(rows [][]string) Element {
	table, tag := Element{Tag: "table"}, "th"
	for _, row := range rows {
		tr := Element{Tag: "tr"}
		for _, source := range row {
			cell := Element{Tag: tag, Text: source}
			if d, root := Parse(source); root.HasChildren() && root.FirstChild().Kind() == ast.KindParagraph {
				cell = Element{Tag: tag, Children: d.elements(root.FirstChild(), 0)}
			}
			tr.Children = append(tr.Children, cell)
		}
		table.Children = append(table.Children, tr)
		tag = "td"
	}
	return table
}
