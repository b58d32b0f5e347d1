// Package paint puts text that Lip Gloss has styled at places on the screen.
//
// Text enters a Line only through a Style, which makes it safe, so nothing
// that is stored can steer the terminal. Styles name roles and not colours: a
// Palette gives them colours when a Canvas is rendered.
package paint

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/dipper/dipper/internal/base/text"
)

// A Style is how text looks.
type Style struct {
	Ink                     Ink
	Bold, Italic, Underline bool
}

// Lipgloss returns the style as Bubbles take it.
func (st Style) Lipgloss() lipgloss.Style {
	style := lipgloss.NewStyle().Bold(st.Bold).Italic(st.Italic).Underline(st.Underline)
	if st.Ink == Plain {
		return style
	}
	return style.Foreground(ansi.BasicColor(st.Ink))
}

// A Line is styled text with no line break.
type Line string

// Text returns s in this style, with its control characters spelled out.
func (st Style) Text(s string) Line {
	if s == "" {
		return ""
	}
	return Line(st.Lipgloss().Inline(true).Render(simplifyEmoji(text.Safe(s))))
}

// simplifyEmoji replaces each composed emoji with its first character. Terminals
// disagree on the width of the whole, and agree on that of the first.
func simplifyEmoji(s string) string {
	if len(s) == utf8.RuneCountInString(s) {
		return s
	}
	var b strings.Builder
	for s != "" {
		cluster, width := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
		s = s[len(cluster):]
		first, size := utf8.DecodeRuneInString(cluster)
		if !unicode.IsLetter(first) && width != ansi.StringWidthWc(cluster) {
			cluster = cluster[:size]
		}
		b.WriteString(cluster)
	}
	return b.String()
}

// Text returns s in this ink.
func (i Ink) Text(s string) Line { return Style{Ink: i}.Text(s) }

// Textf is Text for a format.
func (i Ink) Textf(format string, args ...any) Line { return i.Text(fmt.Sprintf(format, args...)) }

// Bold returns s in this ink, in bold.
func (i Ink) Bold(s string) Line { return Style{Ink: i, Bold: true}.Text(s) }

// Space returns n blank cells.
func Space(n int) Line { return Line(strings.Repeat(" ", max(n, 0))) }

// Rule returns a faint horizontal line.
func Rule(width int) Line { return Faint.Text(strings.Repeat("─", max(width, 0))) }

// Between joins those of parts that are not empty, with sep between them.
func Between(sep Line, parts ...Line) Line {
	kept := slices.DeleteFunc(Strings(parts), func(part string) bool { return part == "" })
	return Line(strings.Join(kept, string(sep)))
}

// Strings returns lines as Lip Gloss and Bubbles take them.
func Strings(lines []Line) []string {
	out := make([]string, len(lines))
	for i, l := range lines {
		out[i] = string(l)
	}
	return out
}

// Split returns the lines of what Lip Gloss or a Bubble has rendered from safe text.
func Split(rendered string) []Line {
	var lines []Line
	for l := range strings.SplitSeq(rendered, "\n") {
		lines = append(lines, Line(l))
	}
	return lines
}

// Width returns the cells that l takes.
func (l Line) Width() int { return ansi.StringWidthWc(string(l)) }

// Unstyled returns the text of l.
func (l Line) Unstyled() string { return ansi.Strip(string(l)) }

// On returns l on a fill.
func (l Line) On(fill Fill) Line {
	background := ansi.Style{}.BackgroundColor(ansi.BasicColor(fill)).String()
	// Each styled part of l ends with a reset, which also ends the fill.
	return Line(background + strings.ReplaceAll(string(l), ansi.ResetStyle, ansi.ResetStyle+background) + ansi.ResetStyle)
}

// Pad returns l, cut or filled to exactly width cells.
func (l Line) Pad(width int) Line {
	l = l.Clip(width)
	return l + Space(width-l.Width())
}

// Clip cuts l to at most width cells, and marks the cut.
func (l Line) Clip(width int) Line {
	return Line(ansi.TruncateWc(string(l), max(width, 0), text.Ellipsis))
}

// Wrap breaks l into lines of at most width cells, between words where it can.
// There is always at least one.
func (l Line) Wrap(width int) []Line {
	if l.Width() <= width {
		return []Line{l}
	}
	// This pass may leave a hyphen past the edge, which Break then brings in.
	return Line(ansi.WrapWc(string(l), max(width, 2), "")).Break(width)
}

// Break is Wrap for code: it fills every line, and keeps every space.
func (l Line) Break(width int) []Line {
	broken := ansi.HardwrapWc(string(l), max(width, 2), true)
	if !strings.Contains(broken, "\n") {
		return []Line{l}
	}
	var styled strings.Builder
	// The writer carries a style over a line break. It cannot fail on a Builder.
	w := lipgloss.NewWrapWriter(&styled)
	_, _ = w.Write([]byte(broken))
	_ = w.Close()
	return Split(styled.String())
}

// Wrap lays out s in this ink, keeping its line breaks.
func (i Ink) Wrap(s string, width int) []Line {
	var lines []Line
	for line := range strings.Lines(s) {
		lines = append(lines, i.Text(strings.TrimRight(line, "\r\n")).Wrap(width)...)
	}
	return lines
}

// Hang puts first before the first of lines, and as much space before the rest.
func Hang(first Line, lines []Line) []Line {
	if len(lines) == 0 {
		return []Line{first}
	}
	hung := Prefix(Space(first.Width()), lines)
	hung[0] = first + lines[0]
	return hung
}

// Prefix puts the same text before each of lines.
func Prefix(prefix Line, lines []Line) []Line {
	out := make([]Line, len(lines))
	for i, l := range lines {
		out[i] = prefix + l
	}
	return out
}

// Columns sets blocks of lines side by side, each in a column of a width.
func Columns(width int, blocks ...[]Line) []Line {
	columns := make([]string, len(blocks))
	for i, block := range blocks {
		columns[i] = lipgloss.PlaceHorizontal(width, lipgloss.Left, strings.Join(Strings(block), "\n"))
	}
	return Split(lipgloss.JoinHorizontal(lipgloss.Top, columns...))
}

// Join puts lines end to end.
func Join(parts ...Line) Line { return Between("", parts...) }
