package local

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"path/filepath"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/text"
)

// A Home is the folder of one project under the root. Its methods name every
// file that Dipper keeps there; docs/format.md says what each holds.
//
// An id that may have come by sync is hashed or escaped before it names a file.
type Home string

// Store is the bare repository: the only part that syncs.
func (h Home) Store() string { return filepath.Join(string(h), "store.git") }

// Cache holds what can be made again.
func (h Home) Cache(elem ...string) string {
	return filepath.Join(string(h), "cache", filepath.Join(elem...))
}

// State is the folder of what never syncs and cannot be made again.
func (h Home) State() string { return filepath.Join(string(h), "local") }

func (h Home) state(elem ...string) string { return filepath.Join(h.State(), filepath.Join(elem...)) }

// Places lists the worktrees that have state.
func (h Home) Places() string { return h.state("places.json") }

// Cursor holds how much of a card one actor has seen from one worktree.
func (h Home) Cursor(card, actor, place string) string {
	return h.state("seen", digest.Of([]string{card, actor, place})+".json")
}

// Marks holds how worktrees stood at a work session's last checkpoint.
func (h Home) Marks(work string) string { return h.state("work", digest.Of(work)+".json") }

// Baseline holds how the worktree stood when work on a card began.
func (h Home) Baseline(card string) string { return h.state("baselines", digest.Of(card)+".json") }

// Approval holds one command that this machine may run.
func (h Home) Approval(command string) string {
	sum := sha256.Sum256([]byte(command))
	return h.state("trust", hex.EncodeToString(sum[:16])+".json")
}

// Outputs holds the untracked files that checks wrote in a worktree.
func (h Home) Outputs(place string) string { return h.state("outputs", place+".json") }

// Packet holds a card's packet (".md") for a worktree, or what it was made from (".json").
func (h Home) Packet(place, card, extension string) string {
	return h.state("packets", place, url.PathEscape(card)+extension)
}

// Gates holds the armed gates of a worktree.
func (h Home) Gates(place string) string { return h.state("gates", place+".json") }

// Blocked holds the conversation in which a blocked handoff was made.
func (h Home) Blocked(handoff string) string { return h.state("blocked", digest.Of(handoff)+".json") }

// JuryFailures holds the commands of a run's members who gave no reply.
func (h Home) JuryFailures(run string) string { return h.state("jury", text.Slug(run)+".json") }

// Consent names the remote that the project was shared with.
func (h Home) Consent() string { return h.state("shared.json") }

// SyncRecord holds how the last exchanges with the remote went.
func (h Home) SyncRecord() string { return h.state("sync.json") }

// SyncLock is held during an exchange with the remote.
func (h Home) SyncLock() string { return h.state("sync.lock") }

// BackgroundLock is held by the one process that works for the project unasked.
func (h Home) BackgroundLock() string { return h.state("background.lock") }
