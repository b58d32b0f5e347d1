package memory

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

// notePaths returns the given paths as they are stored, or without any, those
// of the named note if one is named.
func notePaths(ctx context.Context, p *project.Project, given []string, note string) ([]string, error) {
	if len(given) == 0 && note != "" {
		return project.View(ctx, p, func(v *index.View) ([]string, error) {
			n, err := project.FindNote(v, note)
			return n.Paths, err
		})
	}
	cleanPath := p.CleanPath
	if p.Personal {
		// They count from the top of whichever checkout reads them.
		cleanPath = scope.Clean
	}
	var paths, problems []string
	for _, path := range given {
		clean, err := cleanPath(path)
		paths = append(paths, clean)
		if err != nil {
			problems = append(problems, err.Error())
		}
	}
	return event.Distinct(paths), fault.Invalid(problems, "give paths inside the checkout")
}

// anchorPaths names the present content of a note's paths, and returns its reading of them.
func anchorPaths(ctx context.Context, p *project.Project, paths []string) (fingerprint.Fingerprint, project.CodeReading) {
	if len(paths) == 0 {
		return fingerprint.Fingerprint{}, project.CodeReading{}
	}
	now := p.Worktree().Read(ctx, paths)
	for _, path := range paths {
		if _, err := os.Lstat(filepath.Join(p.Checkout.Top, scope.Base(path))); os.IsNotExist(err) {
			p.Warnf("%s does not exist here; the note goes stale when it appears", path)
		} else if scope.Base(path) != strings.TrimSuffix(path, "/") && now.Lacks(path) {
			p.Warnf("%s matches no file, counting from the top of the checkout; the note goes stale when one appears", path)
		}
	}
	return now.Fingerprint(paths), project.CodeReading{Now: now, Reach: project.Everything}
}

// ConfirmRequest says that a note still holds.
type ConfirmRequest struct {
	Note string `json:"note" need:""`
	// Paths, if given, replace the note's.
	Paths []string `json:"paths,omitempty"`
	Authored
}

// ConfirmNote anchors a note to the present content of its paths, and to the
// caller's branch if it was written on another.
func ConfirmNote(ctx context.Context, m *Memory, req ConfirmRequest) (NoteResult, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (NoteResult, error) {
		paths, err := notePaths(ctx, p, req.Paths, req.Note)
		if err != nil {
			return NoteResult{}, err
		}
		anchor, read := anchorPaths(ctx, p, paths)
		return writeNote(ctx, p, &read, func(v *index.View) (string, []event.Draft, error) {
			n, err := project.FindNote(v, req.Note)
			short := note.Short(n.ID)
			moved := n.WrittenOn.Branch != "" && n.WrittenOn.Branch != p.Origin().Branch
			switch {
			case err != nil:
				return "", nil, err
			case !n.Live():
				return "", nil, fault.Usage(fault.CodeNotLive, "note %s has been superseded or retracted", short).
					WithHint("say it afresh with `dipper note add`")
			case n.Kind == note.Rule:
				return "", nil, fault.Usage(fault.CodeUnanchored, "note %s is a rule, which does not go stale", short).
					WithHint("change it with `dipper note add TEXT --supersedes %s`", short)
			case len(paths) == 0 && moved:
			case len(paths) == 0:
				return "", nil, fault.Usage(fault.CodeUnanchored, "note %s has no paths to anchor it to", short).
					WithHint("name them with `dipper note confirm %s --path PATH`", short)
			case anchor.Reason != "":
				return "", nil, fault.No(fault.CodeUnreadable, "note %s cannot be anchored: %s", short, anchor.Reason).
					WithHint("mend that, or name other paths with `dipper note confirm %s --path PATH`", short)
			case anchor.Same(n.Anchor) && slices.Equal(paths, n.Paths):
				return n.ID, nil, nil
			}
			return n.ID, []event.Draft{n.Draft(note.Confirmed{Anchor: anchor, WrittenOn: p.Origin()})}, nil
		})
	})
}
