// Command client uses Dipper as another module would. Its argument is the root.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
)

func main() {
	ctx := context.Background()
	m := must(memory.Open(os.Args[1], "."))
	m.Caller = memory.Caller{Flag: "client", Trusted: true}
	must(memory.Init(ctx, m, memory.InitRequest{}))

	patch := cards.Patch{Title: new("Limit requests per key"), Checks: &[]string{"git version"}}
	card := must(cards.Create(ctx, m, cards.CreateRequest{Patch: patch}))
	must(sessions.Start(ctx, m, sessions.StartRequest{Card: card.Callsign}))
	progress := sessions.CheckpointRequest{Summary: "It works"}
	handed := must(sessions.Handoff(ctx, m, sessions.HandoffRequest{CheckpointRequest: progress, Status: sessions.Done}))
	fmt.Println(handed.Card.Title, "is", handed.Card.Status, "and", handed.Card.Proof)
}

func must[R any](result R, err error) R {
	if err != nil {
		log.Fatal(err)
	}
	return result
}
