// Package markdown lays out Markdown for a terminal.
//
// It links goldmark's parser alone: the package of extensions would cost every
// command a millisecond at start, so tables are recognised here.
package markdown

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/dipper/dipper/internal/paint"
)

// narrowest is the width below which nested blocks are indented no further.
const narrowest = 12

// Render returns source as lines of at most width cells. HTML is shown as the
// text that it is.
func Render(source string, width int) []paint.Line {
	d, root := parse(source)
	return d.blocks(root, max(width, 2), true)
}

// A document is the source that a tree's nodes point into.
type document []byte

func parse(source string) (document, ast.Node) {
	p := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
	d := document(strings.ReplaceAll(source, "\r\n", "\n"))
	return d, p.Parse(gtext.NewReader(d))
}

func (d document) blocks(parent ast.Node, width int, spaced bool) []paint.Line {
	var lines []paint.Line
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		block := d.block(n, width)
		if spaced && len(lines) > 0 && len(block) > 0 {
			lines = append(lines, nil)
		}
		lines = append(lines, block...)
	}
	return lines
}

func (d document) block(node ast.Node, width int) []paint.Line {
	switch n := node.(type) {
	case *ast.Heading:
		style := paint.Style{Bold: true}
		if n.Level <= 2 {
			style.Ink = paint.Accent
		}
		lines := d.flow(n, style, width)
		if n.Level == 1 {
			lines = append(lines, rule(width))
		}
		return lines
	case *ast.ThematicBreak:
		return []paint.Line{rule(width)}
	case *ast.Blockquote:
		if width < narrowest {
			return d.blocks(n, width, true)
		}
		return paint.Prefix(paint.Muted.Text("▎ "), d.blocks(n, width-2, true))
	case *ast.List:
		return d.list(n, width)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		lines := paint.Cyan.Wrap(d.raw(n), max(width-2, 2))
		for i, l := range lines {
			lines[i] = paint.Join(paint.Space(min(width-2, 1)), l).Pad(width).On(paint.Surface)
		}
		return lines
	case *ast.HTMLBlock:
		html := d.raw(n)
		if n.HasClosure() {
			html += string(n.ClosureLine.Value(d))
		}
		return paint.Muted.Wrap(html, width)
	case *ast.Paragraph, *ast.TextBlock:
		if rows := tableRows(d.raw(n)); rows != nil {
			return table(rows, width)
		}
		if n.HasChildren() {
			return d.flow(n, paint.Style{}, width)
		}
	}
	return nil
}

func rule(width int) paint.Line { return paint.Faint.Text(strings.Repeat("─", width)) }

func (d document) raw(n ast.Node) string { return string(n.Lines().Value(d)) }

func (d document) list(n *ast.List, width int) []paint.Line {
	var lines []paint.Line
	number := n.Start
	for item := n.FirstChild(); item != nil; item = item.NextSibling() {
		mark := paint.Muted.Text("• ")
		if n.IsOrdered() {
			mark = paint.Muted.Text(strconv.Itoa(number) + ". ")
			number++
		}
		if width-mark.Width() < narrowest {
			mark = nil
		}
		if !n.IsTight && lines != nil {
			lines = append(lines, nil)
		}
		lines = append(lines, paint.Hang(mark, d.blocks(item, width-mark.Width(), !n.IsTight))...)
	}
	return lines
}

// flow wraps the text of a block.
func (d document) flow(n ast.Node, style paint.Style, width int) []paint.Line {
	var lines []paint.Line
	for _, l := range d.inline([]paint.Line{nil}, n, style) {
		lines = append(lines, l.Wrap(width)...)
	}
	return lines
}

// inline adds the children of parent to the last of lines. A hard break starts another.
func (d document) inline(lines []paint.Line, parent ast.Node, style paint.Style) []paint.Line {
	add := func(l paint.Line) { lines[len(lines)-1] = append(lines[len(lines)-1], l...) }
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		inner := style
		switch n := node.(type) {
		case *ast.Text:
			value := n.Value(d)
			if !n.IsRaw() {
				value = util.UnescapePunctuations(util.ResolveEntityNames(util.ResolveNumericReferences(value)))
			}
			if add(style.Text(string(value))); n.HardLineBreak() {
				lines = append(lines, nil)
			} else if n.SoftLineBreak() {
				add(style.Text(" "))
			}
		case *ast.AutoLink:
			inner.Ink, inner.Underline = paint.Accent, true
			add(inner.Text(string(n.Label(d))))
		case *ast.RawHTML:
			add(paint.Muted.Text(string(n.Segments.Value(d))))
		case *ast.CodeSpan:
			inner.Ink = paint.Cyan
			lines = d.inline(lines, n, inner)
		case *ast.Emphasis:
			inner.Bold, inner.Italic = inner.Bold || n.Level > 1, inner.Italic || n.Level == 1
			lines = d.inline(lines, n, inner)
		case *ast.Link:
			inner.Underline = true
			lines = d.inline(lines, n, inner)
			add(paint.Muted.Textf(" (%s)", n.Destination))
		case *ast.Image:
			add(paint.Muted.Text("image: "))
			lines = d.inline(lines, n, inner)
			add(paint.Muted.Textf(" (%s)", n.Destination))
		}
	}
	return lines
}
