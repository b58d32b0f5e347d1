// Package app has one method for each use case: a request in, a result out.
// Every front end stands on it, and its request and result types are the JSON
// that users send and see.
//
// It never prints, exits or reads the environment, and it holds no lock or open
// file between calls, so one App may serve many calls at once.
package app

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/dipper/dipper/internal/disk"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory"
)

// An App is Dipper, as one caller sees it from one folder.
type App struct {
	// Root is the absolute path of the folder that holds every project.
	Root string
	// Dir is the caller's working folder.
	Dir    string
	Caller Caller
	// Now tells the time.
	Now func() time.Time
	// Warn is told of what went wrong without failing the call. It may be nil.
	Warn func(message string)
	// Sync says how a call may use the network unasked.
	Sync Syncing
}

func (a *App) warn(format string, args ...any) {
	if a.Warn != nil {
		a.Warn(fmt.Sprintf(format, args...))
	}
}

// A home is the folder of one project under the root.
type home string

func (a *App) projectsDir() string { return filepath.Join(a.Root, "projects") }

func (a *App) home(projectID string) home { return home(filepath.Join(a.projectsDir(), projectID)) }

// store is the bare repository: the only part that syncs.
func (h home) store() string { return filepath.Join(string(h), "store.git") }

// cache holds what is disposable.
func (h home) cache(elem ...string) string {
	return filepath.Join(append([]string{string(h), "cache"}, elem...)...)
}

// local holds the state of this machine.
func (h home) local(elem ...string) string {
	return filepath.Join(append([]string{string(h), "local"}, elem...)...)
}

// explain puts the failures of the machine that have a known mend into words.
func (a *App) explain(err error) error {
	switch {
	case err == nil || !fault.Is(fault.From(err), "failed"):
		return err
	case disk.Refused(err):
		return fault.Environment("read-only", "Dipper's root is read-only here: %w", err).WithHint("%s", a.writableHint())
	case errors.Is(err, memory.ErrDamaged):
		return fault.Environment("damaged", "the store is damaged: %w", err).WithHint("run `dipper doctor --fix`, which deletes nothing")
	case disk.Full(err):
		return fault.Environment("disk-full", "the disk is full: %w", err).
			WithHint("free some space under %s, then run the command again", a.Root)
	}
	return err
}

func (a *App) writableHint() string {
	return fmt.Sprintf("make %s writable; in an agent's sandbox, add it to sandbox.filesystem.allowWrite (Claude Code) "+
		"or to writable_roots under [sandbox_workspace_write] (Codex)", a.Root)
}

// newID returns 128 random bits, in hex.
func newID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // It never fails.
	return hex.EncodeToString(id[:])
}

// DefaultLimit is the length of a list for which no limit is given.
const DefaultLimit = 50

// Paging asks for a part of a list.
type Paging struct {
	// Limit is DefaultLimit if nil. Zero asks for everything.
	Limit  *int `json:"limit,omitempty"`
	Offset int  `json:"offset,omitempty"`
}

// Problems lists what is wrong with p.
func (p Paging) Problems() []string {
	if p.Offset < 0 || p.Limit != nil && *p.Limit < 0 {
		return []string{"limit and offset cannot be negative"}
	}
	return nil
}

func (p Paging) page() index.Page {
	if p.Limit == nil {
		return index.Page{Limit: DefaultLimit, Offset: p.Offset}
	}
	return index.Page{Limit: *p.Limit, Offset: p.Offset}
}

// Paged says how long the whole of a list is, and where this part starts.
type Paged struct {
	Total  int `json:"total"`
	Offset int `json:"offset"`
}

func (p Paging) of(total int) Paged { return Paged{total, p.Offset} }

// pageOf returns the part of list that p asks for.
func pageOf[T any](list []T, p Paging) []T {
	page := p.page()
	list = list[min(len(list), page.Offset):]
	if page.Limit > 0 {
		list = list[:min(len(list), page.Limit)]
	}
	return list
}

// each converts a list. The result is never nil, so that JSON shows [].
func each[T, R any](list []T, convert func(T) R) []R {
	out := make([]R, len(list))
	for i, v := range list {
		out[i] = convert(v)
	}
	return out
}

// listed returns list, or an empty one in place of nil.
func listed[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// orNull returns nil for "", so that JSON shows null.
func orNull(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
