package app

import (
	"os"
	"path/filepath"
	"time"

	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/gate"
	"github.com/dipper/dipper/internal/local"
)

// A hold is what the stop gate keeps of one goal in one conversation.
type hold struct {
	gate.Tally
	// Since is the earliest time that is taken to be within the conversation.
	Since time.Time `json:"since"`
	// Passes lists the commands that passed at the tally's mark.
	Passes []string `json:"passes,omitempty"`
}

// holdOn returns a conversation's hold on a goal in a folder, and its file.
//
// A conversation is first heard of when it stops, perhaps just after a blocked
// handoff. So a new hold reaches a little way back, but not past another's stop.
func (a *App) holdOn(top, goal, conversation string) (hold, local.File[hold]) {
	file := local.At[hold](a.agentsDir("holds", digest.Of([]string{top, goal, conversation})+".json"))
	lastStop := local.At[time.Time](a.agentsDir("holds", digest.Of([]string{top, goal})+".json"))
	h, now := file.Recall(), a.Now().UTC()
	if h.Since.IsZero() {
		if h.Since = lastStop.Recall(); h.Since.Before(now.Add(-retryWindow)) {
			h.Since = now.Add(-retryWindow)
		}
		a.forgetHolds(filepath.Dir(file.Path))
		_ = file.Jot(h) // A block tries again, and lets go if it fails.
	}
	_ = lastStop.Jot(now)
	return h, file
}

// forgetHolds removes the tallies of conversations that have been silent for a month.
func (a *App) forgetHolds(dir string) {
	entries, _ := os.ReadDir(dir) // What stays only takes a little room.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && a.Now().Sub(info.ModTime()) > 30*24*time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
