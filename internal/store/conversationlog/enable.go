package conversationlog

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/transcript"
	"github.com/dipper/dipper/internal/store/local"
)

// MendDamage is the way out of a damaged database.
const MendDamage = "run `dipper conversation enable`, which replaces the file with what the clients' transcripts still hold"

// Enable lets a project's transcripts be read from homes, and returns its log,
// not yet caught up. changed is false if they were read from there already.
func Enable(ctx context.Context, home local.Home, c checkout.Checkout, homes []transcript.Home) (l *Log, changed bool, err error) {
	settings := SettingsOf(home).Recall()
	missing := slices.DeleteFunc(slices.Clone(homes), func(h transcript.Home) bool { return slices.Contains(settings.Homes, h) })
	changed = !settings.Enabled || len(missing) > 0
	if changed {
		err = SettingsOf(home).Update(ctx, func(s *Settings) error {
			s.Enabled = true
			s.Homes = append(slices.DeleteFunc(s.Homes, func(h transcript.Home) bool { return slices.Contains(missing, h) }), missing...)
			return nil
		})
	}
	if err == nil {
		l, err = openSound(ctx, home, c)
	}
	if err != nil {
		return nil, false, err
	}
	// A transcript that was passed over may be of a worktree, or in a format, that is known now.
	return l, changed, l.apply(nil, l.DB.Reconsider)
}

// openSound opens a log, and starts a new one in place of one that is damaged.
// The damaged file is not kept, because nothing could be erased from it.
func openSound(ctx context.Context, home local.Home, c checkout.Checkout) (*Log, error) {
	l, err := Open(ctx, home, c, Patient)
	if err == nil {
		err = l.Check()
		if err == nil {
			return l, nil
		}
		l.Close()
	}
	if !fault.Is(err, fault.CodeDamaged) {
		return nil, err
	}
	for _, suffix := range []string{"-wal", "-shm", ""} {
		if err := os.Remove(home.Conversations() + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return Open(ctx, home, c, Patient)
}

// Check reads the whole database, and returns its damage if it has any.
func (l *Log) Check() error { return l.explain(l.DB.Check()) }

// Disable stops the reading of transcripts, and keeps what was read.
func Disable(ctx context.Context, home local.Home) (changed bool, err error) {
	if !SettingsOf(home).Recall().Enabled {
		return false, nil
	}
	err = SettingsOf(home).Update(ctx, func(s *Settings) error {
		s.Enabled = false
		return nil
	})
	// Nothing would notice any more that one of those conversations was resumed.
	return true, errors.Join(err, EndedWork(home).Remove())
}
