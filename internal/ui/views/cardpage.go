package views

import (
	"cmp"
	"context"
	"slices"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// CardPageRequest names a card, and says how much of it to read.
type CardPageRequest struct {
	Card string `json:"card" need:""`
	// Each is the length of each of the card's lists, and Moments that of its
	// timeline. Zero asks for the usual length.
	Each, Moments int
}

// A CardPage is a card with its latest events.
type CardPage struct {
	Card
	// Timeline holds the latest events, newest first.
	Timeline      []Moment `json:"timeline"`
	TimelineTotal int      `json:"timelineTotal"`
	// HasRules is true if the project has any rule, which may then apply to the card.
	HasRules bool `json:"hasRules"`
}

// A Moment is one event of a card's timeline, with none of its text cut.
type Moment struct {
	ID string `json:"id"`
	event.Stamp
	Type    string `json:"type"`
	Summary string `json:"summary"`
	// Next is the next step that a checkpoint or a handoff named.
	Next string `json:"next,omitempty"`
	// Run is set if Dipper ran a command.
	Run *RunResult `json:"run,omitempty"`
}

// A RunResult is how a command ended. One that exited 0 has still not passed if
// the code changed under it.
type RunResult struct {
	Passed   bool `json:"passed"`
	ExitCode *int `json:"exitCode"`
}

// ReadCardPage reads a card and its timeline.
func ReadCardPage(ctx context.Context, m *memory.Memory, req CardPageRequest) (CardPage, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (CardPage, error) {
		c, err := project.FindCard(v, req.Card)
		if err != nil {
			return CardPage{}, err
		}
		each := cmp.Or(max(req.Each, 0), project.Few)
		page := CardPage{Card: cardOf(ctx, p, v, c, each), Timeline: []Moment{}}
		page.HasRules = index.Notes().Count(v, index.Filter{Tag: string(note.Rule)}) > 0

		latest := index.Page{Limit: cmp.Or(max(req.Moments, 0), project.DefaultLimit)}
		events, total := v.History(c.ID, latest)
		if total > latest.Limit {
			latest.Offset = total - latest.Limit
			events, _ = v.History(c.ID, latest)
		}
		page.TimelineTotal = total
		for _, stored := range slices.Backward(events) {
			page.Timeline = append(page.Timeline, momentOf(stored.Event))
		}
		return page, nil
	})
}

func momentOf(e event.Event) Moment {
	m := Moment{ID: e.ID, Stamp: e.Stamp(), Type: e.Type, Summary: index.Describe(e)}
	switch e.Subject.Kind() {
	case session.ProgressKind:
		var progress session.Progress
		if progress.Apply(e, event.SawAll) == nil {
			m.Next = progress.Next
		}
	case card.EvidenceKind:
		var evidence card.Evidence
		if evidence.Apply(e, event.SawAll) == nil && evidence.Run != nil {
			m.Run = &RunResult{Passed: evidence.Passed(), ExitCode: evidence.ExitCode}
		}
	}
	return m
}
