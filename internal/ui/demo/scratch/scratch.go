// Package scratch gives the examples of the Go API a project to work on.
package scratch

import (
	"context"
	"os"
	"path/filepath"

	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/memory"
)

// Project makes a git checkout and its project in a temporary folder, which
// remove deletes. It panics on failure, since an example has nobody to tell.
func Project(ctx context.Context) (m *memory.Memory, remove func()) {
	top, err := os.MkdirTemp("", "dipper-example")
	check(err)
	m, err = memory.Open(filepath.Join(top, "root"), filepath.Join(top, "checkout"))
	check(err)
	m.Caller = memory.Caller{Flag: "example", Trusted: true}
	check(os.Mkdir(m.Dir, 0o700))
	_, err = gitcmd.Checkout(m.Dir).Run(ctx, "init", "--quiet")
	check(err)
	_, err = memory.Init(ctx, m, memory.InitRequest{Name: "gateway"})
	check(err)
	return m, func() { _ = os.RemoveAll(top) }
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
