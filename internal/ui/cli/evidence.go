package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
)

func evidenceList(e *env) *cobra.Command {
	var req freshness.ListEvidenceRequest
	c := e.command("evidence [CARD]", `List proven and reported results, newest first, and whether each is still fresh

"dipper read evidence:ID" gives a result's output.`, "dipper evidence vega-3k7q").args(&req.Card).paging(&req.Paging)
	c.Flags().BoolVar(&req.ProjectWide, "project-wide", false, "only results that belong to no card")
	return run(c, &req, freshness.ListEvidence, func(p *printer, r freshness.EvidenceList) {
		table(p, r.Evidence, func(e freshness.Evidence) []span { return p.evidenceRow(e, req.Card == "") })
		p.more(len(r.Evidence), r.Paged, "There is no evidence yet.")
	})
}

func (p *printer) outcome(e freshness.Evidence) span {
	switch {
	case e.Passed:
		return p.green(e.Outcome)
	case e.Run == nil:
		return p.yellow(e.Outcome)
	}
	return p.red(e.Outcome)
}

func (p *printer) freshnessOf(r fingerprint.Result) span {
	switch r.State {
	case fingerprint.Fresh:
		return p.green(r.String())
	case fingerprint.Stale:
		return p.red(r.String())
	default:
		return p.yellow(r.String())
	}
}

func (p *printer) evidenceRow(e freshness.Evidence, withCard bool) []span {
	owner := ""
	if withCard {
		owner = "project"
		if e.Card != "" {
			owner = card.Callsign(e.Card)
		}
	}
	return []span{
		p.dim(fmt.Sprintf("%.8s", e.ID)), p.cyan(owner), p.outcome(e), plain(text.Line(e.Subject(), 200)),
		p.dim(p.ago(e.Time)), p.freshnessOf(e.Result),
	}
}

// proof says what stands behind a card, if it is finished.
func (p *printer) proof(c cards.CardSummary) {
	label := p.dim("Proof:")
	reused := ""
	if c.Reused {
		reused = " (an earlier pass was reused)"
	}
	switch {
	case len(c.Doubts) > 0:
		p.line("%s %s%s", label, p.yellow("proven by its checks, with "+text.Count(len(c.Doubts), "doubt")), reused)
	case c.Proof == card.Proven:
		p.line("%s %s%s", label, p.green("proven by its checks"), reused)
	case c.Proof == card.Waived:
		p.line("%s %s", label, p.red("its checks were waived"))
	case c.Proof == card.Unproven:
		p.line("%s %s", label, p.yellow("unproven"))
	}
	for _, d := range c.Doubts {
		p.line("%s %s", p.yellow("Doubt:"), d.Text)
	}
	if len(c.FailedFirst) > 0 {
		p.line("%s %s", p.dim("Seen to fail, then pass:"), strings.Join(c.FailedFirst, "; "))
	}
}

func (p *printer) cardEvidence(c cards.CardDetail) {
	if len(c.Waivers)+len(c.DroppedChecks) > 0 {
		p.heading("Checks set aside")
	}
	for _, w := range c.Waivers {
		p.line("- %s (%s)", w, p.ago(w.Time))
	}
	for _, d := range c.DroppedChecks {
		p.line("- %s", d)
	}
	if len(c.Evidence) > 0 {
		p.heading("Evidence")
	}
	table(p, c.Evidence, func(e freshness.Evidence) []span { return p.evidenceRow(e, false) })
	p.rest(c.EvidenceTotal-len(c.Evidence), "dipper evidence "+c.Callsign)
}
