// Package pullrequest words one card's work as the text of a pull request. That
// text leaves the private memory, so it draws on nothing but the card itself.
package pullrequest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
)

// Work is what a description draws on. Each list is the card's own, oldest first.
type Work struct {
	Card      card.Card
	Handoffs  []session.Progress
	Decisions []note.Note
	// Results holds the latest result of each command.
	Results []Result
}

// A Result is a piece of evidence, and whether the code is still as it was then.
type Result struct {
	card.Evidence
	Fresh bool
}

// Body returns the description in Markdown: what, why, decisions and proof. A
// part with nothing to say is left out, except the proof.
func (w Work) Body() string {
	content := w.Card.Content()
	var decisions []string
	for _, n := range w.Decisions {
		decisions = append(decisions, n.Text)
	}
	acceptance := ""
	if len(content.Acceptance) > 0 {
		acceptance = "It is done when:\n\n" + bullets(content.Acceptance)
	}
	return text.Join("\n\n",
		part("What", append(lists.Map(w.summaries(), contained), w.earlierSteps(), acceptance)...),
		part("Why", contained(content.Purpose), contained(content.WhyNow)),
		part("Decisions", bullets(decisions)),
		part("Proof", bullets(w.proof())),
	) + "\n"
}

// summaries returns what each handoff that finished the card said, since a
// second round tells only of what it mended. With none, the last handoff speaks.
func (w Work) summaries() []string {
	var said []string
	for i, h := range w.Handoffs {
		last := i == len(w.Handoffs)-1
		if (last || card.Status(h.Status).Finishes()) && !slices.Contains(said, h.Summary) {
			said = append(said, h.Summary)
		}
	}
	return said
}

// earlierSteps lists what the partial handoffs before the last said, since the
// handoff that finishes long work often tells only of its last step.
func (w Work) earlierSteps() string {
	told := w.summaries()
	var steps []string
	for _, h := range w.Handoffs {
		if h.Status == session.Partial && !slices.Contains(told, h.Summary) {
			steps = append(steps, h.Summary)
			told = append(told, h.Summary)
		}
	}
	if len(steps) == 0 {
		return ""
	}
	return "Earlier steps:\n\n" + bullets(steps)
}

func (w Work) proof() []string {
	var lines []string
	c := w.Card
	checks := c.Checks.Values()
	for _, check := range checks {
		ran := slices.IndexFunc(w.Results, func(r Result) bool { return r.Run != nil && r.Command == check })
		switch {
		case c.Backing() == card.Proven && c.LastStatus.Proof.Passes[check] != "":
			lines = append(lines, code(check)+" passed when the work was finished")
		case ran >= 0:
			lines = append(lines, w.Results[ran].line())
		default:
			lines = append(lines, code(check)+" was not run")
		}
	}
	for _, r := range w.Results {
		if r.Run == nil || !slices.Contains(checks, r.Command) {
			lines = append(lines, r.line())
		}
	}
	if c.Backing() == card.Waived {
		lines = append(lines, "The checks were waived: "+c.LastStatus.Proof.Waiver)
	}
	for _, d := range c.DroppedChecks {
		lines = append(lines, "The "+d.String())
	}
	for _, d := range c.Worth().Doubts {
		lines = append(lines, "Doubt: "+d.Text)
	}
	if len(lines) == 0 {
		lines = append(lines, "No check was run.")
	}
	if !c.Status().Finishes() {
		lines = append(lines, "The work is not finished.")
	}
	return lines
}

func (r Result) line() string {
	if r.Run == nil {
		command := code(r.Command)
		if r.ExitCode != nil {
			command += fmt.Sprintf(" (exit %d)", *r.ExitCode)
		}
		return "Reported, and not verified: " + text.Join(": ", strings.TrimSpace(command), r.Summary)
	}
	switch {
	case !r.Passed():
		return code(r.Command) + " did not pass: " + r.Outcome()
	case !r.Fresh:
		return code(r.Command) + " passed, on code that may have changed since"
	}
	return code(r.Command) + " passed"
}

func part(title string, paragraphs ...string) string {
	body := strings.TrimSpace(text.Join("\n\n", paragraphs...))
	if body == "" {
		return ""
	}
	return "## " + title + "\n\n" + body
}

// contained returns a stored text as it is, or as a quotation if it could start a
// section of its own, or a block that swallows the sections below.
func contained(stored string) string {
	stored = text.Safe(strings.TrimSpace(stored))
	for line := range strings.Lines(stored) {
		line = strings.TrimSpace(line)
		underlines := line != "" && strings.Trim(line, "=-") == ""
		opens := slices.ContainsFunc([]string{"#", "```", "~~~", "<"}, func(mark string) bool { return strings.HasPrefix(line, mark) })
		if underlines || opens {
			return "> " + strings.ReplaceAll(stored, "\n", "\n> ")
		}
	}
	return stored
}

// bullets quotes the further lines of each item, so that none can pass for another item.
func bullets(items []string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		first, rest, _ := strings.Cut(text.Safe(strings.TrimSpace(item)), "\n")
		lines[i] = "- " + contained(first)
		if rest != "" {
			lines[i] += "\n  > " + strings.ReplaceAll(rest, "\n", "\n  > ")
		}
	}
	return strings.Join(lines, "\n")
}

// code returns a command as a code span that no backtick in it can end.
func code(command string) string {
	command = text.Line(command, 500)
	if command == "" {
		return ""
	}
	if !strings.Contains(command, "`") {
		return "`" + command + "`"
	}
	fence := "``"
	for strings.Contains(command, fence) {
		fence += "`"
	}
	return fence + " " + command + " " + fence
}
