package freshness

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// ReconcileRequest asks how memory and git differ. Its Paging cuts each list.
type ReconcileRequest struct {
	// Apply stores what was followed. Without it nothing is written.
	Apply bool `json:"apply,omitempty"`
	// All looks for unrecorded commits before the project began, too.
	All bool `json:"all,omitempty"`
	memory.Paging
	memory.Authored
}

// A Stray is a record whose commit is not in this checkout.
type Stray struct {
	// Record is the id of the commit that was recorded, and Commit that of its latest version.
	Record  string  `json:"record"`
	Commit  string  `json:"commit"`
	Card    *string `json:"card"`
	Subject string  `json:"subject"`
	// Branch holds the commit now or, if it is gone, held it once.
	Branch string `json:"branch"`
	// To is the commit that Proof shows to be its rewrite.
	To    string       `json:"to,omitempty"`
	Proof RewriteProof `json:"proof,omitempty"`
	// Candidates are commits of this checkout that it may have become. None is proven to be the one.
	Candidates []string `json:"candidates"`
}

// An Unrecorded is a commit that no record accounts for.
type Unrecorded struct {
	Commit  string    `json:"commit"`
	Subject string    `json:"subject"`
	Time    time.Time `json:"time"`
}

// A Reconciliation lists the differences between memory and git, newest first.
type Reconciliation struct {
	// Clean is true if there are none.
	Clean bool `json:"clean"`
	// Applied is true if Followed is stored.
	Applied       bool            `json:"applied"`
	Followed      []Stray         `json:"followed"`
	Elsewhere     []Stray         `json:"elsewhere"`
	Gone          []Stray         `json:"gone"`
	Unrecorded    []Unrecorded    `json:"unrecorded"`
	StalePackets  []PacketCheck   `json:"stalePackets"`
	StaleEvidence []StaleEvidence `json:"staleEvidence"`
	// Totals has the whole length of each list, by its key.
	Totals map[string]int `json:"totals"`
	Offset int            `json:"offset"`
	// Since is where the search for unrecorded commits ended, or null.
	Since *time.Time `json:"since"`
	// Shallow is true if the clone lacks old history, so that Gone may be too long.
	Shallow bool `json:"shallow"`
	memory.Receipt
}

// Reconcile compares the records with the history of HEAD, and packets and
// evidence with the checkout.
func Reconcile(ctx context.Context, m *memory.Memory, req ReconcileRequest) (Reconciliation, error) {
	if !req.Apply {
		return project.Use(ctx, m, &req, func(p *project.Project) (Reconciliation, error) { return reconcile(ctx, p, req) })
	}
	return project.Command(ctx, m, &req, func(p *project.Project) (Reconciliation, error) { return reconcile(ctx, p, req) })
}

func reconcile(ctx context.Context, p *project.Project, req ReconcileRequest) (Reconciliation, error) {
	var records []journey.Record
	r, err := project.View(ctx, p, func(v *index.View) (Reconciliation, error) {
		records = index.Records().List(v, index.Filter{}, index.Page{})
		r := Reconciliation{Applied: req.Apply, Offset: req.Offset, Shallow: p.Checkout.Shallow(), Receipt: memory.Receipt{Unchanged: true}}
		if !req.All {
			r.Since = new(began(p, v, records))
		}
		packets, err := checkPackets(ctx, p, v)
		r.StalePackets = slices.DeleteFunc(packets, func(c PacketCheck) bool { return c.State == fingerprint.Fresh })
		r.StaleEvidence = staleEvidence(ctx, p, v)
		return r, err
	})
	if err != nil {
		return r, err
	}
	rewrites, err := compareWithGit(ctx, p, records, &r)
	if err == nil && req.Apply && len(rewrites) > 0 {
		err = adopt(ctx, p, rewrites)
	}
	r.cut(req.Paging)
	// Naming a branch costs a call of git, so it is done for what is shown alone.
	for i := 0; i < len(r.Elsewhere) && err == nil; i++ {
		s := &r.Elsewhere[i]
		s.Branch, err = p.Checkout.BranchOf(ctx, cmp.Or(s.To, s.Commit), s.Branch)
	}
	return r, err
}

// began returns the time from which commits are expected to have records.
func began(p *project.Project, v *index.View, records []journey.Record) time.Time {
	project, _ := index.Projects().Get(v, p.ID)
	since := project.Created.Time.Truncate(time.Second)
	for _, r := range records {
		if made := r.Versions[0].Committed; !made.IsZero() && made.Before(since) {
			since = made
		}
	}
	return since
}

