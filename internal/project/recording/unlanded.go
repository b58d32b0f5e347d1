package recording

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
)

// landingTime bounds the search for branches that were squashed or rebased.
const landingTime = time.Second

// Unlanded knows which notes were written on a branch whose work this checkout lacks.
type Unlanded struct {
	code     project.CodeReading
	warnings map[note.Origin]string
}

// UnlandedAmong asks git about some notes, given a reading of the code that they are about.
func UnlandedAmong(ctx context.Context, p *project.Project, v *index.View, code project.CodeReading, list []note.Note) Unlanded {
	u := Unlanded{code: code}
	u.warnings = branchWarnings(ctx, p, v, slices.DeleteFunc(slices.Clone(list), u.holdsOnAnyBranch))
	return u
}

// Warning says which branch a note is from, or is "" if the note holds here.
func (u Unlanded) Warning(n note.Note) string {
	warning := u.warnings[n.WrittenOn]
	if warning == "" || u.holdsOnAnyBranch(n) {
		return ""
	}
	return warning
}

// holdsOnAnyBranch reports whether a note's branch is beside the point: it states
// nothing of the code, or the files that it is about are here as it saw them.
func (u Unlanded) holdsOnAnyBranch(n note.Note) bool {
	return n.Kind == note.Rule || n.Kind == note.Question || len(n.Paths) > 0 && u.code.OfNote(n).State == fingerprint.Fresh
}

// branchWarnings returns a warning for each origin, among those of the notes, whose work
// this checkout does not hold. It runs no git if all were written on its branch.
func branchWarnings(ctx context.Context, p *project.Project, v *index.View, list []note.Note) map[note.Origin]string {
	var origins []note.Origin
	for _, n := range list {
		o := n.WrittenOn
		if o.Branch != "" && checkout.IsCommitID(o.Head) && o.Branch != p.Origin().Branch && !slices.Contains(origins, o) {
			origins = append(origins, o)
		}
	}
	if len(origins) == 0 {
		return nil
	}
	l := landings{project: p, view: v}
	err := l.ask(ctx, origins)

	briefly, cancel := context.WithTimeout(ctx, landingTime)
	defer cancel()
	warnings := map[note.Origin]string{}
	for _, o := range origins {
		from := "from branch " + text.Line(o.Branch, 60)
		switch {
		case err == nil && l.landed(briefly, o):
		case err == nil && l.tips[o.Branch] != "":
			warnings[o] = from + ", not merged here"
		default:
			warnings[o] = from + ", not known to have landed here"
		}
	}
	return warnings
}

// landings is what git says of the branches on which some notes were written.
type landings struct {
	project *project.Project
	view    *index.View
	// tips has the commit of each branch that still exists.
	tips map[string]string
	// held says of each commit that the repository has whether HEAD holds it.
	held map[string]bool
}

// A rewriteSearch is the outcome of looking for a branch's work under other commits.
type rewriteSearch struct {
	// Holder is a commit whose history has that work, and Lacker the last that was found not to.
	Holder string `json:"holder"`
	Lacker string `json:"lacker"`
}

func (l *landings) searchFile(commit string) local.File[rewriteSearch] {
	return local.At[rewriteSearch](l.project.Home.Landing(commit))
}

func (l *landings) ask(ctx context.Context, origins []note.Origin) (err error) {
	branches := event.Distinct(lists.Map(origins, func(o note.Origin) string { return o.Branch }))
	l.tips, err = l.project.Checkout.Tips(ctx, branches)
	if err != nil {
		return err
	}
	var commits []string
	for _, o := range origins {
		commits = append(commits, l.versions(l.work(o))...)
	}
	l.held, err = l.project.Checkout.Holding(ctx, event.Distinct(commits))
	return err
}

// work returns the commit that must be here for a note to be about this code. A
// note often comes before the commit that it explains, so that is its branch's
// latest. A main line is never merged as a whole, so there it is the note's own.
func (l *landings) work(o note.Origin) string {
	if checkout.IsTrunk(o.Branch) {
		return o.Head
	}
	return cmp.Or(l.tips[o.Branch], o.Head)
}

// versions returns a commit, and those that are known to hold a rewrite of it.
func (l *landings) versions(commit string) []string {
	all := lists.Map(RecordOf(l.view, commit).Versions, func(v journey.Version) string { return v.Commit })
	all = append(all, commit, l.searchFile(commit).Recall().Holder)
	return slices.DeleteFunc(all, func(id string) bool { return !checkout.IsCommitID(id) })
}

// landed reports whether HEAD holds the work of an origin, as it was or rewritten.
// The search for a rewrite reads diffs, so its outcome is kept.
func (l *landings) landed(ctx context.Context, o note.Origin) bool {
	work := l.work(o)
	if slices.ContainsFunc(l.versions(work), func(id string) bool { return l.held[id] }) {
		return true
	}
	head := l.project.Origin().Head
	_, exists := l.held[work]
	search := l.searchFile(work).Recall()
	if !exists || search.Lacker == head {
		return false
	}
	found := l.project.Checkout.HoldsWorkOf(ctx, work)
	if ctx.Err() != nil {
		return false
	}
	if found {
		search.Holder = head
		l.held[head] = true
	} else {
		search.Lacker = head
	}
	_ = l.searchFile(work).Jot(search) // In a sandbox it is searched for again.
	return found
}
