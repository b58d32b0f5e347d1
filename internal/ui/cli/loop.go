package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/sessions"
)

func orient(e *env) *cobra.Command {
	var req sessions.OrientRequest
	c := e.command("orient [CARD|-] [OFFSET]", `See where the project stands, in at most 4 KiB

It writes nothing. The current card is the one named, else the only one held from
this worktree, else the only one in progress if it is free for you. Unfinished cards
come 20 a page; give - for the card to turn the page without naming one.`,
		"dipper orient", "dipper orient vega-3k7q", "dipper orient - 20").args(&req.Card)
	c.Flags().BoolVar(&req.IncludeRetired, "include-retired", false, "list retired cards too")
	c.Flags().IntVar(&req.Offset, "offset", 0, "skip the first `N` unfinished cards")
	c.then(func(args []string) (err error) {
		if len(args) == 2 {
			req.Offset, err = strconv.Atoi(args[1])
			if err != nil {
				return c.misuse("OFFSET must be a whole number")
			}
		}
		return nil
	})
	return run(c, &req, sessions.Orient, func(p *printer, o sessions.Orientation) { p.body(o.Brief) })
}

func start(e *env) *cobra.Command {
	var req sessions.StartRequest
	c := e.command("start [CARD]", `Claim a card, and get its brief

Running it again resumes your work session, and tells what others changed
meanwhile. A card that another holds is refused with exit 3, until two hours
pass without activity or you take it over.`,
		"dipper start vega-3k7q", "dipper start --next").args(&req.Card)
	c.Flags().BoolVar(&req.Next, "next", false, "take a card that nobody holds: an interrupted one, or else the first that is ready")
	c.Flags().BoolVar(&req.TakeOver, "take-over", false, "override another's claim; this is recorded")
	c.seen(&req.Seen)
	from(c, &req)
	return run(c, &req, sessions.Start, func(p *printer, s sessions.Started) { p.body(s.Brief) })
}

func (c *command) seen(cursor *sessions.Cursor) {
	c.text((*string)(cursor), "seen", "report changes since this `CURSOR`, not the one remembered for you")
}

func read(e *env) *cobra.Command {
	var req sessions.ReadRequest
	c := e.command("read REF", `Read what a brief or a search points to, 8 KiB a page

A REF is library:NAME, card:CARD, note:ID, or a part of a card's brief, such as
acceptance:CARD, constraints:CARD, dead-ends:CARD or handoff:CARD.`,
		"dipper read library:northstar", "dipper read dead-ends:vega-3k7q --page 2").args(&req.Ref)
	c.number(&req.Page, "page", "the page `N` to read, from 1")
	return run(c, &req, sessions.Read, func(p *printer, r sessions.Reading) {
		p.body(r.Text)
		switch {
		case r.Page < r.Pages:
			p.line("%s", p.dim(fmt.Sprintf("(page %d of %d; go on with --page %d)", r.Page, r.Pages, r.Page+1)))
		case r.Pages > 1:
			p.line("%s", p.dim(fmt.Sprintf("(page %d of %d)", r.Page, r.Pages)))
		}
	})
}

// progressFlags adds what checkpoint and handoff share.
func (c *command) progressFlags(req *sessions.CheckpointRequest) {
	c.Flags().SortFlags = false
	c.text(&req.Next, "next", "the next step, for whoever resumes")
	c.list(&req.DeadEnds, "dead-end", "something that was tried and failed, and why")
	c.list(&req.Decisions, "decision", "something that was decided, and why")
	c.list(&req.Questions, "question", "a question for the owner's inbox")
	c.text(&req.Card, "card", "the `CARD`, if you have several work sessions open")
	c.text(&req.WorkID, "work", "the work session's `ID`, in place of --card")
	c.seen(&req.Seen)
	c.args(&req.Summary).writes(&req.Authored)
}

func checkpoint(e *env) *cobra.Command {
	var req sessions.CheckpointRequest
	c := e.command("checkpoint SUMMARY", `Record progress, and hear what others changed

Should the session end without a handoff, the next brief starts from here.`,
		`dipper checkpoint "Bucket refills lazily; tests pass" --next "Wire it into the middleware"`,
		`dipper checkpoint "Ticker dropped" --dead-end "One ticker per key leaks goroutines"`)
	c.progressFlags(&req)
	from(c, &req)
	return run(c, &req, sessions.Checkpoint, func(p *printer, r sessions.Recorded) {
		p.line("Checkpoint saved on %s.", p.cyan(r.Card.Callsign))
		p.repeated(r.Receipt, "checkpoint")
		p.news(r)
	})
}

// news tells a work session what has happened around it.
func (p *printer) news(r sessions.Recorded) {
	if r.Displaced {
		p.line("%s Your notes are kept, but they change no status.", p.yellow("You no longer hold this card."))
	}
	if r.SeenUnknown {
		p.line("%s", p.yellow("What others changed is unknown: the cursor is not from this machine's store."))
	}
	var lines []string
	for _, change := range r.Changes {
		lines = append(lines, change.Line(r.Card.ID))
	}
	p.items("Changed by others", lines)
	p.rest(r.ChangesTotal-len(lines), "dipper card history "+r.Card.Callsign)
}
