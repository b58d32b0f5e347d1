package index

import (
	"fmt"
	"slices"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/rules/star"
)

// Stars is the finish lines, by name. A removed one is not live.
func Stars() Kind[star.Record] {
	return Kind[star.Record]{star.SubjectKind, (*star.Record).Apply, starEntry, star.Describe}
}

func starEntry(r star.Record) entry {
	if !r.Live() {
		return entry{}
	}
	e := entry{live: true, revision: r.Revision(), found: found{kind: "star", title: r.Name, body: starText(r.Star())}}
	for _, command := range r.Star().Commands() {
		e.keys = append(e.keys, CommandKey(command))
	}
	for _, c := range r.Conflicts() {
		e.waiting = append(e.waiting, Waiting{
			Kind: WaitConflict, Text: fmt.Sprintf("star %s has two versions: %s", r.Name, session.Sides(c)),
			Hint: "dipper star set " + r.Name + " --from FILE",
		})
	}
	return e
}

func starText(s star.Star) string {
	parts := []string{s.Goal, s.ForWhom}
	for _, r := range s.Requirements {
		parts = append(parts, r, s.Checks[r])
	}
	return text.Join("\n", slices.Concat(parts, s.Commands(), s.GroundTruth, s.OutOfScope, []string{s.FirstAction, s.StopRule})...)
}

// StarEvidence is the lines of evidence, tagged with their star.
func StarEvidence() Kind[star.Evidence] {
	return Kind[star.Evidence]{star.EvidenceKind, (*star.Evidence).Apply, starEvidenceEntry, star.DescribeEvidence}
}

func starEvidenceEntry(v star.Evidence) entry {
	return entry{tag: v.Star, live: true, keys: []string{RetryKey(v.Digest())}, found: found{kind: "evidence", body: v.Text}}
}

// Verdicts is what gates have decided, tagged with their star.
func Verdicts() Kind[star.Recorded] {
	return Kind[star.Recorded]{
		star.VerdictKind, (*star.Recorded).Apply,
		func(r star.Recorded) entry { return entry{tag: r.Star, live: true} }, star.DescribeVerdict,
	}
}

// StarHistory returns a page of a star's events, with its evidence and its
// verdicts, in order, and how many there are.
func (v *View) StarHistory(name string, page Page) ([]Stored, int) {
	const clause = `WHERE sid IN (SELECT sid FROM subjects WHERE kind = ? AND id = ? UNION ALL
		SELECT sid FROM subjects INDEXED BY subjects_of_tag WHERE kind IN (?, ?) AND tag = ? AND tag != '')`
	args := []any{star.SubjectKind, name, star.EvidenceKind, star.VerdictKind, name}
	return v.events(clause+inOrder+page.sql(), args...), v.count("events "+clause, args...)
}
