package cli

import (
	"github.com/spf13/cobra"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/rules/card"
)

// A listFlag is the flag for one of a card's lists.
type listFlag struct {
	name, usage string
	members     *[]string
}

func listFlags(m *cards.Members) []listFlag {
	return []listFlag{
		{"constraint", "a `RULE` that must not break, here or in any child", &m.Constraints},
		{"acceptance", "a `FACT` that holds when it is done", &m.Acceptance},
		{"depends-on", "a `CARD` that must be done first", &m.DependsOn},
		{"path", "a file, folder or `GLOB` that it touches", &m.Paths},
		{"check", "a `COMMAND` that proves it", &m.Checks},
		{"source", "a Library `DOCUMENT` to read first", &m.Sources},
		{"label", "a `LABEL`", &m.Labels},
	}
}

// cardFlags adds the flags that create and edit share.
func (c *command) cardFlags(patch *card.Patch, lists *cards.Members) {
	c.Flags().SortFlags = false
	c.optional(&patch.Title, "title", "the outcome, in a line")
	c.optional(&patch.Purpose, "purpose", "what it is for")
	c.optional(&patch.WhyNow, "why-now", "why it comes now")
	c.optional(&patch.Parent, "parent", "the `CARD` that it is part of")
	for _, f := range listFlags(lists) {
		c.list(f.members, f.name, f.usage)
	}
	c.flag("priority", "`N` from 0, the highest, to 4 (a new card has 2)", func(s string) error {
		n, err := card.ParsePriority(s)
		patch.Priority = &n
		return err
	})
	c.optional(&patch.Tier, "tier", "how capable an executor it needs")
	c.optional(&patch.Integration, "integration", "what it must bring together from its children")
}

func cardCreate(e *env) *cobra.Command {
	var req cards.CreateRequest
	var lists cards.Members
	var quiet bool
	c := e.command("create [TITLE]", "Create a card",
		`dipper card create "Limit requests per key" --acceptance "The 101st request in a minute gets 429"`,
		`dipper card create "Forget idle keys" --name idle --quiet`, "dipper card create --from card.json")
	c.cardFlags(&req.Patch, &lists)
	c.text(&req.Name, "name", "a `NAME` that the card will answer to, besides its callsign")
	c.Flags().BoolVar(&quiet, "quiet", false, "print only the card's callsign")
	c.writes(&req.Authored).then(func(args []string) error {
		if len(args) > 0 {
			if req.Title != nil && *req.Title != args[0] {
				return c.misuse("give the title once: as TITLE or with --title")
			}
			req.Title = &args[0]
		}
		req.Constraints, req.Acceptance, req.DependsOn = &lists.Constraints, &lists.Acceptance, &lists.DependsOn
		req.Paths, req.Checks, req.Sources, req.Labels = &lists.Paths, &lists.Checks, &lists.Sources, &lists.Labels
		return nil
	})
	from(c, &req)
	return run(c, &req, cards.Create, func(p *printer, r cards.Result) {
		if quiet {
			p.line("%s", r.Callsign)
			return
		}
		p.card(r.CardDetail)
		p.repeated(r.Receipt, "card")
	})
}

func cardEdit(e *env) *cobra.Command {
	var req cards.EditSeveralRequest
	var orphan bool
	c := e.command("edit CARD...", `Change a card, or several in one commit

List flags add, and their --remove forms take away. An empty value clears a
field. With --from, the JSON is a merge patch of the card's keys.`,
		`dipper card edit vega-3k7q --priority 1 --constraint "No new dependency"`,
		"dipper card edit vega-3k7q --remove-depends-on mira-8f2c")
	c.cardFlags(&req.Patch, &req.Add)
	for _, f := range listFlags(&req.Remove) {
		c.list(f.members, "remove-"+f.name, "take away "+f.usage)
	}
	c.Flags().BoolVar(&orphan, "remove-parent", false, "make it a card with no parent")
	c.text(&req.Reason, "reason", "why, for the card's history")
	c.target(&req.Target).writes(&req.Authored).then(func([]string) error {
		if orphan {
			if req.Parent != nil && *req.Parent != "" {
				return c.misuse("--parent and --remove-parent exclude each other")
			}
			req.Parent = new("")
		}
		return nil
	})
	from(c, &req.EditRequest)
	return runSeveral(c, &req.OtherCards,
		calling(c, &req.EditRequest, cards.Edit, (*printer).cardChanged), calling(c, &req, cards.EditSeveral, (*printer).cardsChanged))
}

func cardAppend(e *env) *cobra.Command {
	var req cards.AppendRequest
	c := e.command("append CARD", `Add one event to a card

By type, it takes:
  observation              text
  status-changed           status, reason
  card-updated             patch: a JSON merge patch of the card's keys, where null clears
  acceptance-invalidated   reason; the card is blocked until its status next changes
  accepted                 by, reason
  retired                  reason, replacement
  restored                 reason`,
		"dipper card append vega-3k7q --from event.json",
		`dipper card append vega-3k7q --type acceptance-invalidated --reason "The limit is per tenant now"`)
	choose(c, &req.Type, "type", "the event's `TYPE`")
	c.text(&req.Text, "text", "what was observed")
	choose(c, &req.Status, "status", "the new `STATUS`")
	c.text(&req.Reason, "reason", "why")
	c.proving(&req.Proving)
	from(c.target(&req.Target).writes(&req.Authored), &req)
	return run(c, &req, cards.Append, (*printer).cardChanged)
}

func cardRetire(e *env) *cobra.Command {
	var req cards.RetireSeveralRequest
	c := e.command("retire CARD...", "Hide cards from unfinished work, without deleting or completing them",
		`dipper card retire vega-3k7q --reason "Folded into the middleware" --replacement mira-8f2c`)
	c.text(&req.Reason, "reason", "why it is no longer wanted")
	c.text(&req.Replacement, "replacement", "the `CARD` that takes its place")
	from(c.target(&req.Target).writes(&req.Authored), &req.RetireRequest)
	return runSeveral(c, &req.OtherCards,
		calling(c, &req.RetireRequest, cards.Retire, (*printer).cardChanged), calling(c, &req, cards.RetireSeveral, (*printer).cardsChanged))
}

func cardRestore(e *env) *cobra.Command {
	var req cards.ReasonRequest
	c := e.command("restore CARD", "Bring a retired card back", "dipper card restore vega-3k7q")
	c.text(&req.Reason, "reason", "why it is wanted again")
	from(c.target(&req.Target).writes(&req.Authored), &req)
	return run(c, &req, cards.Restore, (*printer).cardChanged)
}
