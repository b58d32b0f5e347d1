package skills_test

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/dipper/dipper/internal/ui/demo/scratch"
	"github.com/dipper/dipper/skills"
)

func Example() {
	ctx := context.Background()
	m, remove := scratch.Project(ctx) // A program calls memory.Open.
	defer remove()

	to := filepath.Join(filepath.Dir(m.Root), "skills")
	exported, err := skills.Export(ctx, m, skills.ExportRequest{Name: "dipper", To: to})
	if err != nil {
		panic(err)
	}
	fmt.Println(filepath.Base(exported.Skills[0].Path))
	// Output: dipper
}
