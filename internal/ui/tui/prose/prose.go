// Package prose lays out Markdown for a terminal.
package prose

import (
	"strconv"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/dipper/dipper/internal/ui/markdown"
	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// narrowest is the width below which nested blocks are indented no further.
const narrowest = 12

// Render returns source as lines of at most width cells. HTML is shown as the
// text that it is.
func Render(source string, width int) []paint.Line {
	d, root := markdown.Parse(source)
	return blocks(d, root, max(width, 2), true)
}

func blocks(d markdown.Document, parent ast.Node, width int, spaced bool) []paint.Line {
	var lines []paint.Line
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		block := block(d, n, width)
		if spaced && len(lines) > 0 && len(block) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	return lines
}

func block(d markdown.Document, node ast.Node, width int) []paint.Line {
	switch n := node.(type) {
	case *ast.Heading:
		style := paint.Style{Bold: true}
		if n.Level <= 2 {
			style.Ink = paint.Accent
		}
		lines := flow(d, n, style, width)
		if n.Level == 1 {
			lines = append(lines, paint.Rule(width))
		}
		return lines
	case *ast.ThematicBreak:
		return []paint.Line{paint.Rule(width)}
	case *ast.Blockquote:
		if width < narrowest {
			return blocks(d, n, width, true)
		}
		return paint.Prefix(paint.Muted.Text("▎ "), blocks(d, n, width-2, true))
	case *ast.List:
		return list(d, n, width)
	case *ast.CodeBlock:
		lines := paint.Cyan.Wrap(n.Value.Str(d), max(width-2, 2))
		for i, l := range lines {
			lines[i] = paint.Join(paint.Space(min(width-2, 1)), l).Pad(width).On(paint.Surface)
		}
		return lines
	case *ast.HTMLBlock:
		return paint.Muted.Wrap(n.Value.Str(d), width)
	case *ast.Paragraph:
		if rows := d.TableRows(n); rows != nil {
			return tableLines(rows, width)
		}
		if n.HasChildren() {
			return flow(d, n, paint.Style{}, width)
		}
	}
	return nil
}

func list(d markdown.Document, n *ast.List, width int) []paint.Line {
	var lines []paint.Line
	number := n.Start
	for item := n.FirstChild(); item != nil; item = item.NextSibling() {
		mark := paint.Muted.Text("• ")
		if n.IsOrdered() {
			mark = paint.Muted.Text(strconv.Itoa(number) + ". ")
			number++
		}
		if width-mark.Width() < narrowest {
			mark = ""
		}
		if !n.IsTight && lines != nil {
			lines = append(lines, "")
		}
		lines = append(lines, paint.Hang(mark, blocks(d, item, width-mark.Width(), !n.IsTight))...)
	}
	return lines
}

// flow wraps the text of a block.
func flow(d markdown.Document, n ast.Node, style paint.Style, width int) []paint.Line {
	var lines []paint.Line
	for _, l := range inline(d, []paint.Line{""}, n, style) {
		lines = append(lines, l.Wrap(width)...)
	}
	return lines
}

// inline adds the children of parent to the last of lines. A hard break starts another.
func inline(d markdown.Document, lines []paint.Line, parent ast.Node, style paint.Style) []paint.Line {
	add := func(l paint.Line) { lines[len(lines)-1] += l }
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		inner := style
		switch n := node.(type) {
		case *ast.Text:
			add(style.Text(n.Value.Value(d)))
			if n.HardLineBreak() {
				lines = append(lines, "")
			} else if n.SoftLineBreak() {
				add(style.Text(" "))
			}
		case *ast.AutoLink:
			inner.Ink = paint.Accent
			inner.Underline = true
			add(inner.Text(n.Label.Value(d)))
		case *ast.RawHTML:
			add(paint.Muted.Text(n.Value.Str(d)))
		case *ast.CodeSpan:
			inner.Ink = paint.Cyan
			add(inner.Text(n.Value.Value(d)))
		case *ast.Emphasis:
			inner.Italic = true
			lines = inline(d, lines, n, inner)
		case *ast.Strong:
			inner.Bold = true
			lines = inline(d, lines, n, inner)
		case *ast.Link:
			inner.Underline = true
			lines = inline(d, lines, n, inner)
			add(paint.Muted.Textf(" (%s)", n.Destination.Value(d)))
		case *ast.Image:
			add(paint.Muted.Text("image: "))
			lines = inline(d, lines, n, inner)
			add(paint.Muted.Textf(" (%s)", n.Destination.Value(d)))
		}
	}
	return lines
}
