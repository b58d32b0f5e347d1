package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/text"
	juryrules "github.com/dipper/dipper/internal/rules/jury"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/stars/jury"
)

func juryCommand(e *env) *cobra.Command {
	return noun("jury", `Get blind second opinions from several model families, and keep the ruling

A RUN is named by its id, or the start of it. A QUESTION is a Markdown file,
or - for standard input.`,
		juryNew(e), juryRoster(e), juryRun(e), juryShow(e), juryList(e), juryConfirm(e), juryAnnotate(e), juryRule(e), juryUse(e),
		juryBrief(e), juryRecord(e), juryVerify(e))
}

func juryRun(e *env) *cobra.Command {
	req := jury.ConveneRequest{Progress: e.remark}
	c := e.command("run QUESTION", `Check a question for neutrality, and put it to the panel

Every juror gets the question's bytes and nothing else. Exit 1: the panel was
not dispatched, or it came to nothing on some decision.`,
		"dipper jury run question.md --author-family claude",
		`dipper jury run question.md --author-family claude --delegated --undo-order B,A --why "B is one config line"`).
		question(&req.Question).writes(&req.Authored)
	var check string
	c.text(&req.AuthorFamily, "author-family", "the `FAMILY` of the model that wrote the question")
	c.text(&req.Roster, "roster", "the roster's `FILE` (default jury.json in Dipper's root)")
	c.text(&check, "check", "a record's `FILE` from \"jury record\", in place of a fresh read")
	c.Flags().BoolVar(&req.Delegated, "delegated", false, "let the panel give a provisional ruling")
	c.text(&req.Card, "card", "the `CARD` that the question arose from")
	c.text(&req.Sentinel, "sentinel", "the `LINE` that ends a reply (default "+juryrules.Sentinel+")")
	c.list(&req.UndoOrder, "undo-order", "break a tie by these `LETTERS`, easiest to reverse first: B,A or Q1=B,A")
	c.text(&req.Why, "why", "the reason for the undo order")
	c.timeout(&req.Timeout, "how long each reader and juror may take, as a `DURATION` (default 10m)")
	c.needs("author-family").then(func([]string) error {
		if !c.Flags().Changed("check") {
			return nil
		}
		req.Check = &juryrules.Check{}
		return readCheck(e, check, req.Check)
	})
	return run(c, &req, jury.Convene, func(p *printer, r jury.Outcome) { p.body(r.Summary()) })
}

func juryShow(e *env) *cobra.Command {
	var req jury.ShowRequest
	c := e.command("show RUN", "Print a card for each decision, and then the full replies", "dipper jury show 5d41402a").args(&req.Run)
	question := c.Flags().Bool("question", false, "print only the question, as the jurors got it")
	return c.do(func(ctx context.Context, m *memory.Memory) error {
		r, err := jury.Show(ctx, m, req)
		switch {
		case err != nil:
			return err
		case !*question:
			return show(e, r, func(p *printer, r jury.Run) { p.body(r.Cards()) })
		}
		return show(e, r, func(p *printer, r jury.Run) { p.exactly(r.Question) })
	})
}

func juryList(e *env) *cobra.Command {
	var req jury.ListRequest
	c := e.command("list", "List juries and their rulings, newest first", "dipper jury list --review").paging(&req.Paging)
	c.Flags().BoolVar(&req.Review, "review", false, "only those with a ruling that needs review")
	c.text(&req.Card, "card", "only those convened for this `CARD`")
	return run(c, &req, jury.List, func(p *printer, r jury.RunList) {
		var rows [][]span
		for _, run := range r.Runs {
			for _, d := range run.Decisions {
				review := ""
				if d.NeedsReview {
					review = "review"
				}
				rows = append(rows, []span{
					p.cyan(juryrules.Short(run.RunID)), plain(d.Label), p.dim(p.ago(run.Time)), p.yellow(review),
					plain(text.Line(d.Title, 60)), p.dim(text.Line(d.Standing, 120)),
				})
			}
		}
		table(p, rows, func(row []span) []span { return row })
		p.more(len(r.Runs), r.Paged, "No juries match.")
	})
}

