package tui

import (
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/internal/ui/tui/prose"
)

// A page is text that is being laid out at one width.
type page struct {
	lines []paint.Line
	width int
	now   time.Time
}

func (m *model) page(width int) *page { return &page{width: max(width, 12), now: m.memory.Now()} }

func (p *page) add(lines ...paint.Line) { p.lines = append(p.lines, lines...) }

// flow adds parts as one wrapped line, unless they are empty.
func (p *page) flow(parts ...paint.Line) {
	if l := paint.Join(parts...); l.Width() > 0 {
		p.add(l.Wrap(p.width)...)
	}
}

// gap leaves one empty line, except at the top.
func (p *page) gap() {
	if len(p.lines) > 0 && p.lines[len(p.lines)-1] != "" {
		p.add("")
	}
}

func (p *page) heading(title, aside string) {
	p.gap()
	p.flow(paint.Accent.Bold(title), paint.Muted.Text("  "+aside))
}

// prose adds Markdown under a heading, unless there is none.
func (p *page) prose(title, aside, source string) {
	if strings.TrimSpace(source) == "" {
		return
	}
	p.gap()
	if title != "" {
		p.heading(title, aside)
	}
	p.add(prose.Render(source, p.width)...)
}

// item adds Markdown that hangs from a mark.
func (p *page) item(mark paint.Line, source string) {
	p.add(paint.Hang(mark, prose.Render(source, p.width-mark.Width()))...)
}

// verbatim adds text that hangs from a mark, just as it is written.
func (p *page) verbatim(mark paint.Line, ink paint.Ink, s string) {
	p.add(paint.Hang(mark, ink.Wrap(s, p.width-mark.Width()))...)
}

func (p *page) bullets(title string, items []string) {
	if len(items) > 0 {
		p.heading(title, "")
	}
	for _, item := range items {
		p.item(paint.Muted.Text("• "), item)
	}
}

// fact adds a labelled value, unless it is empty.
func (p *page) fact(label, value string) {
	if value != "" {
		p.verbatim(paint.Muted.Text(label).Pad(min(10, p.width/2)), paint.Plain, value)
	}
}

// rest counts what a list of a card left out.
func (p *page) rest(left int) {
	if left > 0 {
		p.flow(paint.Muted.Textf("  and %s more: v lists all", formatCount(left)))
	}
}

// warning adds text that hangs from an exclamation mark.
func (p *page) warning(ink paint.Ink, s string) { p.verbatim(ink.Bold("! "), ink, s) }

func (p *page) byline(s event.Stamp) string { return text.Join(", ", s.Who(), text.Ago(s.Time, p.now)) }

// A side is one of the versions of a text that are set against each other.
type side struct {
	title, text string
}

// compare sets versions of a text side by side, or one under another where the
// page is narrow. Lines with which they all begin or end are folded away.
func (p *page) compare(sides ...side) {
	split := make([][]string, len(sides))
	shortest := 1 << 30
	for i, s := range sides {
		split[i] = strings.Split(strings.TrimRight(s.text, "\r\n"), "\n")
		shortest = min(shortest, len(split[i]))
	}
	shared := func(most int, line func(lines []string, n int) string) (n int) {
		for ; n < most; n++ {
			for _, lines := range split {
				if line(lines, n) != line(split[0], n) {
					return n
				}
			}
		}
		return n
	}
	const context = 2
	head := shared(shortest, func(lines []string, n int) string { return lines[n] })
	tail := shared(shortest-head, func(lines []string, n int) string { return lines[len(lines)-1-n] })

	across := p.width/len(sides) >= 30
	width := p.width
	if across {
		width /= len(sides)
	}
	var blocks [][]paint.Line
	for i, lines := range split {
		column := paint.Plain.Bold(sides[i].title).Wrap(width - 2)
		for n, line := range lines {
			switch after := n - (len(lines) - tail); {
			case n >= head && after < 0:
				column = append(column, paint.Prefix(paint.Yellow.Text("▎"), paint.Plain.Text(strings.TrimSuffix(line, "\r")).Wrap(width-3))...)
			case n >= head-context && after < context:
				column = append(column, paint.Prefix(paint.Space(1), paint.Muted.Text(strings.TrimSuffix(line, "\r")).Wrap(width-3))...)
			case n == 0 || after == context:
				column = append(column, paint.Muted.Text(" ⋮"))
			}
		}
		blocks = append(blocks, column)
	}
	if across {
		p.add(paint.Columns(width, blocks...)...)
		return
	}
	p.add(slices.Concat(blocks...)...)
}

// conflict shows each value that a field was given side by side.
func (p *page) conflict(c event.Conflict) {
	p.gap()
	p.flow(paint.Red.Bold("Conflict in " + c.Field))
	sides := make([]side, len(c.Values))
	for i, w := range c.Values {
		sides[i] = side{formatCount(i+1) + ". " + w.Who(), w.Value}
	}
	p.compare(sides...)
}
