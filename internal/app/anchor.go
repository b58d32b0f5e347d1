package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/scope"
)

// notePaths returns the given paths as they are stored, or without any, those
// of the named note if one is named.
func (p *project) notePaths(ctx context.Context, given []string, note string) ([]string, error) {
	if len(given) == 0 && note != "" {
		return view(ctx, p, func(v *index.View) ([]string, error) {
			n, err := findNote(v, note)
			return n.Paths, err
		})
	}
	var paths, problems []string
	for _, path := range given {
		clean, err := p.cleanPath(path)
		if paths = append(paths, clean); err != nil {
			problems = append(problems, err.Error())
		}
	}
	return event.Distinct(paths), fault.Invalid(problems, "give paths inside the checkout")
}

// anchor names the present content of a note's paths, and returns its reading of them.
func (p *project) anchor(ctx context.Context, paths []string) (freshness.Fingerprint, ages) {
	if len(paths) == 0 {
		return freshness.Fingerprint{}, ages{}
	}
	now := p.worktree().Read(ctx, paths)
	for _, path := range paths {
		if _, err := os.Lstat(filepath.Join(p.checkout.Top, scope.Base(path))); os.IsNotExist(err) {
			p.warn("%s does not exist here; the note goes stale when it appears", path)
		} else if scope.Base(path) != strings.TrimSuffix(path, "/") && now.Lacks(path) {
			p.warn("%s matches no file, counting from the top of the checkout; the note goes stale when one appears", path)
		}
	}
	return now.Fingerprint(paths), ages{now: now, reach: everything}
}

// ConfirmRequest says that a note still holds.
type ConfirmRequest struct {
	Note string `json:"note" need:""`
	// Paths, if given, replace the note's.
	Paths []string `json:"paths,omitempty"`
	Authored
}

// ConfirmNote anchors a note to the present content of its paths.
func (a *App) ConfirmNote(ctx context.Context, req ConfirmRequest) (NoteResult, error) {
	return command(ctx, a, &req, func(p *project) (NoteResult, error) {
		paths, err := p.notePaths(ctx, req.Paths, req.Note)
		if err != nil {
			return NoteResult{}, err
		}
		anchor, read := p.anchor(ctx, paths)
		return p.writeNote(ctx, &read, func(v *index.View) (string, []event.Draft, error) {
			n, err := findNote(v, req.Note)
			switch short := notes.Short(n.ID); {
			case err != nil:
				return "", nil, err
			case !n.Live():
				return "", nil, fault.Usage("not-live", "note %s has been superseded or retracted", short).
					WithHint("say it afresh with `dipper note add`")
			case len(paths) == 0:
				return "", nil, fault.Usage("unanchored", "note %s has no paths to anchor it to", short).
					WithHint("name them with `dipper note confirm %s --path PATH`", short)
			case anchor.Reason != "":
				return "", nil, fault.No("unreadable", "note %s cannot be anchored: %s", short, anchor.Reason).
					WithHint("mend that, or name other paths with `dipper note confirm %s --path PATH`", short)
			case anchor.Same(n.Anchor) && slices.Equal(paths, n.Paths):
				return n.ID, nil, nil
			}
			return n.ID, []event.Draft{n.Draft(notes.Confirmed{Anchor: anchor})}, nil
		})
	})
}
