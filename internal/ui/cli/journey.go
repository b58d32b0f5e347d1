package cli

import (
	"github.com/spf13/cobra"

	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/session"
)

func recordCommit(e *env) *cobra.Command {
	var req freshness.RecordRequest
	c := e.command("record SHA", `Give a commit its meaning

The record keeps hashes of the change and no source, so it can be followed through
an amend, a rebase, a cherry-pick or a squash. Recording a commit again changes
only what is given. A handoff records its commits by itself.`,
		`dipper record HEAD --card vega-3k7q --why "A ticker per key leaked goroutines"`,
		"dipper record 4f2a9c1e --replaces 9b03d7aa").args(&req.Commit).writes(&req.Authored)
	c.text(&req.Card, "card", "the `CARD` that it was made for")
	c.text(&req.Summary, "summary", "what it does, if its subject does not say")
	c.text(&req.Why, "why", "why it was done this way")
	c.text(&req.Replaces, "replaces", "the recorded `COMMIT` that it is a rewrite of, where nothing proves that")
	c.Flags().BoolVar(&req.Retract, "retract", false, "withdraw the record; it stays in history")
	from(c, &req)
	return run(c, &req, freshness.Record, func(p *printer, r freshness.RecordResult) {
		verb := "Recorded"
		switch {
		case r.Retracted:
			verb = "Retracted the record of"
		case r.Unchanged:
			verb = "Already recorded:"
		}
		p.line("%s %s: %s", verb, p.cyan(text.Join(" for ", journey.Short(r.Commit), r.Owners())), text.Line(r.Said(), 600))
	})
}

func listJourney(e *env) *cobra.Command {
	var req freshness.JourneyRequest
	c := e.command("journey", "List recorded commits in order, with the decisions made along the way",
		"dipper journey", "dipper journey --newest-first --limit 10").paging(&req.Paging)
	c.text(&req.Card, "card", "only what belongs to this `CARD`")
	c.Flags().BoolVar(&req.NewestFirst, "newest-first", false, "start with the latest")
	return run(c, &req, freshness.ShowJourney, func(p *printer, r freshness.Journey) {
		table(p, r.Entries, func(e freshness.JourneyEntry) []span {
			said := text.Line(e.Said(), 1000)
			for _, c := range e.Conflicts {
				said += " | conflict in " + c.Field + ": " + session.Sides(c)
			}
			id := e.Commit
			if id == "" {
				id = e.ID
			}
			return []span{p.when(e.Time), plain(e.Kind), p.yellow(journey.Short(id)), p.cyan(e.Owners()), plain(said)}
		})
		p.more(len(r.Entries), r.Paged, "No commit is recorded and nothing is decided yet. Start with `dipper record HEAD --why TEXT`.")
	})
}

func why(e *env) *cobra.Command {
	var req freshness.WhyRequest
	c := e.command("why PATH[:LINE]", `Tell why some code is as it is

It goes from git's blame and history to the cards, decisions, dead ends and notes
behind a file, a folder, a line or a range of lines, in at most 4,096 bytes.`,
		"dipper why limiter/bucket.go:42", "dipper why limiter/bucket.go:40-60", "dipper why limiter/").args(&req.Path)
	return run(c, &req, freshness.Why, func(p *printer, r freshness.Explanation) { p.body(r.Text) })
}