// compareWithGit fills in what git says of records, and returns the rewrites that HEAD
// holds, each as the only version of its record.
func compareWithGit(ctx context.Context, p *project.Project, records []journey.Record, r *Reconciliation) (rewrites []journey.Record, err error) {
	search := journey.NewSearch(records)
	var recent []journey.Commit
	searching, stragglers := true, 0
	err = p.Checkout.Walk(ctx, func(c journey.Commit) bool {
		searching = searching && search.Visit(c)
		stragglers++
		if r.Since == nil || !c.Committed.Before(*r.Since) {
			recent, stragglers = append(recent, c), 0
		}
		return searching || stragglers < journey.Patience
	})
	if err != nil {
		return nil, err
	}
	findings, err := recording.Follow(ctx, p, search, nil)
	if err != nil {
		return nil, err
	}

	accounted := map[string]bool{}
	for _, record := range records {
		for _, v := range record.Versions {
			accounted[v.Commit] = true
		}
	}
	var lost []journey.Record
	for _, record := range search.Missing() {
		to := findings[record.ID].Rewrite
		if to.Commit == "" {
			lost = append(lost, record)
			continue
		}
		stray := strayOf(record)
		stray.To, stray.Proof, accounted[to.Commit] = to.Commit, to.Proof, true
		r.Followed = append(r.Followed, stray)
		rewrites = append(rewrites, journey.Record{ID: record.ID, Versions: []journey.Version{to}})
	}
	for _, c := range recent {
		if !accounted[c.ID] && len(c.Parents) < 2 {
			r.Unrecorded = append(r.Unrecorded, Unrecorded{Commit: c.ID, Subject: c.Subject, Time: c.Committed})
		}
	}

	abroad, err := findElsewhere(ctx, p, lost)
	for _, record := range lost {
		stray, found := abroad[record.ID]
		if !found {
			stray = strayOf(record)
		}
		stray.Candidates = lists.NonNil(findings[record.ID].Rivals)
		if c, ok := search.Resembling(record); ok && len(stray.Candidates) == 0 {
			stray.Candidates = []string{c.ID}
		}
		if found {
			r.Elsewhere = append(r.Elsewhere, stray)
		} else {
			r.Gone = append(r.Gone, stray)
		}
	}
	return rewrites, err
}

func strayOf(r journey.Record) Stray {
	e := project.RecordEntry(r)
	return Stray{Record: r.ID, Commit: e.Commit, Card: e.Card, Subject: e.Subject, Branch: e.Branch, Candidates: []string{}}
}

// findElsewhere returns, by record, those that another branch holds as they are or rewritten.
func findElsewhere(ctx context.Context, p *project.Project, records []journey.Record) (map[string]Stray, error) {
	if len(records) == 0 {
		return nil, nil
	}
	search := journey.NewSearch(records)
	if err := p.Checkout.WalkElsewhere(ctx, search.Visit); err != nil {
		return nil, err
	}
	findings, err := recording.Follow(ctx, p, search, nil)
	if err != nil {
		return nil, err
	}
	strays := map[string]Stray{}
	for _, r := range records {
		stray, at := strayOf(r), findings[r.ID].Rewrite
		stray.To, stray.Proof = at.Commit, at.Proof
		if present := search.Present(r); len(present) > 0 {
			at = present[len(present)-1]
			stray.Commit = at.Commit
		}
		if at.Commit != "" {
			strays[r.ID] = stray
		}
	}
	return strays, nil
}

// adopt stores rewrites that are on the current branch.
func adopt(ctx context.Context, p *project.Project, rewrites []journey.Record) error {
	branch, err := p.Checkout.BranchOf(ctx, "HEAD", "")
	if err != nil {
		return err
	}
	return p.Write(ctx, func(v *index.View) (drafts []event.Draft, _ error) {
		for _, rewrite := range rewrites {
			r, _ := index.Records().Get(v, rewrite.ID)
			to := rewrite.Latest()
			if _, known := r.Version(to.Commit); !known {
				to.Branch = branch
				drafts = append(drafts, r.Draft(journey.Followed{Version: to}))
			}
		}
		return drafts, nil
	})
}

// cut counts the lists, and keeps the part of each that was asked for.
func (r *Reconciliation) cut(p memory.Paging) {
	r.Totals = map[string]int{
		"followed": len(r.Followed), "elsewhere": len(r.Elsewhere), "gone": len(r.Gone),
		"unrecorded": len(r.Unrecorded), "stalePackets": len(r.StalePackets), "staleEvidence": len(r.StaleEvidence),
	}
	r.Clean = true
	for _, n := range r.Totals {
		r.Clean = r.Clean && n == 0
	}
	r.Followed = lists.NonNil(project.Cut(r.Followed, p))
	r.Elsewhere = lists.NonNil(project.Cut(r.Elsewhere, p))
	r.Gone = lists.NonNil(project.Cut(r.Gone, p))
	r.Unrecorded = lists.NonNil(project.Cut(r.Unrecorded, p))
	r.StalePackets = lists.NonNil(project.Cut(r.StalePackets, p))
	r.StaleEvidence = lists.NonNil(project.Cut(r.StaleEvidence, p))
}
