package sessions

import (
	"os"
	"path/filepath"
	"time"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/gate"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/memory"
)

// A goalTally is what the stop gate keeps of one goal in one conversation.
type goalTally struct {
	gate.Tally
	// Since is the earliest time that is taken to be within the conversation.
	Since time.Time `json:"since"`
	// Passes lists the commands that passed at the tally's mark.
	Passes []string `json:"passes,omitempty"`
}

// tallyOf returns a conversation's tally of a goal in a folder, and its file.
//
// A conversation is first heard of when it stops, perhaps just after a blocked
// handoff. So a new tally reaches a little way back, but not past another's stop.
func tallyOf(m *memory.Memory, folder, goal, conversation string) (goalTally, local.File[goalTally]) {
	file := local.At[goalTally](local.Root(m.Root).Tally(folder, goal, conversation))
	lastStop := local.At[time.Time](local.Root(m.Root).Tally(folder, goal))
	h, now := file.Recall(), m.Now().UTC()
	if h.Since.IsZero() {
		h.Since = lastStop.Recall()
		if h.Since.Before(now.Add(-project.RetryWindow)) {
			h.Since = now.Add(-project.RetryWindow)
		}
		forgetTallies(m, filepath.Dir(file.Path))
		_ = file.Jot(h) // A block tries again, and lets go if it fails.
	}
	_ = lastStop.Jot(now)
	return h, file
}

// forgetTallies removes the tallies of conversations that have been silent for a month.
func forgetTallies(m *memory.Memory, dir string) {
	entries, _ := os.ReadDir(dir) // What stays only takes a little room.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && m.Now().Sub(info.ModTime()) > 30*24*time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
