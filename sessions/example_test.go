package sessions_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/ui/demo/scratch"
	"github.com/dipper/dipper/sessions"
)

func Example() {
	ctx := context.Background()
	m, remove := scratch.Project(ctx) // A program calls memory.Open.
	defer remove()

	c, err := cards.Create(ctx, m, cards.CreateRequest{Patch: cards.Patch{Title: new("Limit requests per key")}})
	if err != nil {
		panic(err)
	}
	if _, err := sessions.Start(ctx, m, sessions.StartRequest{Card: c.ID}); err != nil {
		panic(err)
	}
	progress := sessions.CheckpointRequest{Summary: "The bucket takes tokens", Next: "Write Refill"}
	if _, err := sessions.Handoff(ctx, m, sessions.HandoffRequest{CheckpointRequest: progress}); err != nil {
		panic(err)
	}

	// Another agent, which knows nothing, takes the card up.
	m.Caller.Flag = "second"
	started, err := sessions.Start(ctx, m, sessions.StartRequest{Next: true})
	if err != nil {
		panic(err)
	}
	fmt.Println(started.Card.Title, strings.Contains(started.Brief, "Write Refill"))
	// Output: Limit requests per key true
}
