package tui

import (
	"context"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// A workDiff is the change that the work on a card made, or why it cannot be shown.
type workDiff struct {
	cards.Diff
	err error
}

func (m *model) readDiff(ctx context.Context, id string) workDiff {
	diff, err := cards.ShowDiff(ctx, m.memory, cards.CardRequest{Card: id})
	return workDiff{diff, err}
}

// A patchLine is a line of a unified diff, with the style that says what it is.
type patchLine struct {
	text  string
	style paint.Style
}

// parsePatch styles the lines of a unified diff, and counts those that it adds and removes.
func parsePatch(patch string) (lines []patchLine, added, removed int) {
	inHunk := false
	for line := range strings.Lines(patch) {
		var style paint.Style
		switch {
		case strings.HasPrefix(line, "diff "):
			inHunk = false
			style.Bold = true
		case strings.HasPrefix(line, "@@"):
			inHunk = true
			style.Ink = paint.Cyan
		case !inHunk:
			style.Ink = paint.Muted
		case line[0] == '+':
			added++
			style.Ink = paint.Green
		case line[0] == '-':
			removed++
			style.Ink = paint.Red
		}
		lines = append(lines, patchLine{strings.TrimSuffix(line, "\n"), style})
	}
	return lines, added, removed
}

// size says in a few cells how much the diff shows, and whether that is all of the work.
func (d workDiff) size() paint.Line {
	_, added, removed := parsePatch(d.Patch)
	counts := paint.Green.Textf("+%s", formatCount(added)) + " " + paint.Red.Textf("−%s", formatCount(removed))
	switch {
	case d.err != nil:
		return paint.Red.Text("not here")
	case d.Truncated || len(d.Missing) > 0:
		return counts + paint.Yellow.Text(", in part")
	case d.Patch == "":
		return paint.Muted.Text("none")
	}
	return counts
}

// diff lays out a change, after everything that it leaves out.
func (p *page) diff(d workDiff) []paint.Line {
	if d.err != nil {
		return errorLines(d.err, p.width)
	}
	if d.Work.Recorded() {
		p.flow(paint.Muted.Textf("The work is %s.", d.Work))
	}
	for _, c := range d.Commits {
		p.verbatim(paint.Muted.Text(journey.Short(c.ID)+" "), paint.Plain, c.Subject)
	}
	if d.Uncommitted {
		p.flow(paint.Yellow.Text("Some of it is not committed."))
	}
	for _, missing := range d.Missing {
		p.warning(paint.Red, "Not shown: "+missing)
	}
	if d.Truncated {
		p.warning(paint.Yellow, "Cut at 1 MiB or 200 new files. See the rest with `git show COMMIT`, or `git status` in its worktree.")
	} else if d.Patch == "" {
		p.flow(paint.Muted.Text("No change to the code is known for this card."))
	}
	p.gap()
	lines, _, _ := parsePatch(d.Patch)
	for _, l := range lines {
		// A line goes on behind an arrow, so that its rest cannot pass for a line of its own.
		rows := l.style.Text(strings.TrimSuffix(l.text, "\r")).Break(p.width - 1)
		p.add(rows[0])
		p.add(paint.Prefix(paint.Muted.Text("↪"), rows[1:])...)
	}
	return p.lines
}

// showDiff shows the change of any card, finished or not.
func (m *model) showDiff(c cards.Card) {
	await(m, func(ctx context.Context) (workDiff, error) { return m.readDiff(ctx, c.ID), nil }, func(d workDiff) {
		m.open(&sheet{
			title: "Diff of " + c.Callsign + ": " + text.Line(c.Title, 200), width: 160,
			body: func(width int) []paint.Line { return m.page(width).diff(d) },
		})
	})
}
