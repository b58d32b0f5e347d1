package prove

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/worktree"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/index"
)

// A runner runs commands for a card, and watches the checkout while they run.
type runner struct {
	*project.Project
	Options
	card  card.Card
	begun bool
	// last is the checkout as the last command left it. The next one starts from
	// it, so no change can slip in between two.
	last    worktree.Snapshot
	outputs worktree.Outputs
}

// run runs a command once and saves the result.
//
// An untracked file in the card's paths that was there before and is different
// afterwards may be the command's own output, or source that somebody edited.
// If only such files spoil a run, they are returned as doubted. A second run
// that is given them settles it: what that writes again is output.
func (t *runner) run(ctx context.Context, command string, doubted []string) (project.Evidence, []string, error) {
	if t.Starting != nil {
		t.Starting(command)
	}
	r := proc.Run(ctx, proc.Command{
		Args: proc.Shell(command), Dir: filepath.Join(t.Checkout.Top, t.Folder), Timeout: t.Timeout, Keep: project.KeptOutput,
		Env: []string{CheckingVariable + "=" + text.Join(" ", t.Checking, t.card.ID)},
	})
	ctx = context.WithoutCancel(ctx)
	ran := card.Ran{Command: command, ExitCode: r.ExitCode, Run: card.Run{
		Check: t.Folder == "" && slices.Contains(t.card.Checks.Values(), command), Dir: t.Folder,
		Ending: endingOf(r.Ending), DurationMs: r.Duration.Milliseconds(),
	}}
	ran.Output, ran.Masked = secret.Mask(r.Output.String())
	if r.Err != nil {
		ran.Output = strings.ReplaceAll(r.Err.Error(), t.Checkout.Top, ".")
	}
	doubted = t.watch(ctx, &ran, doubted)
	if !r.Passed() {
		doubted = nil
	}

	draft := ran.Draft(project.NewID(), t.card.ID)
	draft.Work, draft.Time = t.work, t.EventTime()
	err := t.Write(ctx, func(*index.View) ([]event.Draft, error) { return []event.Draft{draft}, nil })
	saved := ran.Evidence(draft.Subject.ID(), t.card.ID, event.Stamp{Actor: t.Actor, Time: draft.Time})
	return project.EvidenceOf(saved, t.last.Without(t.outputs).Compare(ran.Fingerprint)), doubted, err
}

func endingOf(e proc.Ending) card.Ending {
	switch e {
	case proc.Exited:
		return card.Exited
	case proc.TimedOut:
		return card.TimedOut
	case proc.Interrupted:
		return card.Interrupted
	default:
		return card.NotLaunched
	}
}

// watch looks at the checkout after a run, and notes on it what changed and
// what it ran on. It returns the files in doubt if nothing else spoils the run.
func (t *runner) watch(ctx context.Context, ran *card.Ran, doubted []string) []string {
	paths, before := t.card.Paths.Values(), t.last
	t.last = t.Worktree().Read(ctx, nil)
	changed, touched, err := t.last.Since(before)
	again := slices.DeleteFunc(touched, func(c worktree.Change) bool { return !slices.Contains(doubted, c.Path) })

	var disturbed, meanwhile, doubts []string
	wrote := worktree.Outputs{}
	for _, c := range append(changed, again...) {
		ours := slices.ContainsFunc(paths, func(pattern string) bool { return scope.Covers(pattern, c.Path) })
		_, known := t.outputs[c.Path]
		switch {
		case c.Tracked && (ours || len(paths) == 0):
			disturbed = append(disturbed, c.Path)
		case c.Tracked:
			meanwhile = append(meanwhile, c.Path)
		case ours && !c.Added && !known && !slices.Contains(doubted, c.Path):
			doubts = append(doubts, c.Path)
		default:
			wrote[c.Path] = c.Content
		}
	}
	t.outputs = t.LearnOutputs(ctx, t.outputs, wrote)
	spoilers := slices.Concat(disturbed, doubts)
	ran.Disturbed, ran.Meanwhile, ran.Wrote = firstNames(spoilers), firstNames(meanwhile), firstNames(slices.Sorted(maps.Keys(wrote)))

	unreadable := slices.DeleteFunc(append(before.Unreadable(paths), t.last.Unreadable(paths)...),
		func(c worktree.Change) bool { return len(paths) == 0 && !c.Tracked })
	switch {
	case err != nil:
		ran.Void = "the checkout could not be read: " + text.Line(err.Error(), 200)
	case len(unreadable) > 0:
		ran.Void = text.Line(unreadable[0].Path, 200) + " could not be read"
	case len(spoilers) > 0:
		ran.Void = text.Line(strings.Join(ran.Disturbed, ", "), 200) + " changed while it ran"
	}

	// Where only outputs changed, what it left is what it ran on.
	scoped, whole := t.last, t.last
	if ran.Void != "" {
		scoped = before
	}
	if ran.Void != "" || len(meanwhile) > 0 {
		whole = before
	}
	ran.Checkout = whole.Without(t.outputs).Fingerprint(nil)
	ran.Fingerprint = ran.Checkout
	if len(paths) > 0 {
		ran.Fingerprint = scoped.Without(t.outputs).Fingerprint(paths)
	}
	if err != nil || len(unreadable)+len(disturbed) > 0 {
		return nil
	}
	return doubts
}

func firstNames(paths []string) (names []string) {
	for _, path := range paths[:min(len(paths), project.Few)] {
		names = append(names, text.Clip(strings.ToValidUTF8(path, "\ufffd"), 300))
	}
	return names
}

// ShellRefused reports whether the shell could not find, or could not run, the program.
func ShellRefused(r proc.Result) bool { return r.ExitCode == 126 || r.ExitCode == 127 }