// decision takes the run from the first argument, and adds --label.
func (c *command) decision(t *jury.Target, author *memory.Authored) *command {
	c.text(&t.Label, "label", "the decision's `LABEL`, if the run has several")
	return c.args(&t.Run).writes(author)
}

func juryConfirm(e *env) *cobra.Command {
	var req jury.ConfirmRequest
	c := e.command("confirm RUN", "Say whether the condition of a juror's pick holds, and tally again",
		"dipper jury confirm 5d41402a --juror codex-1 --holds").decision(&req.Target, &req.Authored)
	c.text(&req.Juror, "juror", "the juror's `NAME`")
	holds := c.Flags().Bool("holds", false, "the condition is true, so the pick counts")
	fails := c.Flags().Bool("fails", false, "the condition is false, so the pick does not count")
	c.then(func([]string) error {
		if *holds && *fails {
			return c.misuse("give --holds or --fails, not both")
		}
		if *holds || *fails {
			req.Holds = holds
		}
		return nil
	})
	from(c, &req)
	return run(c, &req, jury.Confirm, (*printer).juryChanged)
}

func juryAnnotate(e *env) *cobra.Command {
	var req jury.AnnotateRequest
	c := e.command("annotate RUN", "Add the convener's lines to a decision's card",
		`dipper jury annotate 5d41402a --agreed "Limits must be shared" --mine "B, for the smaller change"`).decision(&req.Target, &req.Authored)
	c.optional(&req.Agreed, "agreed", "one line on what all who replied agree on")
	c.optional(&req.Mine, "mine", "the convener's own view, which is no vote")
	from(c, &req)
	return run(c, &req, jury.Annotate, (*printer).juryChanged)
}

func juryRule(e *env) *cobra.Command {
	var req jury.RuleRequest
	c := e.command("rule RUN", `Record a person's ruling

Overturning a ruling blocks the unfinished cards that were built on it.`,
		`dipper jury rule 5d41402a --pick B --note "We already run Redis"`,
		`dipper jury rule 5d41402a --provisional --pick A --note "A is one file to delete"`).decision(&req.Target, &req.Authored)
	c.text(&req.Pick, "pick", "an option's `LETTER`, or none")
	c.text(&req.Note, "note", "the reason")
	c.text(&req.By, "by", "the `NAME` of the person who rules, if an agent relays it")
	c.Flags().BoolVar(&req.Provisional, "provisional", false, "break a tie as the convener, for the pick that is easiest to reverse")
	c.Flags().BoolVar(&req.Replace, "replace", false, "set aside what someone else has ruled")
	from(c, &req)
	return run(c, &req, jury.Rule, (*printer).juryChanged)
}

func juryUse(e *env) *cobra.Command {
	var req jury.UseRequest
	c := e.command("use RUN", `Record that a card or a commit is built on a ruling

Without --label, it is built on every ruling of the run.`,
		"dipper jury use 5d41402a --card vega-3k7q", "dipper jury use 5d41402a --commit HEAD").decision(&req.Target, &req.Authored)
	c.text(&req.Card, "card", "the `CARD` that is built on it")
	c.text(&req.Commit, "commit", "the commit, by its `SHA` or any name that git knows")
	from(c, &req)
	return run(c, &req, jury.Use, (*printer).juryChanged)
}

func (p *printer) juryChanged(r jury.Change) {
	p.body(r.Summary())
	if r.Unchanged {
		p.line("%s", p.dim("Nothing to change."))
	}
	if len(r.Overturned) == 0 {
		return
	}
	p.heading("Built on the overturned ruling")
	for _, u := range r.Overturned {
		p.line("- %s", text.Join(": ", u.String(), text.Line(u.Title, 80)))
	}
	p.line("Unfinished cards are blocked. How far to correct is a question in `dipper inbox`.")
}
