package sync_test

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/dipper/dipper/internal/ui/demo/scratch"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sync"
)

func Example() {
	ctx := context.Background()
	m, remove := scratch.Project(ctx) // A program calls memory.Open.
	defer remove()

	remote := filepath.Join(filepath.Dir(m.Root), "memory.git")
	if _, err := sync.Connect(ctx, m, sync.ConnectRequest{Remote: remote, Create: true}); err != nil {
		panic(err)
	}
	shared, err := sync.Share(ctx, m, memory.Transfer{})
	if err != nil {
		panic(err)
	}
	fmt.Println(shared.Sent, "sent,", shared.Unsynced, "left")
	// Output: 1 sent, 0 left
}
