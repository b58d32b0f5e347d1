package app

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/journey"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/text"
)

// WhyRequest asks why some code is as it is.
type WhyRequest struct {
	Path string `json:"path" need:"" jsonschema:"a file or folder, or FILE:LINE or FILE:FIRST-LAST"`
}

// An Explanation is what memory knows of some code. Its lists hold the first
// few of each sort, most relevant first.
type Explanation struct {
	Path string `json:"path"`
	// Text is the whole answer, in at most 4,096 bytes.
	Text string `json:"text"`
	// Omitted counts the items that did not fit Text.
	Omitted int           `json:"omitted"`
	Cards   []CardSummary `json:"cards"`
	Commits []Cause       `json:"commits"`
}

// A Cause is a commit behind some code, with one of its records if it has any.
type Cause struct {
	Commit  string    `json:"commit"`
	Subject string    `json:"subject"`
	Time    time.Time `json:"time"`
	// Lines counts the lines that are still as it wrote them.
	Lines int `json:"lines"`
	// Record is the commit that was recorded, or null. If it is another one, Proof ties the two.
	Record *string       `json:"record"`
	Proof  journey.Proof `json:"proof,omitempty"`
	Card   *string       `json:"card"`

	record journey.Record
}

const (
	// mostNear is how many records of a path are tried as originals of its commits.
	mostNear = 1000
	// mostBare is how many commits with no record are named: git log has the rest.
	mostBare = 8
)

// Why goes from the blame and history of a path to what memory holds on it. It
// follows rewrites as Reconcile does, and writes nothing.
func (a *App) Why(ctx context.Context, req WhyRequest) (Explanation, error) {
	return within(ctx, a, &req, func(p *project) (Explanation, error) {
		t, err := p.trailOf(ctx, req.Path)
		if err != nil {
			return Explanation{}, err
		}
		return view(ctx, p, func(v *index.View) (Explanation, error) {
			causes, err := p.causes(ctx, v, t)
			return p.explanation(ctx, v, t, causes), err
		})
	})
}

// causes pairs the commits of a trail with their records.
func (p *project) causes(ctx context.Context, v *index.View, t trail) ([]Cause, error) {
	rewrites, err := p.rewritesIn(ctx, v, t)
	var causes []Cause
	for _, c := range t.commits {
		cause, before := Cause{Commit: c.ID, Subject: c.Subject, Time: c.Authored, Lines: t.wrote[c.ID]}, len(causes)
		for _, r := range append(index.Records().Keyed(v, index.VersionKey(c.ID), index.Page{}), rewrites[c.ID]...) {
			// A squash holds the work of many, and not all of it is in this file.
			if version, _ := r.Version(c.ID); version.Proof.Whole() || r.MayHaveChanged(t.names) {
				cause.Record, cause.Proof, cause.Card, cause.record = &r.ID, version.Proof, orNull(r.Card()), r
				causes = append(causes, cause)
			}
		}
		if len(causes) == before {
			causes = append(causes, cause)
		}
	}
	return causes, err
}

// rewritesIn returns, by commit, the records that follow to a trail and have not
// been reconciled. Each has that commit among its versions.
func (p *project) rewritesIn(ctx context.Context, v *index.View, t trail) (map[string][]journey.Record, error) {
	var near []journey.Record
	for _, name := range t.names[:min(len(t.names), few)] {
		near = append(near, v.RecordsNear(name, index.Page{Limit: mostNear})...)
	}
	if len(near) == 0 || len(t.commits) == 0 {
		return nil, nil
	}
	search := journey.NewSearch(distinctRecords(near))
	if err := p.checkout.Walk(ctx, search.Visit); err != nil {
		return nil, err
	}
	// The file's other commits take part, or one on the trail could win for lack of rivals.
	among := map[string]bool{}
	for _, c := range slices.Concat(t.commits, t.ofPath) {
		among[c.ID] = true
	}
	findings, err := p.follow(ctx, search, among)
	rewrites := map[string][]journey.Record{}
	for _, r := range search.Missing() {
		if to := findings[r.ID].Rewrite; to.Commit != "" {
			r.Versions = append(r.Versions, to)
			rewrites[to.Commit] = append(rewrites[to.Commit], r)
		}
	}
	return rewrites, err
}

