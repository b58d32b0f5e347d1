package cli

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/logbook"
	"github.com/dipper/dipper/internal/rules/moment"
	"github.com/dipper/dipper/internal/rules/note"
)

// allProjects adds --all.
func (c *command) allProjects(scope *cards.Scope) {
	c.Flags().BoolVar(&scope.All, "all", false, "cover every project on this machine, from any folder")
}

func inbox(e *env) *cobra.Command {
	var req cards.InboxRequest
	c := e.command("inbox", `List what waits on a person: questions, conflicts, untrusted commands, work to accept

A shared project is fetched first. If that fails, it says how old its view is.`, "dipper inbox", "dipper inbox --all").paging(&req.Paging)
	c.allProjects(&req.Scope)
	return run(c, &req, cards.ShowInbox, func(p *printer, r cards.Inbox) {
		for _, item := range r.Items {
			p.inboxItem(item)
		}
		none := "Nothing waits on you."
		if len(r.Caveats) > 0 {
			none = "Nothing waits on you, as far as this machine knows."
		}
		p.more(len(r.Items), r.Paged, none)
		p.caveats(r.Caveats)
	})
}

func (p *printer) inboxItem(item cards.InboxItem) {
	said := text.Line(item.Text, 400)
	if item.Subject == note.SubjectKind && strings.HasSuffix(said, text.Ellipsis) {
		said += " (" + item.FromAnywhere("dipper read note:"+note.Short(item.ID)) + ")"
	}
	about := text.Join(": ", text.Join(" ", text.Line(item.Project, 60), item.Callsign), said)
	p.line("%s  %s", p.yellow(string(item.Kind)), plain(about))
	p.line("  %s", p.dim(item.Hint))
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
		"dipper log", "dipper log --since 2w --by codex", "dipper log --all").paging(&req.Paging)
	c.allProjects(&req.Scope)
	c.text(&req.Since, "since", "a `DATE`, or a span such as 12h or 2w (default: 7d, or with --card all time)")
	c.text(&req.Card, "card", "only what happened to this `CARD`")
	c.text(&req.By, "by", "only what this `ACTOR` did; a person's name covers their agents")
	return run(c, &req, cards.ShowLog, func(p *printer, r cards.Log) { p.log(r, req.By) })
}

func (p *printer) log(r cards.Log, by string) {
	none := "Nothing has happened"
	if by != "" {
		none = "Nothing was done by " + strconv.Quote(by)
	}
	if !r.Since.IsZero() {
		since := moment.Show(r.Since, time.Local)
		none += " since " + since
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
	p.more(len(r.Groups), r.Paged, none+".")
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
