package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/memory"
)

func cardCommand(e *env) *cobra.Command {
	return noun("card", `Create, read and change cards: one outcome each

A CARD is named by its callsign (vega-3k7q), its id, the name it was created
with, the id it had in a manifest or an import, or the start of any of these, in
any letter case.`,
		cardCreate(e), cardShow(e), cardList(e), cardTree(e), cardSearch(e), cardHistory(e), cardDiff(e), cardDescribe(e),
		cardEdit(e), cardStatus(e), cardAccept(e), cardReject(e), cardDefer(e), cardRetire(e), cardRestore(e), cardAppend(e),
	)
}

func cardShow(e *env) *cobra.Command {
	var req cards.CardRequest
	c := e.command("show CARD", "Show a card, with its latest progress and notes", "dipper card show vega-3k7q").args(&req.Card)
	all := c.Flags().Bool("all", false, "leave nothing out of its lists, which otherwise hold the 20 items that matter most")
	return run(c, &req, func(ctx context.Context, m *memory.Memory, req cards.CardRequest) (cards.CardDetail, error) {
		if *all {
			return cards.ShowWhole(ctx, m, req)
		}
		return cards.Show(ctx, m, req)
	}, (*printer).card)
}

func cardList(e *env) *cobra.Command {
	var req cards.ListRequest
	c := e.command("list", `List cards, in order of work

Work under way comes first, then what is ready, planned and done. Within each,
the queue decides, then priority, then age.`,
		"dipper card list --ready", "dipper card list --status blocked --label api", "dipper card list --priority 0 --type bug").paging(&req.Paging)
	choose(c, &req.Status, "status", "only cards with this `STATUS`")
	c.Flags().BoolVar(&req.Ready, "ready", false, "only cards that can be started now")
	c.list(&req.Labels, "label", "only cards with this `LABEL`")
	c.repeatable("priority", "only cards of priority `N`, from 0 to 4 (repeatable)", func(s string) error {
		n, err := card.ParsePriority(s)
		req.Priorities = append(req.Priorities, n)
		return err
	})
	c.list(&req.Fields, "field", "only cards that were imported with this `KEY=VALUE`")
	for _, key := range []string{"type", "assignee"} {
		c.flag(key, "short for --field "+key+"=`VALUE`", func(s string) error {
			req.Fields = append(req.Fields, key+"="+s)
			return nil
		})
	}
	c.text(&req.Family, "family", "only the family of this `CARD`")
	c.text(&req.Tranche, "tranche", "only the cards of this `TRANCHE`")
	c.Flags().BoolVar(&req.IncludeRetired, "include-retired", false, "list retired cards too")
	c.then(func([]string) error {
		// A list shows "ready" where it shows the statuses.
		if text.Squash(string(req.Status)) == "ready" {
			req.Status, req.Ready = "", true
		}
		return nil
	})
	return run(c, &req, cards.List, (*printer).cardList)
}

func cardTree(e *env) *cobra.Command {
	var req cards.TreeRequest
	c := e.command("tree [CARD]", "Draw cards under their parents, with their dependencies",
		"dipper card tree", "dipper card tree vega-3k7q").args(&req.Card).paging(&req.Paging)
	c.Flags().BoolVar(&req.IncludeRetired, "include-retired", false, "draw retired cards too")
	return run(c, &req, cards.ShowTree, (*printer).tree)
}

func cardSearch(e *env) *cobra.Command {
	var req memory.SearchRequest
	c := e.command("search QUERY...", "Find cards by their words", "dipper card search token bucket").paging(&req.Paging)
	return run(c.query(&req.Query), &req, cards.Search, (*printer).cardList)
}

func cardHistory(e *env) *cobra.Command {
	var req cards.HistoryRequest
	c := e.command("history CARD", "List all that happened to a card, oldest first", "dipper card history vega-3k7q").
		args(&req.Card).paging(&req.Paging)
	return run(c, &req, cards.ShowHistory, (*printer).history)
}
