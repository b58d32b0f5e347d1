package recall

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

// A Hit is one result of a search.
type Hit struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// Ref reads the whole of it: `dipper read REF`.
	Ref string `json:"ref"`
	// Card and Callsign name the card that it is or belongs to, if any.
	Card     string `json:"card,omitempty"`
	Callsign string `json:"callsign,omitempty"`
	// Title is a card's title, a document's name or a note's kind.
	Title   string `json:"title"`
	Snippet string `json:"snippet"`
}

// HitOf shows a memo with a snippet of its text.
func HitOf(m index.Memo, snippet string) Hit {
	hit := Hit{Kind: m.Kind, ID: m.Subject.ID(), Ref: project.RefOf(m.Subject), Card: m.Card, Title: cmp.Or(m.Title, m.Tag), Snippet: snippet}
	if m.Card != "" {
		hit.Callsign = card.Callsign(m.Card)
	}
	return hit
}

// A Result is one thing that was recalled. Its Snippet is the passage that matters.
type Result struct {
	Hit
	// Time is when it was last written or changed.
	Time time.Time `json:"time"`
	// CardStatus is the status of its card, or "retired".
	CardStatus string `json:"cardStatus,omitempty"`
	// Result says whether the files that a note is about have changed since.
	fingerprint.Result
	// Warning says why it may not hold: its branch has not landed, or it calls itself superseded.
	Warning string `json:"warning,omitempty"`
	// Why gives the reasons for which it was chosen.
	Why []string `json:"why"`
	// Score orders the results of one question, and means nothing beyond that.
	Score float64 `json:"score"`
	// Personal is true if it comes from the owner's personal memory.
	Personal bool `json:"personal,omitempty"`
	// ProjectID and Project name the project that it comes from, if that is not the caller's.
	ProjectID string `json:"projectId,omitempty"`
	Project   string `json:"project,omitempty"`
}

// Results shows items with their cards' status, their freshness and their warnings.
// It reads the checkout only if one of them is a note with paths or from another branch.
func Results(ctx context.Context, p *project.Project, v *index.View, items []Item, reach project.Reach) []Result {
	results := make([]Result, len(items))
	var notes []note.Note
	var places []int
	for i, item := range items {
		results[i] = resultOf(v, item)
		results[i].Personal = p.Personal
		if item.Kind != note.SubjectKind {
			continue
		}
		n, _ := index.Notes().Get(v, item.Subject.ID())
		if p.Checkout.Top != "" {
			notes = append(notes, n)
			places = append(places, i)
		} else if n.Ages() {
			results[i].Result = fingerprint.Result{Reason: "it is about another checkout"}
		}
	}
	var code project.CodeReading
	if anchored := slices.DeleteFunc(slices.Clone(notes), func(n note.Note) bool { return !n.Ages() }); len(anchored) > 0 {
		code = p.ReadCode(ctx, reach, anchored, nil)
	}
	unlanded := recording.UnlandedAmong(ctx, p, v, code, notes)
	for i, n := range notes {
		results[places[i]].Warning = unlanded.Warning(n)
		if n.Ages() {
			results[places[i]].Result = code.OfNote(n)
		}
	}
	return results
}

func resultOf(v *index.View, item Item) Result {
	r := Result{
		Hit: HitOf(item.Memo, item.Passage), Time: item.Time, Why: lists.NonNil(item.Why), Score: math.Round(item.Score*1000) / 1000,
		Result: fingerprint.Result{State: fingerprint.Unanchored},
	}
	r.Ref = item.Ref
	if item.Row == 0 {
		_, r.ID, _ = strings.Cut(item.Ref, ":")
	}
	if item.Kind == library.SubjectKind {
		r.Warning = library.Withdrawn(item.Body)
	}
	if item.Card != "" {
		r.CardStatus = v.StatusOf(item.Card)
	}
	return r
}

// heading says on one line what r is: its ref, kind, title, card, age and
// freshness. The title takes at most size bytes.
func (r Result) heading(now time.Time, size int) string {
	what := text.Line(r.Title, size)
	if r.Kind == library.SubjectKind {
		what = "" // Its ref has its name.
	} else if what == "" {
		what = r.Kind
	}
	var about []string
	if r.Personal {
		about = append(about, "personal")
	} else if r.ProjectID != "" {
		about = append(about, "in project "+r.Project)
	}
	if r.Kind == card.SubjectKind {
		about = append(about, r.CardStatus)
	} else if r.Callsign != "" {
		about = append(about, text.Join(", ", "on "+r.Callsign, r.CardStatus))
	}
	if !r.Time.IsZero() {
		about = append(about, text.Ago(r.Time, now))
	}
	if r.State != fingerprint.Unanchored {
		about = append(about, text.Line(r.String(), size))
	}
	if r.Warning != "" {
		about = append(about, r.Warning)
	}
	return text.Join(" ", text.Safe(r.Ref), what, "("+strings.Join(about, "; ")+")")
}

// Cautions says on one line why r may not hold for this checkout, or is "".
func (r Result) Cautions() string {
	var cautions []string
	if r.Personal {
		cautions = append(cautions, "personal")
	}
	if r.State != fingerprint.Unanchored && r.State != fingerprint.Fresh {
		cautions = append(cautions, text.Line(r.String(), passageSize))
	}
	return text.Join("; ", append(cautions, r.Warning)...)
}
