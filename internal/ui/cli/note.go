package cli

import (
	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/memory"
)

func noteCommand(e *env) *cobra.Command {
	return noun("note", `Keep observations, decisions, assumptions, dead ends, questions and rules

A NOTE is named by its id, or the start of it.`, noteAdd(e), noteList(e), noteConfirm(e), noteAnswer(e), noteRetract(e))
}

func noteAdd(e *env) *cobra.Command {
	var req memory.AddNoteRequest
	c := e.command("add TEXT", `Add a note to a card, or to the whole project

A rule is a standing instruction: every brief has it whole, or with --path every
brief of a card that meets those paths. A personal note is your own: it holds in
every project on this machine, and is stored in none of them.`,
		`dipper note add "Use a token bucket: bursts are fine" --kind decision`,
		`dipper note add "Redis tests need REDIS_URL" --card vega-3k7q --path store/redis.go`,
		`dipper note add "Answer in British English" --kind rule --personal`).args(&req.Text).writes(&req.Authored)
	choose(c, &req.Kind, "kind", "its `KIND`, the first by default")
	c.text(&req.Card, "card", "the `CARD` that it is about")
	c.list(&req.Paths, "path", "a file, folder or `GLOB` that it is about; the note goes stale when that changes")
	c.repeatable("supersedes", "a `NOTE` that it replaces (repeatable)", func(name string) error {
		if req.Supersedes == "" {
			req.Supersedes = name
		} else {
			req.AlsoSupersedes = append(req.AlsoSupersedes, name)
		}
		return nil
	})
	from(c, &req)
	add := orPersonal(c, "keep it in your personal memory", memory.AddNote)
	return run(c, &req, add, func(p *printer, r memory.NoteResult) {
		p.noteChanged(r)
		p.repeated(r.Receipt, "note")
		p.twins(r.Twins)
	})
}

func noteList(e *env) *cobra.Command {
	var req memory.ListNotesRequest
	c := e.command("list", "List notes, newest first", "dipper note list --kind dead-end").paging(&req.Paging)
	choose(c, &req.Kind, "kind", "only notes of this `KIND`")
	c.text(&req.Card, "card", "only the notes of this `CARD`")
	c.Flags().BoolVar(&req.All, "all", false, "list superseded and retracted notes too")
	c.Flags().BoolVar(&req.Stale, "stale", false, "only notes whose files have changed since they were written")
	c.list(&req.Paths, "path", "only notes about this file, folder or `GLOB`")
	list := orPersonal(c, "list your personal notes", memory.ListNotes)
	return run(c, &req, list, func(p *printer, r memory.NoteList) {
		table(p, r.Notes, func(n memory.Note) []span { return p.noteRow(n, true) })
		p.more(len(r.Notes), r.Paged, "No notes match.")
	})
}

func noteConfirm(e *env) *cobra.Command {
	var req memory.ConfirmRequest
	c := e.command("confirm NOTE", "Say that a note still holds, and anchor it to the code as it is now",
		"dipper note confirm 5d41402a", "dipper note confirm 5d41402a --path store/valkey.go").args(&req.Note).writes(&req.Authored)
	c.list(&req.Paths, "path", "a file, folder or `GLOB` to anchor it to, in place of those it has")
	from(c, &req)
	return run(c, &req, memory.ConfirmNote, (*printer).noteChanged)
}

func noteAnswer(e *env) *cobra.Command {
	var req memory.AnswerRequest
	c := e.command("answer NOTE TEXT", "Answer a question", `dipper note answer 5d41402a "Per key, not per IP"`).
		args(&req.Note, &req.Text).writes(&req.Authored)
	from(c, &req)
	return run(c, &req, memory.AnswerNote, (*printer).noteChanged)
}

func noteRetract(e *env) *cobra.Command {
	var req memory.RetractSeveralRequest
	c := e.command("retract NOTE...", `Take notes out of briefs and search; they stay in history

It also takes a checkpoint, a handoff or a piece of evidence, by the ref that
search shows: progress:ID or evidence:ID.`,
		`dipper note retract 5d41402a --reason "Measured the wrong build"`).args(&req.Note).writes(&req.Authored)
	c.text(&req.Reason, "reason", "why it no longer holds")
	from(c, &req.RetractRequest)
	const personal = "they are your personal notes"
	several := func(p *printer, r memory.NoteResults) {
		table(p, r.Notes, func(n memory.Note) []span { return p.noteRow(n, true) })
	}
	return runSeveral(c, &req.OtherNotes,
		calling(c, &req.RetractRequest, orPersonal(c, personal, memory.RetractNote), (*printer).noteChanged),
		calling(c, &req, orPersonal(c, personal, memory.RetractSeveral), several))
}

func (p *printer) noteChanged(r memory.NoteResult) {
	table(p, []memory.Note{r.Note}, func(n memory.Note) []span { return p.noteRow(n, true) })
}

func (p *printer) twins(twins []memory.Note) {
	if len(twins) == 0 {
		return
	}
	p.line("%s", p.yellow("Nearly the same has been noted before. Drop a twin that adds nothing with `dipper note retract NOTE`:"))
	table(p, twins, func(n memory.Note) []span { return p.noteRow(n, true) })
}

func (p *printer) noteRow(n memory.Note, withCard bool) []span {
	said := text.Line(n.Text, 300)
	if len(n.Answers) > 0 {
		last := n.Answers[len(n.Answers)-1]
		said += " → " + text.Line(last.Text, 300) + " (" + last.Who() + ")"
	}
	owner, state := "", ""
	if withCard {
		owner = "project"
		if n.Personal {
			owner = "personal"
		}
		if n.Card != nil {
			owner = card.Callsign(*n.Card)
		}
	}
	switch {
	case n.Retracted:
		state = "retracted"
	case n.SupersededBy != "":
		state = "superseded"
	}
	row := []span{p.dim(note.Short(n.ID)), p.cyan(owner), plain(string(n.Kind)), p.red(state), plain(said)}
	if n.State != fingerprint.Unanchored {
		row = append(row, p.freshnessOf(n.Result))
	}
	return row
}
