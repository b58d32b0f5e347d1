package cards

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// CreateRequest is a new card's keys. Only the title is needed.
type CreateRequest struct {
	Patch
	// Name is a word that the card will answer to, besides its callsign.
	Name string `json:"name,omitempty" limit:"title" jsonschema:"a word that the card will answer to, besides its callsign"`
	memory.Authored
}

// Foresee lists the problems that can be told without the store.
func (r CreateRequest) Foresee() []string { return r.Onto(card.Blank()).Problems() }

// Problems lists what is wrong with the name: it must work as an argument.
func (r CreateRequest) Problems() []string {
	unusable := func(c rune) bool { return unicode.IsSpace(c) || !unicode.IsGraphic(c) }
	if strings.HasPrefix(r.Name, "-") || strings.ContainsFunc(r.Name, unusable) {
		return []string{"name must be one word that does not start with a hyphen, such as token-bucket; the outcome goes in title"}
	}
	return nil
}

// Create makes a card. A retry returns the first.
func Create(ctx context.Context, m *memory.Memory, req CreateRequest) (Result, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (Result, error) {
		var id string
		err := p.Write(ctx, func(v *index.View) ([]event.Draft, error) {
			pl := project.NewPlan(v, p.CleanPath)
			item := pl.Create("", "", req.Patch)
			if req.Name != "" {
				item.Content.Aliases = []string{req.Name}
			}
			drafts, err := pl.Events()
			if err != nil {
				return nil, err
			}
			id = item.Card.ID
			first, isRetry := firstTry(p, v, item.Content)
			if !isRetry {
				err = nameIsFree(v, req.Name)
			}
			if err != nil {
				return nil, err
			}
			admitChecks(p, drafts)
			if isRetry {
				id = first.ID
				return nil, nil
			}
			return drafts, nil
		})
		if err != nil {
			return Result{}, err
		}
		return cardResult(ctx, p, id)
	})
}

// firstTry returns the open card that the same actor has just made with the same content and name.
func firstTry(p *project.Project, v *index.View, content card.Content) (card.Card, bool) {
	first, ok := index.Cards().Newest(v, index.CreatedKey(p.Actor, content.Revision()))
	open := ok && !first.IsRetired() && first.Status() != card.Done
	return first, open && p.IsRecent(first.Created.Time) && slices.Equal(first.Aliases.Values(), content.Aliases)
}

func nameIsFree(v *index.View, name string) error {
	if name == "" {
		return nil
	}
	holder, taken := index.Cards().Newest(v, index.NameKey(name))
	if !taken {
		holder, taken = index.Cards().Get(v, strings.ToLower(name))
	}
	if !taken {
		return nil
	}
	return fault.Conflict(fault.CodeExists, "%q is the name of %s: %s", text.Clip(name, 80), holder.Callsign(), text.Line(holder.Title.Value(), 80)).
		WithHint("choose another name, or change that card with `dipper card edit %s`", holder.Callsign())
}
