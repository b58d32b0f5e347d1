package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/journey"
)

func cardReject(e *env) *cobra.Command {
	var req cards.RejectRequest
	c := e.command("reject CARD", `Send back work that is in review or done

The card is planned again, and the reason leads its brief until the next handoff.`,
		`dipper card reject vega-3k7q --reason "Add a test for the burst"`)
	c.text(&req.Reason, "reason", "what is missing")
	from(c.target(&req.Target).writes(&req.Authored), &req)
	return run(c, &req, cards.Reject, (*printer).cardChanged)
}

func cardDefer(e *env) *cobra.Command {
	var req cards.DeferRequest
	c := e.command("defer CARD", `Keep a card and its children from being ready until a date

It wakes by itself. To wake it sooner, pass --until now, or start it by name.`,
		"dipper card defer vega-3k7q --until 2w", `dipper card defer vega-3k7q --until 2027-03-01 --reason "After the audit"`)
	c.text(&req.Until, "until", "a `DATE`, or a span such as 3d or 2w")
	c.text(&req.Reason, "reason", "why it can wait")
	from(c.target(&req.Target).writes(&req.Authored), &req)
	return run(c, &req, cards.Defer, (*printer).cardChanged)
}

func cardDiff(e *env) *cobra.Command {
	var req cards.CardRequest
	c := e.command("diff CARD", `Show the change that the work on a card made

It works in any checkout that has the commits, whichever branch is checked out.
What is not committed yet is shown too, if its worktree is on this machine.`, "dipper card diff vega-3k7q").args(&req.Card)
	return run(c, &req, cards.ShowDiff, (*printer).diff)
}

func (p *printer) diff(d cards.Diff) {
	p.line("%s %s", p.cyan(d.Card.Callsign), p.bold(d.Card.Title))
	if d.Work.Recorded() {
		p.line("The work is %s.", d.Work)
	}
	for _, c := range d.Commits {
		p.line("%s %s", p.dim(journey.Short(c.ID)), c.Subject)
	}
	if d.Uncommitted {
		p.line("%s", p.yellow("Some of it is not committed."))
	}
	for _, missing := range d.Missing {
		p.line("%s %s", p.red("Not shown:"), missing)
	}
	if d.Patch == "" && !d.Truncated {
		p.line("%s", p.dim("No change to the code is known for this card."))
		return
	}
	p.put("")
	p.patch(d.Patch)
	if d.Truncated {
		p.line("%s", p.yellow("(cut at 1 MiB or 200 new files: see the rest with `git show COMMIT`, or `git status` in its worktree)"))
	}
}

// patch prints a unified diff: in colour on a terminal, and else byte for byte.
func (p *printer) patch(patch string) {
	if !p.colour {
		p.exactly(patch)
		return
	}
	colours := map[byte]string{'+': "32", '-': "31", '@': "36", 'd': "1"}
	for line := range strings.Lines(patch) {
		p.put(span{text: text.Safe(strings.TrimSuffix(line, "\n")), sgr: colours[line[0]]}.String())
	}
}

func cardDescribe(e *env) *cobra.Command {
	var req cards.CardRequest
	c := e.command("describe CARD", `Print the text of a pull request: what, why, decisions and proof

It is Markdown, and holds nothing from the rest of the project.`,
		"dipper card describe vega-3k7q", "dipper card describe vega-3k7q | gh pr create --fill --body-file -").args(&req.Card)
	return run(c, &req, cards.Describe, func(p *printer, d cards.Description) {
		p.body("# " + text.Line(d.Title, 2000) + "\n\n" + d.Body)
	})
}
