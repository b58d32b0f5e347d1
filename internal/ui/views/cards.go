package views

import (
	"context"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// LatestOfCard returns the last page of a card's history, of at most limit events.
func LatestOfCard(ctx context.Context, m *memory.Memory, card string, limit int) (memory.History, error) {
	req := cards.HistoryRequest{Card: card, Paging: memory.Paging{Limit: &limit}}
	h, err := cards.ShowHistory(ctx, m, req)
	req.Offset = h.Total - limit
	if err == nil && req.Offset > 0 {
		return cards.ShowHistory(ctx, m, req)
	}
	return h, err
}

// A CardName is a name that a card answers to.
type CardName struct {
	Name, Title string
}

// CardNames returns some of the names that start with prefix, for a shell to
// complete. With no prefix they are those of unfinished work.
func CardNames(ctx context.Context, m *memory.Memory, prefix string) ([]CardName, error) {
	const most = 200
	return project.Query(ctx, m, &prefix, func(_ *project.Project, v *index.View) ([]CardName, error) {
		found := index.Cards().KeyedFrom(v, index.NameKey(prefix), most)
		if prefix == "" {
			found = lists.Map(v.ListCards(index.CardFilter{Unfinished: true}, index.Page{Limit: most}), func(c index.Listed) card.Card { return c.Card })
		}
		var names []CardName
		for _, c := range found {
			for _, name := range append([]string{c.Callsign()}, c.Aliases.Values()...) {
				if strings.HasPrefix(strings.ToLower(name), strings.ToLower(prefix)) {
					names = append(names, CardName{Name: name, Title: c.Title.Value()})
				}
			}
		}
		return names, nil
	})
}
