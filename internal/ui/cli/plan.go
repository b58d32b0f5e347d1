package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/memory"
)

func trancheCommand(e *env) *cobra.Command {
	return noun("tranche", "Plan a set of cards together", trancheCreate(e), trancheList(e), trancheShow(e))
}

func queueCommand(e *env) *cobra.Command {
	return noun("queue", "Keep the owner's order of work", queueShow(e),
		queueChange(e, "add", "Put cards at the end of the queue", cards.AddToQueue),
		queueChange(e, "set", "Make these cards the whole queue, in this order", cards.SetQueue),
		queueChange(e, "remove", "Take cards out of the queue", cards.RemoveFromQueue),
		queueHistory(e))
}

func trancheCreate(e *env) *cobra.Command {
	var req cards.TrancheRequest
	c := e.command("create", `Create a set of cards in one step

The JSON has a "title" and "nodes". Each node has a "key" and a card's keys, and
its "parent" and "dependsOn" may name other keys. Nothing is written unless all
of it is valid. Dipper says what can run in parallel; it launches no agents.`,
		"dipper tranche create --from tranche.json").writes(&req.Authored)
	c.text(&req.Title, "title", "the tranche's title, in place of the file's")
	from(c.needs("from"), &req)
	return run(c, &req, cards.CreateTranche, func(p *printer, r cards.TrancheResult) {
		p.tranche(r.TrancheDetail)
		p.repeated(r.Receipt, "tranche")
	})
}

func trancheShow(e *env) *cobra.Command {
	var req cards.ShowTrancheRequest
	c := e.command("show TRANCHE", "Show a tranche, named by its title or id", `dipper tranche show "Rate limiting"`).
		args(&req.Tranche).paging(&req.Paging)
	return run(c, &req, cards.ShowTranche, (*printer).tranche)
}

func (p *printer) tranche(t cards.TrancheDetail) {
	p.line("%s %s", p.bold(t.Title), p.dim(fmt.Sprintf("%.8s · %d of %d done", t.ID, t.Done, t.Total)))
	table(p, t.Cards, func(c cards.Card) []span { return append([]span{p.dim(c.Key)}, p.cardRow(c.CardSummary)...) })
	p.more(len(t.Cards), memory.Paged{Total: t.Total, Offset: t.Offset}, "All its cards are retired.")
	for _, group := range t.Parallel {
		p.field("Can run in parallel, as their paths do not overlap", text.Clip(card.Callsigns(group), 400))
	}
}

func trancheList(e *env) *cobra.Command {
	var req memory.Paging
	c := e.command("list", "List tranches, newest first", "dipper tranche list").paging(&req)
	return run(c, &req, cards.ListTranches, func(p *printer, r cards.TrancheList) {
		table(p, r.Tranches, func(t cards.Tranche) []span {
			return []span{p.cyan(fmt.Sprintf("%.8s", t.ID)), plain(fmt.Sprintf("%d of %d done", t.Done, t.Total)), plain(t.Title)}
		})
		p.more(len(r.Tranches), r.Paged, "No tranches yet.")
	})
}

func queueShow(e *env) *cobra.Command {
	var req memory.Paging
	c := e.command("show", "Show the unfinished cards of the queue; ready lists follow this order", "dipper queue show").paging(&req)
	return run(c, &req, cards.ShowQueue, (*printer).queue)
}

func (p *printer) queue(q cards.Queue) {
	place := q.Offset
	table(p, q.Cards, func(c cards.CardSummary) []span {
		place++
		return append([]span{plain(fmt.Sprintf("%d.", place))}, p.cardRow(c)...)
	})
	p.more(len(q.Cards), q.Paged, "The queue is empty, so priority decides.")
	p.conflicts(q.Conflicts)
}

func queueChange(e *env, verb, help string, call func(context.Context, *memory.Memory, cards.QueueRequest) (cards.QueueResult, error)) *cobra.Command {
	var req cards.QueueRequest
	c := e.command(verb+" CARD...", help, "dipper queue "+verb+" vega-3k7q mira-8f2c").then(func(args []string) error {
		req.Cards = args
		return nil
	})
	from(c, &req)
	return run(c, &req, call, func(p *printer, r cards.QueueResult) { p.queue(r.Queue) })
}

func queueHistory(e *env) *cobra.Command {
	var req memory.Paging
	c := e.command("history", "List the changes to the queue", "dipper queue history").paging(&req)
	return run(c, &req, cards.QueueHistory, (*printer).history)
}

func apply(e *env) *cobra.Command {
	var req memory.Manifest
	c := e.command("apply FILE", `Change what a manifest mentions, and nothing else

A card whose id is known is edited; any other is created. The manifest's
expectedRevision must be the project's revision, as "dipper orient --json" gives it.`,
		"dipper apply manifest.json").writes(&req.Authored)
	c.text(&req.ExpectedRevision, "expect", "the project's `REVISION`, in place of the file's expectedRevision")
	from(c, &req)
	c.then(func(args []string) error {
		switch {
		case len(args) == 0:
			return nil
		case c.Flags().Changed("from"):
			return c.misuse("give the manifest once: as FILE or with --from")
		}
		return decodeFile(e, args[0], &req)
	})
	return run(c, &req, cards.Apply, func(p *printer, r cards.Applied) {
		if r.Unchanged {
			p.line("Nothing to change. The project is at revision %s.", r.Revision)
			return
		}
		p.line("Applied. The project is at revision %s.", r.Revision)
		p.field("Documents", strings.Join(r.Documents, ", "))
		if r.Notes+r.Evidence > 0 {
			p.field("Added", text.Count(r.Notes, "note")+" and "+text.Count(r.Evidence, "reported result"))
		}
		p.cardRows("Created", r.Created)
		p.cardRows("Updated", r.Updated)
	})
}
