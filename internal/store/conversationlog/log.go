// Package conversationlog keeps a project's conversations up to date with the
// clients' transcripts. The transcript is the source and hooks only point to it,
// because no hook fires at a kill: whichever command needs the conversations
// next reads on from where the last one stopped.
package conversationlog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/sqlitefile"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/transcript"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/store/conversationdb"
	"github.com/dipper/dipper/internal/store/local"
)

// Settings say whether a project's transcripts are read, and from where.
type Settings struct {
	Enabled bool `json:"enabled"`
	// Homes are the clients' folders, as they were whenever reading was enabled. They
	// are kept because a hook or an MCP server may run without the user's variables.
	Homes []transcript.Home `json:"homes"`
	// Tops are all the worktrees that the project has had, the removed ones too.
	Tops []string `json:"tops"`
}

// SettingsOf returns the file of a project's settings.
func SettingsOf(home local.Home) local.File[Settings] {
	return local.At[Settings](home.ConversationSettings())
}

// Kept reports whether a project has any conversations on this machine, enabled or not.
func Kept(home local.Home) bool {
	_, err := os.Stat(home.Conversations())
	return err == nil
}

// How long a write waits for another to finish.
const (
	// Hasty suits what an agent waits for. What it cannot save in that time, it
	// keeps in memory, and the next command reads again.
	Hasty = time.Second
	// Patient suits what a person asked for.
	Patient = time.Minute
)

// A Log is a project's conversations, open for the length of one call.
type Log struct {
	// DB does not have what could not be saved. Load and Latest do.
	DB       *conversationdb.DB
	Settings Settings
	// Now tells the time.
	Now func() time.Time

	home local.Home
	// checkout is zero if the caller is in none.
	checkout checkout.Checkout
	// unwritable is why nothing can be saved, once that has shown. unsaved then holds what was read.
	unwritable error
	unsaved    map[string]conversation.Conversation
}

// Open opens a project's log, and makes it if there is none.
func Open(ctx context.Context, home local.Home, c checkout.Checkout, patience time.Duration) (*Log, error) {
	l := &Log{Settings: SettingsOf(home).Recall(), Now: time.Now, home: home, checkout: c, unsaved: map[string]conversation.Conversation{}}
	db, err := conversationdb.Open(ctx, home.Conversations(), patience)
	if err != nil {
		return nil, l.explain(err)
	}
	l.DB = db
	return l, nil
}

// Close ends the use of l.
func (l *Log) Close() { l.DB.Close() }

// Err returns the first failure to read the database.
func (l *Log) Err() error { return l.explain(l.DB.Err()) }

// Unsaved returns why what was read could not be saved, if it could not.
func (l *Log) Unsaved() error { return l.explain(l.unwritable) }

func (l *Log) explain(err error) error {
	path := l.home.Conversations()
	switch {
	case err == nil:
		return nil
	case sqlitefile.Corrupt(err) || errors.Is(err, conversationdb.ErrDamaged):
		return fault.Environment(fault.CodeDamaged, "the conversations in %s are damaged: %w", path, err).WithHint("%s", MendDamage)
	case errors.Is(err, conversationdb.ErrNewer):
		return fault.Environment(fault.CodeStoreFormat, "cannot use %s: %w", path, err).WithHint("upgrade Dipper")
	case sqlitefile.Busy(err) || errors.Is(err, conversationdb.ErrInUse):
		return fault.Environment(fault.CodeLocked, "another process is using %s: %w", path, err).WithHint("run the command again")
	case sqlitefile.Unwritable(err):
		return fault.Environment(fault.CodeReadOnly, "cannot write %s: %w", path, err).
			WithHint("run the command outside the sandbox, or make room on the disk")
	}
	return fmt.Errorf("use %s: %w", path, err)
}

// Load returns a conversation, which is zero if there is none with this id.
func (l *Log) Load(id string) conversation.Conversation {
	if c, ok := l.unsaved[id]; ok {
		return c
	}
	return l.DB.Load(id)
}

// Latest returns the last few conversations of a worktree, the latest first.
func (l *Log) Latest(worktree string, limit int) []conversation.Head {
	heads := l.withUnsaved(l.DB.Latest(worktree, limit), func(h conversation.Head) bool { return h.Worktree == worktree })
	return heads[:min(len(heads), limit)]
}

// List returns a page of the conversations that f selects, the latest first, and
// how many it selects. A limit of 0 is none.
func (l *Log) List(f conversationdb.Filter, limit, offset int) ([]conversation.Head, int) {
	if len(l.unsaved) == 0 {
		return l.DB.List(f, limit, offset), l.DB.Count(f)
	}
	heads := l.withUnsaved(l.DB.List(f, 0, 0), func(h conversation.Head) bool {
		claimed := slices.ContainsFunc(l.DB.Claims(h.ID), func(c conversation.Claim) bool { return c.Card == f.Card })
		return (f.Client == "" || f.Client == h.Client) && (f.Card == "" || claimed)
	})
	page := heads[min(len(heads), offset):]
	return page[:min(len(page), cmp.Or(limit, len(page)))], len(heads)
}

// withUnsaved brings a list up to date with those unsaved conversations that are wanted.
func (l *Log) withUnsaved(saved []conversation.Head, wanted func(conversation.Head) bool) []conversation.Head {
	heads := slices.DeleteFunc(saved, func(h conversation.Head) bool { return l.unsaved[h.ID].ID != "" })
	for _, id := range slices.Sorted(maps.Keys(l.unsaved)) {
		if h := l.unsaved[id].Head; !h.Last.IsZero() && wanted(h) {
			heads = append(heads, h)
		}
	}
	slices.SortStableFunc(heads, func(a, b conversation.Head) int { return b.Last.Compare(a.Last) })
	return heads
}

// Find returns the conversation that a name stands for: its ref, or the start of
// its id or of its client's.
func (l *Log) Find(name string) (conversation.Head, error) {
	const most = 10
	prefix, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(name), conversation.RefKind+":"), "/")
	heads := l.withUnsaved(l.DB.Starting(prefix, most), func(h conversation.Head) bool {
		return strings.HasPrefix(h.ID, strings.ToLower(prefix)) || strings.HasPrefix(h.ClientID, prefix)
	})
	switch {
	case l.Err() != nil:
		return conversation.Head{}, l.Err()
	case len(heads) == 0 || prefix == "":
		return conversation.Head{}, Unknown(name)
	case len(heads) == 1:
		return heads[0], nil
	}
	var candidates []string
	for _, h := range heads {
		candidates = append(candidates, h.Short()+" "+h.Title)
	}
	return conversation.Head{}, fault.Usage(fault.CodeAmbiguous, "%q names several conversations", text.Clip(name, 80)).
		Because(candidates...).WithHint("give more of its id")
}

// Unknown is the error for a name that stands for no conversation.
func Unknown(name string) error {
	return fault.Usage(fault.CodeUnknownRef, "this machine has no conversation %q", text.Clip(name, 80)).
		WithHint("see `dipper conversation list`; conversations stay on the machine where they were held")
}

// Files returns the files that a conversation edited, in order of name.
func (l *Log) Files(id string) []string {
	if c, ok := l.unsaved[id]; ok {
		return slices.Sorted(slices.Values(conversation.Summarize(c.Records).Files))
	}
	return l.DB.Files(id)
}
