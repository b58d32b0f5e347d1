package app

import (
	"context"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/sessions"
)

// CardRequest names a card.
type CardRequest struct {
	Card string `json:"card" need:""`
}

// A CardDetail is a card with what has gathered around it. Each list holds the
// first or latest few; the totals count all.
type CardDetail struct {
	Card
	// Next is the latest next step that a checkpoint or a handoff named.
	Next           string             `json:"next"`
	LastCheckpoint *sessions.Progress `json:"lastCheckpoint"`
	LastHandoff    *sessions.Progress `json:"lastHandoff"`
	// Related holds the parent and the dependencies.
	Related       []CardSummary `json:"related"`
	Children      []CardSummary `json:"children"`
	ChildrenTotal int           `json:"childrenTotal"`
	Notes         []Note        `json:"notes"`
	NotesTotal    int           `json:"notesTotal"`
	Evidence      []Evidence    `json:"evidence"`
	EvidenceTotal int           `json:"evidenceTotal"`
	// Waivers and DroppedChecks are all the ways in which it has got round its checks.
	Waivers       []cards.Waiver       `json:"waivers"`
	DroppedChecks []cards.DroppedCheck `json:"droppedChecks"`
	Problems      []string             `json:"problems"`
}

// few is the length of the lists that come with a card.
const few = 20

// ShowCard returns one card.
func (a *App) ShowCard(ctx context.Context, req CardRequest) (CardDetail, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (CardDetail, error) {
		c, err := findCard(v, req.Card)
		if err != nil {
			return CardDetail{}, err
		}
		return p.detail(ctx, v, c.ID), nil
	})
}

func (p *project) detail(ctx context.Context, v *index.View, id string) CardDetail {
	c, _ := v.Card(id)
	d := CardDetail{Card: p.card(v, c), Problems: listed(cardProblems(v, id))}
	next, _ := index.Progress().Newest(v, index.NextKey(id))
	d.Next = next.Next
	if last, ok := lastProgress(v, id, sessions.TypeCheckpoint); ok {
		d.LastCheckpoint = &last
	}
	if last, ok := lastProgress(v, id, sessions.TypeHandoff); ok {
		d.LastHandoff, last.Commits = &last, listed(last.Commits)
	}

	related := append([]string{c.Parent.Value()}, d.DependsOn...)
	d.Related = p.summariesOf(v, related[:min(len(related), few)])
	children := v.Graph().Children(id)
	d.Children, d.ChildrenTotal = p.summariesOf(v, children[:min(len(children), few)]), len(children)

	own := index.Filter{Card: id}
	latest, notesTotal := firstOf(v, index.Notes(), own, few)
	results, evidenceTotal := firstOf(v, index.Evidence(), own, few)
	a := p.age(ctx, scopesOnly, latest, results)
	d.Notes, d.NotesTotal = a.notes(latest), notesTotal
	d.Evidence, d.EvidenceTotal = a.evidence(v, results), evidenceTotal
	d.Waivers, d.DroppedChecks = listed(c.Waivers), listed(c.DroppedChecks)
	return d
}

// firstOf returns up to limit of what f selects, and how many there are. A
// limit of 0 returns all.
func firstOf[S any](v *index.View, kind index.Kind[S], f index.Filter, limit int) ([]S, int) {
	list := kind.List(v, f, index.Page{Limit: limit})
	if limit == 0 || len(list) < limit {
		return list, len(list)
	}
	return list, kind.Count(v, f)
}

func lastProgress(v *index.View, card, eventType string) (sessions.Progress, bool) {
	return index.Progress().Latest(v, index.Filter{Card: card, Tag: eventType})
}

// cardProblems lists what a merge, damage or a newer version has left wrong with a card.
func cardProblems(v *index.View, id string) []string {
	var lines []string
	if v.OnCycle(id) {
		lines = append(lines, "Cycle: "+cards.Path(cards.Cycle(v.Graph(), id), cards.Callsign)+
			". Break it with `dipper card edit CARD --remove-depends-on CARD` or `--remove-parent`.")
	}
	problems, _ := v.ProblemsOf(id, index.Page{Limit: few})
	return append(lines, each(problems, index.Problem.String)...)
}
