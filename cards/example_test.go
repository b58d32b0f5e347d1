package cards_test

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/ui/demo/scratch"
)

func Example() {
	ctx := context.Background()
	m, remove := scratch.Project(ctx) // A program calls memory.Open.
	defer remove()

	first, err := cards.Create(ctx, m, cards.CreateRequest{Patch: cards.Patch{Title: new("Limit requests per key")}})
	if err != nil {
		panic(err)
	}
	second := cards.Patch{Title: new("Send Retry-After"), DependsOn: &[]string{first.Callsign}}
	if _, err := cards.Create(ctx, m, cards.CreateRequest{Patch: second}); err != nil {
		panic(err)
	}

	ready, err := cards.List(ctx, m, cards.ListRequest{Ready: true})
	if err != nil {
		panic(err)
	}
	for _, c := range ready.Cards {
		fmt.Println(c.Title)
	}
	// Output: Limit requests per key
}