func (p *project) explanation(ctx context.Context, v *index.View, t trail, causes []Cause) Explanation {
	var owners, commits []string
	for _, c := range causes {
		owners, commits = append(owners, c.record.Cards.Values()...), append(commits, c.Commit)
		commits = append(commits, each(c.record.Versions, func(v journey.Version) string { return v.Commit })...)
	}
	owners = event.Distinct(owners)
	e := Explanation{Path: t.String(), Cards: []CardSummary{}, Commits: listed(causes[:min(len(causes), few)])}
	behind := sessions.Section{Title: "Cards", Clip: 320, Unlisted: max(0, len(owners)-few)}
	owners = owners[:min(len(owners), few)]
	for _, id := range owners {
		if c, ok := v.Card(id); ok {
			summary := p.summary(v, c)
			e.Cards, behind.Items = append(e.Cards, summary), append(behind.Items, text.Join(": ", cardLine(summary), c.Purpose.Value()))
		}
	}

	known := p.notesBehind(ctx, v, t, owners, event.Distinct(commits))
	recorded, bare := commitSections(t, causes)
	behind.Rest = recorded.Rest
	sections := []sessions.Section{
		{Items: append([]string{"# Why " + text.Line(t.String(), 300)}, t.remarks(len(recorded.Items) > 0)...)},
		behind, recorded, known.section("Decisions", notes.Decision), known.section("Dead ends", notes.DeadEnd), known.section("Notes", ""), bare,
	}
	answer := sessions.ComposeFairly(sections, sessions.BriefSize)
	e.Text, e.Omitted = answer.Text, answer.Omitted
	return e
}

// remarks says what the sections of the answer cannot.
func (t trail) remarks(recorded bool) (lines []string) {
	switch {
	case len(t.ofPath) == 0:
		lines = append(lines, "It is not committed yet, or not to this repository.")
	case len(t.commits) == 0:
		lines = append(lines, "It is not committed yet. Leave the line out to ask about the file.")
	case t.wrote[""] > 0:
		lines = append(lines, "Not committed yet: "+text.Count(t.wrote[""], "line")+".")
	}
	if !recorded && len(t.commits) > 0 {
		lines = append(lines, "No commit behind it has a record. Give one with `dipper record SHA --why TEXT`, or see `dipper reconcile`.")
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

func commitSections(t trail, causes []Cause) (recorded, bare sessions.Section) {
	recorded = sessions.Section{Title: "Commits", Clip: 500, Rest: func(int) string { return "dipper journey, or ask about fewer lines" }}
	bare = sessions.Section{Title: "Commits with no record", Clip: 140, Rest: func(int) string { return "git log" }}
	for _, c := range causes {
		facts := []string{c.Time.Format(time.DateOnly), "earlier"}
		if c.Lines > 0 {
			facts[1] = "wrote " + text.Count(c.Lines, "line")
		} else if len(t.wrote) == 0 {
			facts = facts[:1]
		}
		if c.Record == nil {
			bare.Items = append(bare.Items, fmt.Sprintf("%s (%s): %s", journey.Short(c.Commit), strings.Join(facts, ", "), c.Subject))
			continue
		}
		if c.Proof != "" {
			facts = append(facts, fmt.Sprintf("was %s: %s", journey.Short(c.record.ID), c.Proof.Explain()))
		}
		e := recordEntry(c.record)
		recorded.Items = append(recorded.Items, fmt.Sprintf("%s (%s): %s", text.Join(" for ", journey.Short(c.Commit), e.Owners()), strings.Join(facts, ", "), e.Said()))
	}
	shown := min(len(bare.Items), mostBare)
	bare.Items, bare.Unlisted = bare.Items[:shown], len(bare.Items)-shown
	return recorded, bare
}
