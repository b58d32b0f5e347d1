package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/memory"
)

// A printer writes for a reader. All that it is given is made safe to show,
// except what it has styled itself.
type printer struct {
	out      *bufio.Writer
	terminal bool
	colour   bool
	now      time.Time
	// begun is true once there is something for a heading to stand apart from.
	begun bool
}

func (e *env) printer(f *os.File) *printer {
	terminal := isTerminal(f)
	colour := terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return &printer{out: bufio.NewWriter(f), terminal: terminal, colour: colour, now: time.Now()}
}

func (p *printer) flush() error { return p.out.Flush() }

// A span is safe text, perhaps in colour.
type span struct {
	text, sgr string
}

func (s span) String() string {
	if s.sgr == "" || s.text == "" {
		return s.text
	}
	return "\x1b[" + s.sgr + "m" + s.text + "\x1b[0m"
}

// plain returns s on one line.
func plain(s string) span { return span{text: text.Line(s, 2000)} }

func (p *printer) style(sgr, s string) span {
	styled := plain(s)
	if p.colour {
		styled.sgr = sgr
	}
	return styled
}

func (p *printer) bold(s string) span   { return p.style("1", s) }
func (p *printer) dim(s string) span    { return p.style("2", s) }
func (p *printer) red(s string) span    { return p.style("31", s) }
func (p *printer) green(s string) span  { return p.style("32", s) }
func (p *printer) yellow(s string) span { return p.style("33", s) }
func (p *printer) cyan(s string) span   { return p.style("36", s) }

// line prints a line. Text with line breaks in it hangs below its first line.
func (p *printer) line(format string, args ...any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		_, styled := arg.(span)
		_, prints := arg.(fmt.Stringer)
		safe[i] = arg
		if !styled && (prints || reflect.ValueOf(arg).Kind() == reflect.String) {
			safe[i] = text.Hang(fmt.Sprint(arg))
		}
	}
	p.put(fmt.Sprintf(format, safe...))
}

// put prints a line that is safe already.
func (p *printer) put(s string) {
	fmt.Fprintln(p.out, s)
	p.begun = true
}

// body prints a whole text, such as a document, ending in a line break.
func (p *printer) body(s string) {
	if s != "" {
		p.put(strings.TrimSuffix(text.Safe(s), "\n"))
	}
}

// heading opens a part of the output.
func (p *printer) heading(title string) {
	if p.begun {
		p.put("")
	}
	p.line("%s", p.bold(title))
}

// field prints a labelled value, unless it is empty.
func (p *printer) field(label, value string) {
	if value != "" {
		p.line("%s %s", p.dim(label+":"), value)
	}
}

// items prints a list under a heading, unless it is empty.
func (p *printer) items(title string, items []string) {
	if len(items) > 0 {
		p.heading(title)
	}
	for _, item := range items {
		p.line("- %s", item)
	}
}

// table prints a row for each of list. Columns are aligned on a terminal only:
// to an agent, padding is just more to read.
func table[T any](p *printer, list []T, row func(T) []span) {
	p.columns(lists.Map(list, row))
}

// columns prints rows of cells, lined up if the reader is at a terminal.
func (p *printer) columns(rows [][]span) {
	widths := map[int]int{}
	for _, cells := range rows {
		for j, cell := range cells {
			if p.terminal {
				widths[j] = max(widths[j], utf8.RuneCountInString(cell.text))
			}
		}
	}
	for _, cells := range rows {
		var b strings.Builder
		for j, cell := range cells {
			if cell.text != "" || widths[j] > 0 {
				b.WriteString(cell.String() + strings.Repeat(" ", 2+max(0, widths[j]-utf8.RuneCountInString(cell.text))))
			}
		}
		p.put(strings.TrimRight(b.String(), " "))
	}
}

// more ends a list: it says what was left out, or that there is nothing.
func (p *printer) more(shown int, of memory.Paged, none string) {
	switch end := of.Offset + shown; {
	case of.Total == 0:
		p.line("%s", p.dim(none))
	case end < of.Total:
		p.line("%s", p.dim(fmt.Sprintf("(%d more of %d: pass --offset %d, or --limit 0 for all)", of.Total-end, of.Total, end)))
	case shown == 0:
		p.line("%s", p.dim(fmt.Sprintf("(there are only %d)", of.Total)))
	}
}

func (p *printer) ago(t time.Time) string { return text.Ago(t, p.now) }

func (p *printer) when(t time.Time) span { return p.dim(t.Local().Format("2006-01-02 15:04")) }

// writeJSON prints v as one JSON object, indented on a terminal.
func writeJSON(f *os.File, v any) error {
	out, err := encodeJSON(v, isTerminal(f))
	if err == nil {
		_, err = io.WriteString(f, out)
	}
	return err
}

// encodeJSON returns v as JSON that is safe to show, with a final line break.
func encodeJSON(v any, indent bool) (string, error) {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if indent {
		enc.SetIndent("", "  ")
	}
	if err := enc.Encode(v); err != nil {
		return "", fmt.Errorf("encode the result: %w", err)
	}
	// The encoder lets through DEL, the C1 controls and bidirectional overrides.
	out := b.String()
	if strings.ContainsFunc(out, text.Dangerous) {
		var safe strings.Builder
		for _, r := range out {
			if text.Dangerous(r) {
				fmt.Fprintf(&safe, `\u%04x`, r)
			} else {
				safe.WriteRune(r)
			}
		}
		out = safe.String()
	}
	return out, nil
}

// exactly prints s byte for byte, unless that is to a terminal.
func (p *printer) exactly(s string) {
	if p.terminal {
		p.body(s)
		return
	}
	_, _ = p.out.WriteString(s) // The flush reports a failure.
}

// rest says where to find what a list left out, if it left out anything.
func (p *printer) rest(left int, command string) {
	if left > 0 {
		p.line("%s", p.dim(fmt.Sprintf("(%d more: %s)", left, command)))
	}
}
