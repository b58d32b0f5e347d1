package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	talk "github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
)

func conversationCommand(e *env) *cobra.Command {
	return noun("conversation", `Remember what agents said and did here, from their clients' transcripts

Conversations stay on this machine. A CONVERSATION is named by its id or its
client's, or the start of either. "dipper read conversation:ID" shows all of one.`,
		conversationEnable(e), conversationDisable(e), conversationList(e), conversationShow(e), conversationForget(e))
}

func conversationEnable(e *env) *cobra.Command {
	c := e.command("enable", `Read this repository's transcripts, the past ones too

It looks where Claude Code, Codex, Gemini CLI, Copilot CLI and OpenCode keep
them. It keeps requests, replies, plans, commands and the names of files, with
credentials masked. It keeps no file's content.`, "dipper conversation enable")
	return c.do(func(ctx context.Context, m *memory.Memory) error {
		progress, erase := e.transcriptMeter()
		status, err := sessions.EnableConversations(ctx, m, sessions.EnableConversationsRequest{Homes: homes(), Progress: progress})
		erase()
		if err != nil {
			return err
		}
		return show(e, status, (*printer).conversationStatus)
	})
}

// transcriptMeter returns how to show the reading of transcripts as a bar on the
// terminal, and how to erase that. Without a terminal, progress is nil.
func (e *env) transcriptMeter() (progress func(done, total int), erase func()) {
	show, erase := e.meter()
	if show == nil {
		return nil, erase
	}
	return func(done, total int) {
		const width = 30
		filled := width * done / total
		show(fmt.Sprintf("Reading transcripts [%s%s] %d of %d", strings.Repeat("#", filled), strings.Repeat(".", width-filled), done, total))
	}, erase
}

func conversationDisable(e *env) *cobra.Command {
	c := e.command("disable", `Stop reading transcripts, and leave conversations out of briefs and recall

What was read is kept, and can still be listed, shown and forgotten.`, "dipper conversation disable")
	return run(c, &struct{}{}, sessions.DisableConversations, (*printer).conversationStatus)
}

func (p *printer) conversationStatus(s sessions.ConversationStatus) {
	state := "off"
	if s.Enabled {
		state = "on"
	}
	if !s.Changed {
		state = "already " + state
	}
	kept := "none"
	if s.Total > 0 {
		counts := lists.Map(s.Clients, func(c sessions.ClientCount) string { return fmt.Sprintf("%d of %s", c.Total, c.Client.Title()) })
		kept = strings.Join(counts, ", ")
	}
	p.line("Conversations are %s. Kept on this machine: %s.", state, kept)
}

func conversationList(e *env) *cobra.Command {
	var req sessions.ListConversationsRequest
	c := e.command("list", "List conversations, the latest first", "dipper conversation list", "dipper conversation list --card vega-3k7q").paging(&req.Paging)
	choose(c, &req.Client, "harness", "only those of this `HARNESS`")
	c.text(&req.Card, "card", "only those that worked on this `CARD`")
	return run(c, &req, sessions.ListConversations, func(p *printer, r sessions.ConversationList) {
		table(p, r.Conversations, p.conversationRow)
		none := "No conversations match."
		if !r.Enabled {
			none = "Conversations are off. Turn them on with `dipper conversation enable`."
		}
		p.more(len(r.Conversations), r.Paged, none)
	})
}

func (p *printer) conversationRow(c sessions.Conversation) []span {
	return []span{
		p.cyan(strings.TrimPrefix(c.Ref, talk.RefKind+":")), p.when(c.Last), plain(string(c.Client)), p.ending(c.Ending),
		p.dim(branchOf(c)), p.cyan(strings.Join(lists.Map(c.Cards, card.Callsign), ",")),
		p.dim(text.Count(c.FilesTotal, "file")), p.dim(talk.Figure(c.Tokens.Total()) + " tokens"), plain(text.Line(c.Title, 60)),
	}
}

func branchOf(c sessions.Conversation) string {
	if c.Branch == nil {
		return ""
	}
	return *c.Branch
}

func (p *printer) ending(e sessions.Ending) span {
	switch e {
	case talk.Answered:
		return plain(string(e))
	case talk.Running:
		return p.green(string(e))
	}
	return p.yellow(string(e))
}

func conversationShow(e *env) *cobra.Command {
	var req sessions.ConversationRequest
	c := e.command("show CONVERSATION", "Sum up a conversation: what was asked and done, and how it ended",
		"dipper conversation show 5d41402a").args(&req.Conversation)
	return run(c, &req, sessions.ShowConversation, func(p *printer, d sessions.ConversationDetail) {
		p.line("%s %s %s", p.cyan(d.Ref), p.bold(d.Client.Title()), p.ending(d.Ending))
		p.line("%s %s to %s", p.dim("Time:"), p.when(d.Started), p.when(d.Last))
		p.field("Worktree", d.Worktree)
		p.field("Branch", branchOf(d.Conversation))
		p.field("Cards", strings.Join(lists.Map(d.Cards, card.Callsign), ", "))
		p.field("Cost", d.String())
		p.items("The owner's requests", d.Requests)
		p.quoted("Plan", d.Plan)
		p.items("Files edited", d.Files)
		p.items("Last commands", lists.Map(d.Commands, commandAndVerdict))
		if d.Failure != nil {
			p.quoted("Failed, and has not passed since", text.Join("\n", commandAndVerdict(*d.Failure), d.Failure.Output))
		}
		p.quoted("The agent's last words", d.LastWords)
		p.line("%s", p.dim("(all of it: dipper read "+d.Ref+")"))
	})
}

// quoted prints one text under a heading, unless it is empty.
func (p *printer) quoted(title, said string) {
	if said != "" {
		p.heading(title)
		p.line("  | %s", said)
	}
}

func commandAndVerdict(c sessions.ConversationCommand) string {
	return text.Line(c.Command, 300) + " (" + talk.Record{Outcome: c.Outcome, Exit: c.ExitCode}.Verdict() + ")"
}

func conversationForget(e *env) *cobra.Command {
	var req sessions.ConversationRequest
	c := e.command("forget CONVERSATION", `Remove all that Dipper keeps of a conversation, and never read it again

The client's own transcript stays where it is.`, "dipper conversation forget 5d41402a").args(&req.Conversation)
	return run(c, &req, sessions.ForgetConversation, func(p *printer, r sessions.ForgottenConversation) {
		p.line("Forgot %s. %s still has its own transcript.", r.Ref, r.Client.Title())
	})
}
