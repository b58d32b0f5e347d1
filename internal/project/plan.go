package project

import (
	"github.com/dipper/dipper/internal/rules/plan"
	"github.com/dipper/dipper/internal/store/index"
)

// NewPlan starts a plan of changes to the cards in v. cleanPath is Project.CleanPath
// for paths that were typed, and Project.FiledPath for those in a file.
func NewPlan(v *index.View, cleanPath func(string) (string, error)) *plan.Plan {
	return plan.New(planTarget{v, cleanPath})
}

// A planTarget answers a plan's questions from the index.
type planTarget struct {
	*index.View
	cleanPath func(string) (string, error)
}

func (t planTarget) CardID(name string) (string, error) {
	c, err := FindCard(t.View, name)
	return c.ID, err
}

func (t planTarget) NameTaken(name string) bool {
	_, taken := index.Cards().Newest(t.View, index.NameKey(name))
	return taken
}

func (t planTarget) HasDocument(name string) bool {
	_, exists := index.Documents().Get(t.View, name)
	return exists
}

func (t planTarget) CleanPath(path string) (string, error) { return t.cleanPath(path) }

func (planTarget) NewID() string { return NewID() }
