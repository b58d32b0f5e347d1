// Package paint draws styled text on a grid of terminal cells.
//
// Text enters a Line only through a Style, which makes it safe, so nothing
// that is stored can steer the terminal. Styles name roles and not colours: a
// Palette gives them colours when a Canvas is rendered.
package paint

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/dipper/dipper/internal/base/text"
)

// An Ink is the role of a text's colour.
type Ink uint8

// The inks. The zero one is the terminal's own.
const (
	Plain Ink = iota
	Muted
	Ghost
	Faint
	Accent
	Green
	Yellow
	Red
	Violet
	Cyan
	inks
)

// A Fill is the role of a background.
type Fill uint8

// The fills. Text with none keeps the fill that it is drawn on.
const (
	NoFill Fill = iota
	Surface
	Selected
	Primary
)

// A Style is how text looks.
type Style struct {
	Ink                     Ink
	Fill                    Fill
	Bold, Italic, Underline bool
}

type span struct {
	text  string
	style Style
}

// A Line is styled text with no line break.
type Line []span

// Text returns s in this style, with its control characters spelled out.
func (st Style) Text(s string) Line {
	s = text.Safe(s)
	if strings.ContainsAny(s, "\n\t") {
		s = strings.ReplaceAll(strings.ReplaceAll(s, "\t", "    "), "\n", " ")
	}
	return Line{{s, st}}
}

// Text returns s in this ink.
func (i Ink) Text(s string) Line { return Style{Ink: i}.Text(s) }

// Textf is Text for a format.
func (i Ink) Textf(format string, args ...any) Line { return i.Text(fmt.Sprintf(format, args...)) }

// Bold returns s in this ink, in bold.
func (i Ink) Bold(s string) Line { return Style{Ink: i, Bold: true}.Text(s) }

// Space returns n blank cells.
func Space(n int) Line { return Line{{text: strings.Repeat(" ", max(n, 0))}} }

// Join puts lines end to end.
func Join(parts ...Line) Line { return slices.Concat(parts...) }

// Between joins those of parts that are not empty, with sep between them.
func Between(sep Line, parts ...Line) Line {
	var l Line
	for _, part := range parts {
		if part.Width() > 0 {
			if l != nil {
				l = append(l, sep...)
			}
			l = append(l, part...)
		}
	}
	return l
}

// Cluster returns the first character of s, as a reader would count them.
func Cluster(s string) string {
	if len(s) > 1 && s[0] != '\r' && s[0] < utf8.RuneSelf && s[1] < utf8.RuneSelf {
		return s[:1]
	}
	cluster, _ := ansi.FirstGraphemeCluster(s, ansi.WcWidth)
	return cluster
}

// glyphs yields each character of safe text, with the cells that it takes.
func glyphs(s string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for s != "" {
			glyph, width := Cluster(s), 1
			s = s[len(glyph):]
			if len(glyph) > 1 {
				width = ansi.StringWidthWc(glyph)
				// Terminals disagree on the width of a composed emoji, and agree on its first rune.
				if r, size := utf8.DecodeRuneInString(glyph); !unicode.IsLetter(r) && width != ansi.StringWidth(glyph) {
					glyph = glyph[:size]
					width = ansi.StringWidthWc(glyph)
				}
			}
			if width > 0 && !yield(glyph, width) {
				return
			}
		}
	}
}

// Width returns the cells that l takes.
func (l Line) Width() (total int) {
	for _, s := range l {
		for _, width := range glyphs(s.text) {
			total += width
		}
	}
	return total
}

// String returns the text of l.
func (l Line) String() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.text)
	}
	return b.String()
}

// On returns l on a fill.
func (l Line) On(fill Fill) Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].style.Fill = fill
	}
	return l
}

// Pad returns l, cut or filled to exactly width cells.
func (l Line) Pad(width int) Line {
	l = l.Clip(width)
	return Join(l, Space(width-l.Width()))
}

// Clip cuts l to at most width cells, and marks the cut.
func (l Line) Clip(width int) Line {
	if width <= 0 {
		return nil
	}
	var kept []cell
	used := 0
	for c := range l.cells() {
		if used+c.width > width {
			for used >= width {
				used = used - kept[len(kept)-1].width
				kept = kept[:len(kept)-1]
			}
			return lineOf(append(kept, cell{text.Ellipsis, 1, c.style}))
		}
		used, kept = used+c.width, append(kept, c)
	}
	return l
}

func (l Line) cells() iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for _, s := range l {
			for glyph, width := range glyphs(s.text) {
				if !yield(cell{glyph, width, s.style}) {
					return
				}
			}
		}
	}
}

func lineOf(cells []cell) Line {
	var l Line
	var b strings.Builder
	for i, c := range cells {
		b.WriteString(c.glyph)
		if i == len(cells)-1 || cells[i+1].style != c.style {
			l = append(l, span{b.String(), c.style})
			b.Reset()
		}
	}
	return l
}

// Wrap breaks l into lines of at most width cells: at a space or after a wide
// character where it can. There is always at least one.
func (l Line) Wrap(width int) []Line {
	var lines []Line
	var row []cell
	used, cut := 0, 0
	for c := range l.cells() {
		for used+c.width > width && len(row) > 0 && c.glyph != " " {
			if cut == 0 || c.width > 1 {
				cut = len(row)
			}
			lines = append(lines, lineOf(trimmed(row[:cut])))
			row = row[cut:]
			used, cut = 0, 0
			for _, carried := range row {
				used += carried.width
			}
		}
		used, row = used+c.width, append(row, c)
		if c.width > 1 || c.glyph == " " {
			cut = len(row)
		}
	}
	return append(lines, lineOf(trimmed(row)))
}

func trimmed(row []cell) []cell {
	for len(row) > 0 && row[len(row)-1].glyph == " " {
		row = row[:len(row)-1]
	}
	return row
}

// Wrap lays out s in this style, keeping its line breaks.
func (st Style) Wrap(s string, width int) []Line {
	var lines []Line
	for line := range strings.Lines(s) {
		lines = append(lines, st.Text(strings.TrimRight(line, "\r\n")).Wrap(width)...)
	}
	return lines
}

// Wrap lays out s in this ink, keeping its line breaks.
func (i Ink) Wrap(s string, width int) []Line { return Style{Ink: i}.Wrap(s, width) }

// Hang puts first before the first of lines, and as much space before the rest.
func Hang(first Line, lines []Line) []Line {
	hung := Prefix(Space(first.Width()), lines)
	if len(lines) == 0 {
		return []Line{first}
	}
	hung[0] = Join(first, lines[0])
	return hung
}

// Prefix puts the same text before each of lines.
func Prefix(prefix Line, lines []Line) []Line {
	out := make([]Line, len(lines))
	for i, l := range lines {
		out[i] = Join(prefix, l)
	}
	return out
}
