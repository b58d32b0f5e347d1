package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/app"
	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/text"
)

func evidenceList(e *env) *cobra.Command {
	var req app.ListEvidenceRequest
	c := e.command("evidence [CARD]", `List proven and reported results, newest first, and whether each is still fresh

"dipper read evidence:ID" gives a result's output.`, "dipper evidence vega-3k7q").args(&req.Card).paging(&req.Paging)
	c.Flags().BoolVar(&req.ProjectWide, "project-wide", false, "only results that belong to no card")
	return run(c, &req, (*app.App).ListEvidence, func(p *printer, r app.EvidenceList) {
		table(p, r.Evidence, func(e app.Evidence) []span { return p.evidenceRow(e, req.Card == "") })
		p.more(len(r.Evidence), r.Paged, "There is no evidence yet.")
	})
}

func (p *printer) outcome(e app.Evidence) span {
	switch {
	case e.Passed:
		return p.green(e.Outcome)
	case e.Run == nil:
		return p.yellow(e.Outcome)
	}
	return p.red(e.Outcome)
}

func (p *printer) freshnessOf(r freshness.Result) span {
	switch r.State {
	case freshness.Fresh:
		return p.green(r.String())
	case freshness.Stale:
		return p.red(r.String())
	default:
		return p.yellow(r.String())
	}
}

func (p *printer) evidenceRow(e app.Evidence, withCard bool) []span {
	owner := ""
	if withCard {
		if owner = "project"; e.Card != "" {
			owner = cards.Callsign(e.Card)
		}
	}
	return []span{
		p.dim(fmt.Sprintf("%.8s", e.ID)), p.cyan(owner), p.outcome(e), plain(text.Line(e.Subject(), 200)),
		p.dim(p.ago(e.Time)), p.freshnessOf(e.Result),
	}
}

// proof says what stands behind a card, if it is finished.
func (p *printer) proof(c app.CardSummary) {
	switch label := p.dim("Proof:"); c.Proof {
	case cards.Proven:
		p.line("%s %s", label, p.green("proven by its checks"))
	case cards.Waived:
		p.line("%s %s", label, p.red("its checks were waived"))
	case cards.Unproven:
		p.line("%s %s", label, p.yellow("unproven"))
	}
}

func (p *printer) cardEvidence(c app.CardDetail) {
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
	table(p, c.Evidence, func(e app.Evidence) []span { return p.evidenceRow(e, false) })
	p.rest(c.EvidenceTotal-len(c.Evidence), "dipper evidence "+c.Callsign)
}
