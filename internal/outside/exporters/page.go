package exporters

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// A page is Markdown in which no stored text can pass for a heading or for HTML.
type page struct {
	strings.Builder
}

func newPage(title string) *page {
	p := &page{}
	p.WriteString("# " + inline(title) + "\n")
	return p
}

// inline returns s on one line, with Markdown's marks escaped.
func inline(s string) string {
	var b strings.Builder
	for i, r := range text.Safe(strings.Join(strings.Fields(s), " ")) {
		if strings.ContainsRune("\\`*_[]<>&|~", r) || i == 0 && strings.ContainsRune("#-+=", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

func (p *page) heading(title string) { p.WriteString("\n## " + inline(title) + "\n") }

// paragraph adds Markdown of the export's own making.
func (p *page) paragraph(markdown string) { p.WriteString("\n" + markdown + "\n") }

// quote adds stored text as a quotation, or as a block of code if it may hold HTML.
func (p *page) quote(s string) {
	s = text.Safe(strings.TrimRight(s, "\r\n"))
	for _, after := range strings.Split(s, "<")[1:] {
		if after != "" && (unicode.IsLetter(rune(after[0])) || strings.ContainsAny(after[:1], "/!?")) {
			p.code(s)
			return
		}
	}
	p.paragraph("> " + strings.ReplaceAll(s, "\n", "\n> "))
}

func (p *page) code(s string) {
	longest, run := 2, 0
	for _, r := range s {
		run++
		if r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	p.paragraph(fence + "text\n" + text.Safe(strings.TrimRight(s, "\n")) + "\n" + fence)
}

// section adds stored text under a heading, unless it is empty.
func (p *page) section(title, s string) {
	if s != "" {
		p.heading(title)
		p.quote(s)
	}
}

// bullets adds lines of Markdown under a heading, unless there are none.
func (p *page) bullets(title string, lines []string) {
	if len(lines) == 0 {
		return
	}
	if title != "" {
		p.heading(title)
	}
	p.paragraph("- " + strings.Join(lines, "\n- "))
}

// list is bullets for stored text.
func (p *page) list(title string, items []string) { p.bullets(title, each(items, inline)) }

// entries adds what happened under a heading, unless nothing did.
func (p *page) entries(title string, entries []Entry) {
	if len(entries) > 0 && title != "" {
		p.heading(title)
	}
	for _, e := range entries {
		p.paragraph(fmt.Sprintf("**%s**, %s", inline(e.Kind), stamp(e.Stamp)))
		p.quote(e.Text)
	}
}

func stamp(s event.Stamp) string {
	return inline(s.Actor) + ", " + s.Time.UTC().Format(time.DateTime) + " UTC"
}

func each[T, R any](list []T, convert func(T) R) []R {
	out := make([]R, len(list))
	for i, v := range list {
		out[i] = convert(v)
	}
	return out
}
