package freshness

import (
	"context"
	"slices"
	"time"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/rules/journey"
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
	// Card is the record's card, or else the first of Named, or null.
	Card *string `json:"card"`
	// Named is the cards that the commit's message names, if no record gives it one.
	Named []string `json:"named,omitempty"`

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
			t, err := withRecordedCommits(ctx, p, v, t)
			if err != nil {
				return Explanation{}, err
			}
			causes, err := causesOf(ctx, p, v, t)
			if err == nil {
				err = addNamedCards(ctx, p, v, causes)
			}
			return explain(ctx, p, v, t, causes), err
		})
	})
}

// withRecordedCommits stands in for git where that cannot tell which commits changed
// a path: it adds those of HEAD whose records say that they did.
func withRecordedCommits(ctx context.Context, p *project.Project, v *index.View, t codeHistory) (codeHistory, error) {
	if !t.treeless {
		return t, nil
	}
	var ids []string
	for _, r := range v.RecordsNear(t.path, index.Page{Limit: mostHistory}) {
		for _, version := range r.Versions {
			if r.Changed(t.names) && checkout.IsCommitID(version.Commit) {
				ids = append(ids, version.Commit)
			}
		}
	}
	held, err := p.Checkout.Holding(ctx, ids)
	if err != nil {
		return t, err
	}
	for _, c := range t.commits {
		delete(held, c.ID)
	}
	recorded, err := p.Checkout.Describe(ctx, slices.DeleteFunc(ids, func(id string) bool { return !held[id] }))
	t.commits = slices.Concat(t.commits, recorded)
	return t, err
}

// causesOf pairs the commits behind some code with their records.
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

// rewritesIn returns, by commit, the records that follow to the commits behind some
// code and have not been reconciled. Each has that commit among its versions.
func rewritesIn(ctx context.Context, p *project.Project, v *index.View, t codeHistory) (map[string][]journey.Record, error) {
	var near []journey.Record
	for _, name := range t.names[:min(len(t.names), project.Few)] {
		near = append(near, v.RecordsNear(name, index.Page{Limit: mostNear})...)
	}
	if len(near) == 0 || len(t.commits) == 0 || t.treeless {
		return nil, nil
	}
	search := journey.NewSearch(recording.DistinctRecords(near))
	if err := p.Checkout.Walk(ctx, search.Visit); err != nil {
		return nil, err
	}
	// The file's other commits take part, or one of these could win for lack of rivals.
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
