package stars_test

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/internal/ui/demo/scratch"
	"github.com/dipper/dipper/stars"
)

func Example() {
	ctx := context.Background()
	m, remove := scratch.Project(ctx) // A program calls memory.Open.
	defer remove()

	const tagged = "The repository has the tag v1"
	star := stars.Star{
		Goal: "The first version is released", ForWhom: "The people who wait to install it",
		Requirements: []string{tagged},
		Checks:       map[string]string{tagged: "git tag lists v1"},
		Proofs:       map[string]string{tagged: "git rev-parse --verify refs/tags/v1"},
		OutOfScope:   []string{"Release notes"}, StopRule: "Stop when the gate exits 0", FirstAction: "Run the tests",
	}
	if _, err := stars.Set(ctx, m, stars.SetRequest{Name: "release", Star: star}); err != nil {
		panic(err)
	}
	verdict, err := stars.Gate(ctx, m, stars.GateRequest{Name: "release"})
	if err != nil {
		panic(err)
	}
	fmt.Println(verdict.Met, verdict.Outcome)
	// Output: false failed
}
