package memory

import (
	"fmt"
	"path/filepath"
	"time"
)

// Open returns the memory under root, as it is seen from the folder dir. It reads
// nothing yet: each use case opens the project that dir's checkout is linked to.
// The command line's root is $DIPPER_ROOT, or else ~/.local/share/dipper.
//
// Set the result's Caller to say who writes. Checks that it stores wait for the
// owner's approval unless Caller.Trusted is set. A claim or a handoff is pushed
// at once if the project is shared; other writes wait for the next sync.
func Open(root, dir string) (*Memory, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, fmt.Errorf("find the root: %w", err)
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("find the working folder: %w", err)
	}
	return &Memory{Root: root, Dir: dir, Now: time.Now}, nil
}
