package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/memory"
)

func reconcile(e *env) *cobra.Command {
	var req freshness.ReconcileRequest
	c := e.command("reconcile", `Compare memory with git

It lists commits with no record, records whose commit was rewritten, is on another
branch or is gone, and stale packets and evidence. A rewrite is followed only where
a patch id or the content proves it. Nothing is written without --apply.`,
		"dipper reconcile", "dipper reconcile --apply").paging(&req.Paging)
	c.Flags().BoolVar(&req.Apply, "apply", false, "tie each rewritten record to its new commit")
	c.Flags().BoolVar(&req.All, "all", false, "list unrecorded commits from before the project began too")
	return run(c, &req, freshness.Reconcile, (*printer).reconciliation)
}

func (p *printer) reconciliation(r freshness.Reconciliation) {
	differences := 0
	for _, n := range r.Totals {
		differences += n
	}
	if r.Clean {
		p.line("%s", p.green("Memory and git agree."))
	} else {
		p.line("%s between memory and git.", text.Count(differences, "difference"))
	}
	if r.Since != nil {
		p.line("%s", p.dim("Commits before "+r.Since.Local().Format(time.DateOnly+" 15:04")+" need no record; --all lists them."))
	}
	if r.Shallow {
		p.line("%s", p.yellow("This clone is shallow, so a commit may only seem to be gone."))
	}

	rewritten, next := "Rewritten", "dipper reconcile --apply"
	if r.Applied {
		rewritten, next = "Followed", ""
	}
	difference(p, r, "followed", rewritten, next, r.Followed, p.strayRow(""))
	difference(p, r, "elsewhere", "Not on this branch", "", r.Elsewhere, p.strayRow("on "))
	difference(p, r, "gone", "Gone, or never fetched", "git fetch, dipper record NEW --replaces OLD, or dipper record OLD --retract",
		r.Gone, p.strayRow("was on "))
	difference(p, r, "unrecorded", "No record", "dipper record SHA --card CARD --why TEXT", r.Unrecorded, func(u freshness.Unrecorded) []span {
		return []span{p.yellow(journey.Short(u.Commit)), p.when(u.Time), plain(u.Subject)}
	})
	difference(p, r, "stalePackets", "Packets that are not fresh", "dipper prepare CARD", r.StalePackets, func(c freshness.PacketCheck) []span {
		return []span{p.cyan(c.Callsign), plain(c.String())}
	})
	difference(p, r, "staleEvidence", "Stale evidence", "dipper verify CARD", r.StaleEvidence, func(e freshness.StaleEvidence) []span {
		state := ""
		if e.Finished {
			state = string(card.Done)
		}
		return []span{p.cyan(e.Callsign), p.dim(state), plain(text.Line(e.Command, 80)), plain(e.String())}
	})
}

// difference prints one list of a reconciliation, with the command that mends it.
func difference[T any](p *printer, r freshness.Reconciliation, key, title, mend string, list []T, row func(T) []span) {
	if r.Totals[key] == 0 {
		return
	}
	p.heading(fmt.Sprintf("%s (%d)", title, r.Totals[key]))
	table(p, list, row)
	p.more(len(list), memory.Paged{Total: r.Totals[key], Offset: r.Offset}, "")
	p.field("Mend", mend)
}

// strayRow shows a record, with its branch after where, unless that is empty.
func (p *printer) strayRow(where string) func(freshness.Stray) []span {
	return func(s freshness.Stray) []span {
		var cardID string
		var facts []string
		if s.Card != nil {
			cardID = card.Callsign(*s.Card)
		}
		if where != "" && s.Branch != "" {
			facts = append(facts, where+s.Branch)
		}
		if s.To != "" {
			facts = append(facts, "now "+journey.Short(s.To)+": "+s.Proof.Explain())
		}
		for _, c := range s.Candidates[:min(len(s.Candidates), 3)] {
			facts = append(facts, "perhaps "+journey.Short(c))
		}
		if len(s.Candidates) > 3 {
			facts = append(facts, "and more (add --json for all)")
		}
		return []span{p.yellow(journey.Short(s.Commit)), p.cyan(cardID), plain(text.Line(s.Subject, 80)), p.dim(strings.Join(facts, ", "))}
	}
}
