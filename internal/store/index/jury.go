package index

import (
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/jury"
)

// WaitRuling is the reason of a jury's decision that a person must rule on or review.
const WaitRuling Wait = "ruling"

// ToReview tags the runs with a ruling that needs review.
const ToReview = "review"

// Juries is the runs of juries.
func Juries() Kind[jury.Run] {
	return Kind[jury.Run]{jury.SubjectKind, (*jury.Run).Apply, juryEntry, jury.Describe}
}

// SpentKey files a run under the neutrality check that it was dispatched on.
func SpentKey(check string) string { return "jury-check:" + check }

// RulingKey files a run under each commit that was built on one of its rulings.
func RulingKey(commit string) string { return "ruling:" + commit }

func juryEntry(r jury.Run) entry {
	e := entry{card: r.Card, live: true}
	for _, read := range r.Reads {
		if read.Check != "" && len(r.Panel) > 0 {
			e.keys = append(e.keys, SpentKey(read.Check))
		}
	}
	var rulings, picks []string
	for _, d := range r.Decisions() {
		if d.NeedsReview {
			e.tag = ToReview
		}
		reason := WaitRuling
		if d.Conflicted() {
			reason = WaitConflict
		}
		if what, command := d.Awaits(); what != "" {
			e.waiting = append(e.waiting, Waiting{Kind: reason, Label: d.Label, Text: what, Hint: command})
		}
		for _, u := range d.Uses {
			if u.Commit != "" {
				e.keys = append(e.keys, RulingKey(u.Commit))
			}
		}
		rulings = append(rulings, d.Line())
		for _, v := range d.Votes {
			picks = append(picks, text.Join(" ", d.Label, v.Name+":", text.Join(": ", v.Said, v.Reason), "("+string(v.State)+")"))
		}
	}
	e.found = found{kind: jury.SubjectKind, title: r.Title(), body: text.Join("\n\n", strings.Join(rulings, "\n"), r.Question, strings.Join(picks, "\n"))}
	return e
}
