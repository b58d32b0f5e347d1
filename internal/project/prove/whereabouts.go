package prove

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// A Landing says whether the caller's checkout has a card's work.
type Landing string

// The landings.
const (
	Landed         Landing = "yes"
	NotLanded      Landing = "no"
	LandingUnknown Landing = "unknown"
)

// Whereabouts says where the work on a card was left.
type Whereabouts struct {
	// Branch is empty on a detached HEAD, and Head before the first commit.
	Branch string `json:"branch"`
	Head   string `json:"head"`
	// Commits are those that the last handoff named.
	Commits []string `json:"commits"`
	// Dirty counts the files that were not committed.
	Dirty int `json:"dirty"`
	// LaterCommits counts those that its branch has gained since.
	LaterCommits int `json:"laterCommits,omitempty"`
	// Worktree is the folder that it was done in, if that is another of this machine's.
	Worktree string  `json:"worktree,omitempty"`
	Landed   Landing `json:"landed"`
	// ChangedSince is true if the work has landed, and the card's paths here are not what its checks passed on.
	ChangedSince bool `json:"changedSince,omitempty"`
	// rewrittenHere is true in the work's own worktree, on its own branch, if that
	// has been rewritten so far that the work can no longer be told.
	rewrittenHere bool
}

// Recorded reports whether anything is known of where the work is.
func (w Whereabouts) Recorded() bool { return w.Head != "" || w.Branch != "" }

// String says where the work is and whether it has landed, to follow "the work is".
func (w Whereabouts) String() string {
	if !w.Recorded() {
		return "not on record"
	}
	where := "on " + cmp.Or(text.Line(w.Branch, 120), "a detached HEAD")
	if w.Head != "" {
		where += " at " + text.Line(fmt.Sprintf("%.8s", w.Head), 40)
	}
	if w.Dirty > 0 {
		where += ", with " + text.Count(w.Dirty, "uncommitted file")
	}
	if w.Worktree != "" {
		where += ", in " + w.Worktree
	}
	if w.LaterCommits > 0 {
		where += " (the branch has gained " + text.Count(w.LaterCommits, "commit") + " since)"
	}
	switch {
	case w.ChangedSince:
		return where + "; it has landed here, but its files have changed since the checks passed"
	case w.Landed == Landed:
		return where + "; it has landed here"
	case w.Landed == NotLanded:
		return where + "; it has not landed here"
	default:
		return where + "; whether it has landed here is unknown"
	}
}

// Locate says where the work on c is, by its proof or else its last handoff, and
// whether the caller's checkout has it. It runs git, so the store should not be locked.
func Locate(ctx context.Context, p *project.Project, v *index.View, c card.Card) Whereabouts {
	handoff, _ := project.LastProgress(v, c.ID, session.TypeHandoff)
	site := c.LastStatus.Proof.Site
	if site == (card.Site{}) {
		site = card.Site{Place: PlaceOfWork(v, handoff), Branch: handoff.Code.Branch, Head: handoff.Code.Head, Dirty: handoff.Code.Dirty}
	}
	w := Whereabouts{Branch: site.Branch, Head: site.Head, Commits: lists.NonNil(handoff.Commits), Dirty: site.Dirty, Landed: LandingUnknown}
	if !w.Recorded() {
		return w
	}
	isHere := site.Place != "" && site.Place == p.PlaceID()
	if place, known := p.PlaceOf(site.Place); known && !isHere {
		w.Worktree = place.Top
	}

	if site.Head != "" && site.Dirty == 0 && site.Branch != "" && !checkout.IsTrunk(site.Branch) {
		w.LaterCommits = p.Checkout.CountLater(ctx, site.Head, "refs/heads/"+site.Branch)
	}
	var now checkout.Status
	if isHere {
		now, _ = p.Checkout.Status(ctx) // Without it, nothing is taken to be as it was left.
	}

	commits := landingOfCommits(ctx, p, v, site.Head, c.LastStatus.Proof.Sample, handoff.Commits)
	hasCommits := commits == Landed
	switch {
	case hasCommits && site.Dirty == 0:
		w.Landed = Landed
	case provenCodeState(ctx, p, v, c, hasCommits) == fingerprint.Fresh:
		w.Landed = Landed
	case !hasCommits && site.Branch != "" && now.Branch == site.Branch && !p.Checkout.IsAncestor(ctx, "HEAD", site.Head):
		w.rewrittenHere = true
	case !hasCommits:
		w.Landed = commits
	case isHere && now.Head == site.Head && len(now.Dirty) == 0:
		w.Landed = NotLanded // What was uncommitted has been stashed or thrown away.
	default:
		w.Landed = landingOfUncommitted(ctx, p, site, isHere)
	}
	// With no paths, any later work would count as a change.
	if w.Landed == Landed && len(c.Paths.Values()) > 0 {
		w.ChangedSince = provenCodeState(ctx, p, v, c, true) == fingerprint.Stale
	}
	return w
}

