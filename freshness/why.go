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
	"github.com/dipper/dipper/internal/project/briefing"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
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
	Omitted int                 `json:"omitted"`
	Cards   []cards.CardSummary `json:"cards"`
	Commits []Cause             `json:"commits"`
}

// A Cause is a commit behind some code, with one of its records if it has any.
type Cause struct {
	Commit  string    `json:"commit"`
	Subject string    `json:"subject"`
	Time    time.Time `json:"time"`
	// Lines counts the lines that are still as it wrote them.
	Lines int `json:"lines"`
	// Record is the commit that was recorded, or null. If it is another one, Proof ties the two.
	Record *string      `json:"record"`
	Proof  RewriteProof `json:"proof,omitempty"`
	Card   *string      `json:"card"`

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
func Why(ctx context.Context, m *memory.Memory, req WhyRequest) (Explanation, error) {
	return project.Use(ctx, m, &req, func(p *project.Project) (Explanation, error) {
		t, err := codeHistoryOf(ctx, p, req.Path)
		if err != nil {
			return Explanation{}, err
		}
		return project.View(ctx, p, func(v *index.View) (Explanation, error) {
			causes, err := causesOf(ctx, p, v, t)
			return explain(ctx, p, v, t, causes), err
		})
	})
}

// causesOf pairs the commits of a trail with their records.
func causesOf(ctx context.Context, p *project.Project, v *index.View, t codeHistory) ([]Cause, error) {
	rewrites, err := rewritesIn(ctx, p, v, t)
	var causes []Cause
	for _, c := range t.commits {
		cause := Cause{Commit: c.ID, Subject: c.Subject, Time: c.Authored, Lines: t.wrote[c.ID]}
		before := len(causes)
		for _, r := range append(index.Records().Keyed(v, index.VersionKey(c.ID), index.Page{}), rewrites[c.ID]...) {
			// A squash holds the work of many, and not all of it is in this file.
			if version, _ := r.Version(c.ID); version.Proof.Whole() || r.MayHaveChanged(t.names) {
				cause.Record, cause.Proof, cause.Card, cause.record = &r.ID, version.Proof, project.OrNull(r.Card()), r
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
func rewritesIn(ctx context.Context, p *project.Project, v *index.View, t codeHistory) (map[string][]journey.Record, error) {
	var near []journey.Record
	for _, name := range t.names[:min(len(t.names), project.Few)] {
		near = append(near, v.RecordsNear(name, index.Page{Limit: mostNear})...)
	}
	if len(near) == 0 || len(t.commits) == 0 {
		return nil, nil
	}
	search := journey.NewSearch(recording.DistinctRecords(near))
	if err := p.Checkout.Walk(ctx, search.Visit); err != nil {
		return nil, err
	}
	// The file's other commits take part, or one on the trail could win for lack of rivals.
	among := map[string]bool{}
	for _, c := range slices.Concat(t.commits, t.ofPath) {
		among[c.ID] = true
	}
	findings, err := recording.Follow(ctx, p, search, among)
	rewrites := map[string][]journey.Record{}
	for _, r := range search.Missing() {
		if to := findings[r.ID].Rewrite; to.Commit != "" {
			r.Versions = append(r.Versions, to)
			rewrites[to.Commit] = append(rewrites[to.Commit], r)
		}
	}
	return rewrites, err
}

func explain(ctx context.Context, p *project.Project, v *index.View, t codeHistory, causes []Cause) Explanation {
	var owners, commits []string
	for _, c := range causes {
		owners = append(owners, c.record.Cards.Values()...)
		commits = append(commits, c.Commit)
		commits = append(commits, lists.Map(c.record.Versions, func(v journey.Version) string { return v.Commit })...)
	}
	owners = event.Distinct(owners)
	e := Explanation{Path: t.String(), Cards: []cards.CardSummary{}, Commits: lists.NonNil(causes[:min(len(causes), project.Few)])}
	behind := session.Section{Title: "Cards", Clip: 320, Unlisted: max(0, len(owners)-project.Few)}
	owners = owners[:min(len(owners), project.Few)]
	for _, id := range owners {
		if c, ok := v.Card(id); ok {
			summary := p.Summary(v, c)
			e.Cards = append(e.Cards, summary)
			behind.Items = append(behind.Items, text.Join(": ", briefing.CardLine(summary), c.Purpose.Value()))
		}
	}

	known := notesBehind(ctx, p, v, t, owners, event.Distinct(commits))
	recorded, bare := commitSections(t, causes)
	behind.Rest = recorded.Rest
	sections := []session.Section{
		{Items: append([]string{"# Why " + text.Line(t.String(), 300)}, t.remarks(len(recorded.Items) > 0)...)},
		behind, recorded, known.section("Decisions", note.Decision), known.section("Dead ends", note.DeadEnd), known.section("Notes", ""), bare,
	}
	answer := session.ComposeFairly(sections, session.BriefSize)
	e.Text, e.Omitted = answer.Text, answer.Omitted
	return e
}

// remarks says what the sections of the answer cannot.
func (t codeHistory) remarks(recorded bool) (lines []string) {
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

func commitSections(t codeHistory, causes []Cause) (recorded, bare session.Section) {
	recorded = session.Section{Title: "Commits", Clip: 500, Rest: func(int) string { return "dipper journey, or ask about fewer lines" }}
	bare = session.Section{Title: "Commits with no record", Clip: 140, Rest: func(int) string { return "git log" }}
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
		e := project.RecordEntry(c.record)
		recorded.Items = append(recorded.Items, fmt.Sprintf("%s (%s): %s", text.Join(" for ", journey.Short(c.Commit), e.Owners()), strings.Join(facts, ", "), e.Said()))
	}
	shown := min(len(bare.Items), mostBare)
	bare.Items, bare.Unlisted = bare.Items[:shown], len(bare.Items)-shown
	return recorded, bare
}
