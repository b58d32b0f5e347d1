package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/importers"
	"github.com/dipper/dipper/memory"
)

func importCommand(e *env) *cobra.Command {
	req := memory.ImportRequest{Stdin: e.stdin}
	c := e.command("import PATH", `Bring in Beads, Backlog.md, Task Master or Markdown, or restore a backup

PATH is a file, the tool's folder, a checkout that has one, or - for standard
input. It is only read. Import a newer export at any time: what changed at the
source is updated, and what you changed here is kept.

With --format markdown, each file becomes a Library document that recall finds.`,
		"dipper import . --dry-run", "bd export --all | dipper import -", "dipper import docs/decisions --format markdown", "dipper import memory.jsonl").args(&req.Path)
	choose(c, &req.Format, "format", "the `FORMAT`, if it is not to be recognised")
	c.text(&req.Namespace, "namespace", "a `NAME` that keeps this source's ids apart from another's")
	c.Flags().BoolVar(&req.DryRun, "dry-run", false, "report what would happen, and write nothing")
	c.Flags().BoolVar(&req.SkipBad, "skip-bad", false, "import the rest if some records cannot be parsed")
	c.ValidArgsFunction = nil // Complete to files.
	return run(c, &req, func(ctx context.Context, m *memory.Memory, req memory.ImportRequest) (memory.Imported, error) {
		if isTerminal(e.stderr) && os.Getenv("TERM") != "dumb" {
			bar := &progressBar{out: e.stderr}
			defer bar.erase()
			req.Progress, m.Warn = bar.draw, func(message string) {
				bar.erase()
				e.warn(message)
			}
		}
		return memory.Import(ctx, m, req)
	}, (*printer).imported)
}

// A progressBar is one line of a terminal that is drawn over and over.
type progressBar struct {
	out   io.Writer
	shown string
}

func (b *progressBar) draw(doing string, done float64) {
	const width = 24
	full := int(done * width)
	if line := fmt.Sprintf("%s%s %3.0f%% %s", strings.Repeat("█", full), strings.Repeat("░", width-full), 100*done, doing); line != b.shown {
		b.shown = line
		fmt.Fprint(b.out, "\r"+line+"\x1b[K")
	}
}

func (b *progressBar) erase() {
	if b.shown != "" {
		b.shown = ""
		fmt.Fprint(b.out, "\r\x1b[K")
	}
}

// fewOfEach is how many warnings of one kind, or skipped records, are printed.
const fewOfEach = 5

func (p *printer) imported(r memory.Imported) {
	counts := func(t importers.Tally) string {
		return fmt.Sprintf("%d created, %d updated, %d unchanged", t.Created, t.Updated, t.Unchanged)
	}
	unit := "task"
	switch r.Format {
	case importers.Dipper:
		unit = "event"
	case importers.Markdown:
		unit = "document"
	}
	p.line("Read %s from %s (%s): %s, %d skipped", text.Count(r.Read, unit), r.Source, r.Format, counts(r.Tally), len(r.Skipped))
	if r.Notes.Read > 0 {
		p.line("Also %s: %s", text.Count(r.Notes.Read, "project note"), counts(r.Notes))
	}
	if r.Documents.Read > 0 && r.Format != importers.Markdown {
		p.line("Also %s: %s", text.Count(r.Documents.Read, "document"), counts(r.Documents))
	}

	var titles []string
	groups := map[string][]string{}
	add := func(title, line string) {
		if groups[title] == nil {
			titles = append(titles, title)
		}
		groups[title] = append(groups[title], text.Line(line, 400))
	}
	for _, s := range r.Skipped {
		add("skipped", s.String())
	}
	for _, w := range r.Warnings {
		add(w.Kind, text.Join(": ", w.Place, w.ID, w.Message))
	}
	for _, title := range titles {
		lines := groups[title]
		p.items(fmt.Sprintf("%s (%d)", title, len(lines)), lines[:min(len(lines), fewOfEach)])
		p.rest(len(lines)-fewOfEach, "add --json for all")
	}

	switch {
	case r.DryRun:
		p.line("\n%s", p.yellow("This was a dry run; nothing was written."))
	case r.Linked:
		p.line("\nThis checkout is now linked to project %s. Its stored commands wait for `dipper trust`.", r.ProjectID)
	}
}
