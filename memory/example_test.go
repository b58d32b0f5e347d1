package memory_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/dipper/dipper/internal/ui/demo/scratch"
	"github.com/dipper/dipper/memory"
)

func Example() {
	ctx := context.Background()
	m, remove := scratch.Project(ctx) // A program calls memory.Open.
	defer remove()

	_, err := memory.AddNote(ctx, m, memory.AddNoteRequest{Text: "One ticker per key leaks goroutines", Kind: memory.DeadEnd})
	if err != nil {
		panic(err)
	}
	found, err := memory.Search(ctx, m, memory.SearchRequest{Query: "ticker"})
	if err != nil {
		panic(err)
	}
	fmt.Println(found.Total, found.Results[0].Title)
	// Output: 1 dead-end
}

func ExampleError() {
	ctx := context.Background()
	m, remove := scratch.Project(ctx) // A program calls memory.Open.
	defer remove()

	_, err := memory.ShowDocument(ctx, m, memory.ShowDocumentRequest{Name: "design"})
	if refusal, ok := errors.AsType[*memory.Error](err); ok {
		fmt.Println(refusal.Code)
		fmt.Println(refusal.Message)
	}
	// Output:
	// unknown-document
	// the Library has no document "design"
}
