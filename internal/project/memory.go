// Package project is the kernel under every use case. It opens the caller's
// project for the length of one call, and offers three ways to use it: [Query]
// reads it, [Command] writes to it and sees that the write reaches the remote,
// and [Use] is for a call that does neither in the usual way. It also has the
// results that several use cases share.
package project

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/store/gitstore"
	"github.com/dipper/dipper/internal/store/local"
)

// A Memory is Dipper, as one caller sees it from one folder.
type Memory struct {
	// Root is the absolute path of the folder that holds every project.
	Root string
	// Dir is the caller's working folder.
	Dir    string
	Caller Caller
	// Personal makes calls work on the owner's personal memory, which holds in every
	// project, in place of the project that Dir is linked to.
	Personal bool
	// Now tells the time.
	Now func() time.Time
	// Warn is told of what went wrong without failing the call. It may be nil.
	Warn func(message string)
	// Sync says how a call may use the network unasked.
	Sync Syncing
	// withoutCheckout is the id of a project to open although Dir is no checkout of it.
	withoutCheckout string
	// typedIn is the caller's own folder, if Dir was moved to another project's checkout.
	typedIn string
}

// TypedIn returns the folder from which a file that the caller names is found.
func TypedIn(m *Memory) string { return cmp.Or(m.typedIn, m.Dir) }

// Warnf tells the caller of something that went wrong without failing the call.
func Warnf(m *Memory, format string, args ...any) {
	if m.Warn != nil {
		m.Warn(fmt.Sprintf(format, args...))
	}
}

// ProjectsDir is the folder of this machine's projects.
func ProjectsDir(m *Memory) string { return local.Root(m.Root).Projects() }

// HomeOf is the folder of one project.
func HomeOf(m *Memory, projectID string) local.Home {
	if projectID == PersonalID {
		return local.Root(m.Root).Personal()
	}
	return local.Root(m.Root).Home(projectID)
}

// Explain puts the failures of the machine that have a known mend into words.
func Explain(m *Memory, err error) error {
	switch {
	case err == nil || !fault.Is(fault.From(err), fault.CodeFailed):
		return err
	case m.missedCheckout(err):
		return m.needCheckout()
	case disk.Refused(err):
		return fault.Environment(fault.CodeReadOnly, "Dipper's root is read-only here: %w", err).WithHint("%s", WritableHint(m))
	case errors.Is(err, gitstore.ErrDamaged):
		return fault.Environment(fault.CodeDamaged, "the store is damaged: %w", err).WithHint("run `dipper doctor --fix`, which deletes nothing")
	case disk.Full(err):
		return fault.Environment(fault.CodeDiskFull, "the disk is full: %w", err).
			WithHint("free some space under %s, then run the command again", m.Root)
	}
	return err
}

// WritableHint says how to let Dipper write to its root.
func WritableHint(m *Memory) string {
	return fmt.Sprintf("make %s writable; in an agent's sandbox, add it to sandbox.filesystem.allowWrite (Claude Code) "+
		"or to writable_roots under [sandbox_workspace_write] (Codex)", m.Root)
}

// NewID returns 128 random bits, in hex.
func NewID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // It never fails.
	return hex.EncodeToString(id[:])
}

// OrNull returns nil for "", so that JSON shows null.
func OrNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
