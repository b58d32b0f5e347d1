package freshness

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

func explain(ctx context.Context, p *project.Project, v *index.View, t codeHistory, causes []Cause) Explanation {
	var owners, commits []string
	for _, c := range causes {
		owners = append(owners, c.record.Cards.Values()...)
		owners = append(owners, c.Named...)
		commits = append(commits, c.Commit)
		commits = append(commits, lists.Map(c.record.Versions, func(v journey.Version) string { return v.Commit })...)
	}
	owners = event.Distinct(owners)
	e := Explanation{Path: t.String(), Cards: []cards.CardSummary{}, Commits: lists.NonNil(causes[:min(len(causes), project.Few)])}
	owners, behind := e.addCards(p, v, "Cards", owners, project.Few)
	byPath, planned := e.addCards(p, v, "Cards that have this path", event.Without(cardsOfPath(v, t), owners), mostByPath)
	planned.Rest = func(int) string { return "dipper recall --path " + text.Line(t.path, 200) }

	known := notesBehind(ctx, p, v, t, slices.Concat(owners, byPath), event.Distinct(commits))
	explained, bare := commitSections(t, causes)
	behind.Rest = explained.Rest
	sections := []session.Section{
		{Items: append([]string{"# Why " + text.Line(t.String(), 300)}, t.remarks(len(explained.Items) > 0)...)},
		behind, explained, planned, known.section("Rules", note.Rule), known.section("Decisions", note.Decision),
		known.section("Dead ends", note.DeadEnd), known.section("Notes", ""), conversations.Editors(ctx, p, t.names), bare,
	}
	answer := session.ComposeFairly(sections, session.BriefSize)
	e.Text, e.Omitted = answer.Text, answer.Omitted
	return e
}

// remarks says what the sections of the answer cannot.
func (t codeHistory) remarks(explained bool) (lines []string) {
	switch {
	case t.treeless:
		lines = append(lines, "This partial clone lacks the old folders, so of the commits behind it only those with a record are known. "+
			"`git fetch --refetch --no-filter` fetches the rest.")
	case len(t.ofPath) == 0:
		lines = append(lines, "It is not committed yet, or not to this repository.")
	case len(t.commits) == 0:
		lines = append(lines, "It is not committed yet. Leave the line out to ask about the file.")
	case t.wrote[""] > 0:
		lines = append(lines, "Not committed yet: "+text.Count(t.wrote[""], "line")+".")
	}
	if !explained && len(t.commits) > 0 {
		lines = append(lines, "No commit behind it has a record or names a card. Give one with `dipper record SHA --why TEXT`, or see `dipper reconcile`.")
	}
	if t.unblamed {
		lines = append(lines, "This partial clone lacks the file's old content, so this is the history of the whole file. `git blame` fetches the rest.")
	}
	if t.shallow {
		lines = append(lines, "This clone is shallow, so its oldest commit stands for all before it.")
	}
	if t.cut {
		lines = append(lines, "Only the latest part of its history was looked at.")
	}
	return lines
}

func commitSections(t codeHistory, causes []Cause) (explained, bare session.Section) {
	explained = session.Section{Title: "Commits", Clip: 500, Rest: func(int) string { return "dipper journey, or ask about fewer lines" }}
	bare = session.Section{Title: "Commits with no record", Clip: 140, Rest: func(int) string { return "git log" }}
	for _, c := range causes {
		facts := []string{c.Time.Format(time.DateOnly), "earlier"}
		if c.Lines > 0 {
			facts[1] = "wrote " + text.Count(c.Lines, "line")
		} else if len(t.wrote) == 0 {
			facts = facts[:1]
		}
		name := journey.Short(c.Commit)
		if len(c.Named) > 0 {
			name += " for " + card.Callsigns(c.Named)
			facts = append(facts, "by its message")
		}
		if c.Record == nil && len(c.Named) > 0 {
			explained.Items = append(explained.Items, fmt.Sprintf("%s (%s): %s", name, strings.Join(facts, ", "), c.Subject))
			continue
		}
		if c.Record == nil {
			bare.Items = append(bare.Items, fmt.Sprintf("%s (%s): %s", name, strings.Join(facts, ", "), c.Subject))
			continue
		}
		if c.Proof != "" {
			facts = append(facts, fmt.Sprintf("was %s: %s", journey.Short(c.record.ID), c.Proof.Explain()))
		}
		e := project.RecordEntry(c.record)
		explained.Items = append(explained.Items, fmt.Sprintf("%s (%s): %s", text.Join(" for ", name, e.Owners()), strings.Join(facts, ", "), e.Said()))
	}
	shown := min(len(bare.Items), mostBare)
	bare.Items, bare.Unlisted = bare.Items[:shown], len(bare.Items)-shown
	return explained, bare
}