// landingOfCommits judges the committed part of some work, which ends at head.
// named are the commits that its handoff named.
func landingOfCommits(ctx context.Context, p *project.Project, v *index.View, head string, sample card.Sample, named []string) Landing {
	if head == "" || p.Checkout.HoldsWorkOf(ctx, head) || recordsArePresent(ctx, p, v, named) {
		return Landed
	}
	if p.Checkout.Has(ctx, head) {
		return NotLanded
	}
	// A branch that was squashed on a server may never have been fetched.
	switch p.Checkout.CountReached(ctx, sample.Base, sample.Blobs) {
	case 0:
		return NotLanded
	case len(sample.Blobs):
		return Landed
	}
	return LandingUnknown
}

// landingOfUncommitted judges work that was left uncommitted on top of commits
// which this checkout has. It is here if this is its worktree and branch, or if
// the branch has moved on and that has landed.
func landingOfUncommitted(ctx context.Context, p *project.Project, site card.Site, isHere bool) Landing {
	tips, _ := p.Checkout.Resolve(ctx, []string{"refs/heads/" + site.Branch}) // The branch may be gone.
	hasTip := len(tips) == 1 && p.Checkout.HoldsWorkOf(ctx, tips[0])
	switch {
	case isHere && (hasTip || len(tips) == 0):
		return Landed
	case len(tips) == 0:
		return LandingUnknown
	case !hasTip:
		return NotLanded
	case tips[0] != site.Head && !checkout.IsTrunk(site.Branch):
		return Landed
	case site.Place != "" && !checkout.IsTrunk(site.Branch):
		return NotLanded
	}
	return LandingUnknown
}

// provenCodeState compares the checkout with what a check of c passed
// on: in all its files, or with onlyPaths, in the card's paths.
func provenCodeState(ctx context.Context, p *project.Project, v *index.View, c card.Card, onlyPaths bool) fingerprint.State {
	checks := c.Checks.Values()
	at := slices.IndexFunc(checks, func(check string) bool { return c.LastStatus.Proof.Passes[check] != "" })
	if at < 0 {
		return fingerprint.Unknown
	}
	pass, _ := index.Evidence().Get(v, c.LastStatus.Proof.Passes[checks[at]])
	if pass.Run == nil {
		return fingerprint.Unknown
	}
	code := pass.Checkout
	if onlyPaths {
		code = pass.Fingerprint
	}
	return p.Worktree().Check(ctx, p.OutputsFile().Recall(), code)[0].State
}

// recordsArePresent reports whether each of commits is on record and is in the
// checkout's history in some form. This finds rewrites of commits that the clone never had.
func recordsArePresent(ctx context.Context, p *project.Project, v *index.View, commits []string) bool {
	records := lists.Map(commits, func(commit string) journey.Record { return recording.RecordOf(v, commit) })
	if len(records) == 0 || slices.ContainsFunc(records, func(r journey.Record) bool { return r.ID == "" }) {
		return false
	}
	search := journey.NewSearch(recording.DistinctRecords(slices.Clone(records)))
	if p.Checkout.Walk(ctx, search.Visit) != nil {
		return false
	}
	rewritten, _ := recording.Follow(ctx, p, search, nil) // What cannot be followed counts as absent.
	return !slices.ContainsFunc(records, func(r journey.Record) bool {
		_, followed := rewritten[r.ID]
		return !followed && len(search.Present(r)) == 0
	})
}

// PlaceOfWork returns the id of the worktree in which the session behind a
// checkpoint or a handoff was started, or "".
func PlaceOfWork(v *index.View, h session.Progress) string {
	if h.Work == "" {
		return ""
	}
	var started card.WorkStarted
	for _, e := range v.EventsOf(event.About(card.SubjectKind, h.Card), index.Page{}) {
		if e.Work == h.Work && e.Type == started.EventType() {
			_ = event.With(e.Event, func(s card.WorkStarted) { started = s }) // A damaged event names no place.
			break
		}
	}
	return started.Place
}
