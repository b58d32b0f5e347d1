package cli

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/logbook"
	"github.com/dipper/dipper/internal/rules/moment"
)

func ownerCommands(e *env) []*cobra.Command { return []*cobra.Command{inbox(e), logCommand(e)} }

func inbox(e *env) *cobra.Command {
	var req cards.InboxRequest
	c := e.command("inbox", `List what waits on a person: questions, conflicts, untrusted commands, work to accept

A shared project is fetched first. If that fails, it says how old its view is.`, "dipper inbox").paging(&req.Paging)
	return run(c, &req, cards.ShowInbox, func(p *printer, r cards.Inbox) {
		for _, item := range r.Items {
			about := text.Join(": ", text.Join(" ", text.Line(item.Project, 60), item.Callsign), text.Line(item.Text, 400))
			p.line("%s  %s", p.yellow(string(item.Kind)), plain(about))
			p.line("  %s", p.dim(item.Hint))
		}
		none := "Nothing waits on you."
		if len(r.Caveats) > 0 {
			none = "Nothing waits on you, as far as this machine knows."
		}
		p.more(len(r.Items), r.Paged, none)
		p.caveats(r.Caveats)
	})
}

// caveats says which projects are missing from an answer, or may be out of date.
func (p *printer) caveats(list []cards.Caveat) {
	for _, c := range list {
		said := text.Join(": ", cmp.Or(c.Project, c.ProjectID), c.Message)
		if c.Unreadable {
			p.line("%s", p.red(said))
		} else {
			p.line("%s", p.yellow(said))
		}
	}
}

func logCommand(e *env) *cobra.Command {
	var req cards.LogRequest
	c := e.command("log", `Tell what happened: what was started, finished, blocked, rejected, decided and learned

It groups by card, the most recently active first, and leaves out edits,
checkpoints and other bookkeeping. "dipper card history" has every event.`,
		"dipper log", "dipper log --since 2w --by codex").paging(&req.Paging)
	c.text(&req.Since, "since", "a `DATE`, or a span such as 12h or 2w (default: 7d, or with --card all time)")
	c.text(&req.Card, "card", "only what happened to this `CARD`")
	c.text(&req.By, "by", "only what this `ACTOR` did; a person's name covers their agents")
	return run(c, &req, cards.ShowLog, (*printer).log)
}

func (p *printer) log(r cards.Log) {
	none := "Nothing has happened."
	if !r.Since.IsZero() {
		since := moment.Show(r.Since, time.Local)
		none = "Nothing has happened since " + since + "."
		if len(r.Groups) > 0 {
			p.line("%s", p.dim("Since "+since))
		}
	}
	for _, g := range r.Groups {
		about := "The whole project"
		if g.Card != nil {
			about = g.Card.Callsign + " [" + g.Card.Stage() + "] " + text.Line(g.Card.Title, 120)
		}
		p.heading(text.Join(": ", text.Line(g.Project, 60), about))
		p.rest(g.EntriesTotal-len(g.Entries), g.Hint)
		table(p, g.Entries, func(e cards.LogEntry) []span {
			return []span{p.when(e.Time), p.logKind(e.Kind), p.dim(text.Line(e.Who(), 60)), plain(text.Line(e.Text, 300))}
		})
	}
	p.more(len(r.Groups), r.Paged, none)
	p.caveats(r.Caveats)
}

func (p *printer) logKind(kind cards.LogKind) span {
	switch kind {
	case logbook.Finished, logbook.Accepted:
		return p.green(string(kind))
	case logbook.Blocked, logbook.Rejected:
		return p.red(string(kind))
	default:
		return p.cyan(string(kind))
	}
}
