package memory

import (
	"cmp"
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/worktree"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
)

// notePaths returns the given paths as they are stored, or without any, those
// of the named note, as its files are called now.
func notePaths(ctx context.Context, p *project.Project, given []string, name string) ([]string, error) {
	if len(given) > 0 {
		return cleanNotePaths(p, given)
	}
	n, err := project.View(ctx, p, func(v *index.View) (note.Note, error) { return project.FindNote(v, name) })
	if err != nil {
		return nil, err
	}
	return presentPaths(ctx, p, n), nil
}

// anchorPaths names the present content of a note's paths, and returns its
// reading of them. It warns of each path that leaves the note's freshness unknown.
func anchorPaths(ctx context.Context, p *project.Project, paths []string) (fingerprint.Fingerprint, project.CodeReading) {
	if len(paths) == 0 {
		return fingerprint.Fingerprint{}, project.CodeReading{}
	}
	paths, now := readThroughLinks(ctx, p.Worktree(), paths)
	lacking := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !now.Lacks(path) })
	for _, path := range lacking[:min(len(lacking), project.Few)] {
		advice := suggestion(ctx, p, path)
		if advice != "" {
			advice += " `dipper note confirm NOTE --path PATH` moves the note"
		}
		p.Warnf("%s", text.Join("; ", now.Gap([]string{path})+", so the note's freshness is unknown", advice))
	}
	return now.Fingerprint(paths), project.CodeReading{Now: now, Reach: project.Everything}
}

// readThroughLinks reads paths together with what the links among them lead to,
// since a note about a link is about that content. It returns all that it read.
func readThroughLinks(ctx context.Context, w worktree.Worktree, paths []string) ([]string, worktree.Snapshot) {
	const mostRounds = 3
	now := w.Read(ctx, paths)
	for range mostRounds {
		followed := slices.Clone(paths)
		for i, path := range paths {
			// Git sees nothing behind a link to a folder.
			if now.Lacks(path) {
				followed[i] = cmp.Or(w.Resolve(path), path)
			}
		}
		for _, link := range now.LinksOutOf(paths) {
			if link.Target != "" {
				followed = append(followed, link.Target)
			}
		}
		followed = event.Distinct(followed)
		if slices.Equal(followed, paths) {
			break
		}
		paths = followed
		now = w.Read(ctx, paths)
	}
	return paths, now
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
