package cli

import (
	"github.com/spf13/cobra"

	"github.com/dipper/dipper/memory"
)

func recall(e *env) *cobra.Command {
	var req memory.RecallRequest
	c := e.command("recall [QUESTION...]", `Ask what is known about a question, an error or some files, in at most 4 KiB

It ranks cards, notes, handoffs, documents, records and rulings, finished ones
included, by the words that they share with the question and by their files.
Each comes with the passage that matters, and why it was chosen. Your personal
notes are always asked too.`,
		"dipper recall has anyone tried building for Windows ARM64", "dipper recall --path store/redis.go")
	c.list(&req.Paths, "path", "a file, folder or `GLOB` that the question is about")
	c.text(&req.Card, "card", "favour this `CARD` and those around it; alone, ask about it")
	c.Flags().BoolVar(&req.All, "all", false, "ask every project on this machine")
	c.number(&req.Limit, "limit", "give at most `N` results (default 5; 0 for all that fit)")
	return run(c.query(&req.Question), &req, memory.Recall, func(p *printer, r memory.Recalled) { p.body(r.Text) })
}
