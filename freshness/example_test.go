package freshness_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/ui/demo/scratch"
)

func Example() {
	ctx := context.Background()
	m, remove := scratch.Project(ctx) // A program calls memory.Open.
	defer remove()

	c, err := cards.Create(ctx, m, cards.CreateRequest{Patch: cards.Patch{Title: new("Limit requests"), Checks: &[]string{"git version"}}})
	if err != nil {
		panic(err)
	}
	verified, err := freshness.Verify(ctx, m, freshness.VerifyRequest{Card: c.ID})
	if err != nil {
		panic(err)
	}
	fmt.Println(verified.Passed, verified.Evidence[0].State)

	// The pass says nothing of code that was written after it.
	if err := os.WriteFile(filepath.Join(m.Dir, "limit.go"), []byte("package limit\n"), 0o600); err != nil {
		panic(err)
	}
	later, err := freshness.ListEvidence(ctx, m, freshness.ListEvidenceRequest{Card: c.ID})
	if err != nil {
		panic(err)
	}
	fmt.Println(later.Evidence[0].Passed, later.Evidence[0].State)
	// Output:
	// true fresh
	// true stale
}
