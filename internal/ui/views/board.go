package views

import (
	"context"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// BoardRequest asks for the cards that one screen shows, from one moment.
type BoardRequest struct {
	// Family names any card of the family.
	Family, Tranche string
	// Query keeps the cards that a search for it finds.
	Query          string
	IncludeRetired bool
	Lanes          []LaneRequest
	// Reach is how many cards each lane holds on either side of its place.
	Reach int
	// Follow is the id of a card. The lane that has it is read around it, wherever it has moved.
	Follow string
}

// A LaneRequest asks for the cards around one place in a list.
type LaneRequest struct {
	// Status is empty for cards of every status.
	Status card.Status
	Around int
}

// A Lane is a part of a list of cards, in order of work.
type Lane struct {
	Cards []cards.Card
	memory.Paged
}

// A Board is lanes of cards, and the figures that go around them.
type Board struct {
	// Name is the project's.
	Name string
	// Waiting counts the inbox.
	Waiting int
	// Stages counts the selected cards by CardSummary.Stage. Accepted ones count as done.
	Stages map[string]int
	Lanes  []Lane
}

// ReadBoard reads only the cards that are asked for, however many there are.
func ReadBoard(ctx context.Context, m *memory.Memory, req BoardRequest) (Board, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Board, error) {
		filter, err := project.NarrowCards(v, index.CardFilter{Retired: req.IncludeRetired}, req.Family, req.Tranche)
		if err != nil {
			return Board{}, err
		}
		sieve := v.Sieve(filter, req.Query)
		b := Board{Name: p.Name(v), Waiting: p.CountInbox(v), Stages: map[string]int{}}
		totals := map[card.Status]int{}
		for _, n := range v.CountStages(sieve) {
			b.Stages[cards.CardSummary{Status: n.Status, Ready: n.Ready, Retired: n.Retired}.Stage()] += n.Cards
			totals[n.Status] += n.Cards
			totals[""] += n.Cards
		}
		followed, exists := v.Card(req.Follow)
		for _, lane := range req.Lanes {
			sieve.Status = lane.Status
			around := min(lane.Around, totals[lane.Status]-1)
			if exists && (lane.Status == "" || lane.Status == followed.Status()) {
				if rank, ok := v.Rank(sieve, followed.ID); ok {
					around = rank
				}
			}
			page := index.Page{Offset: max(around-req.Reach, 0), Limit: 2*max(req.Reach, 0) + 1}
			b.Lanes = append(b.Lanes, Lane{Cards: p.Cards(v, v.Sift(sieve, page)), Paged: memory.Paged{Total: totals[lane.Status], Offset: page.Offset}})
		}
		return b, nil
	})
}

// A FamilyProgress is a family's topmost card, and how far the family has come.
type FamilyProgress struct {
	cards.CardSummary
	Total, Done int
}

// ListFamilies lists the families of more than one card, unfinished ones first.
func ListFamilies(ctx context.Context, m *memory.Memory, req memory.Paging) ([]FamilyProgress, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) ([]FamilyProgress, error) {
		return lists.Map(project.Cut(v.CountFamilies(), req), func(f index.FamilyCount) FamilyProgress {
			top, _ := v.Card(f.ID)
			return FamilyProgress{CardSummary: p.Summary(v, top), Total: f.Total, Done: f.Done}
		}), nil
	})
}
