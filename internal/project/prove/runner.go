package prove

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/worktree"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/doubt"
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

// runSettled runs a command, and runs it once more if it passed and only
// suspect files spoil that: what it writes again is its output.
func (t *runner) runSettled(ctx context.Context, command string) (project.Evidence, error) {
	e, suspects, err := t.run(ctx, command, nil)
	if err == nil && len(suspects) > 0 && ctx.Err() == nil {
		e, _, err = t.run(ctx, command, suspects)
	}
	return e, err
}

// run runs a command once and saves the result. It is given the suspect files
// of an earlier run, and returns its own if a second run could pass.
func (t *runner) run(ctx context.Context, command string, suspects []string) (project.Evidence, []string, error) {
	if t.Starting != nil {
		t.Starting(command)
	}
	ran := card.Ran{Command: command}
	ran.Dir = t.Folder
	ran.Check = t.Folder == "" && slices.Contains(t.card.Checks.Values(), command)
	if ran.Check {
		ran.Scripts = scriptDigests(ctx, t.Checkout, command, t.card.Paths.Values())
	}

	var tests doubt.TestCount
	r := proc.Run(ctx, proc.Command{
		Args: proc.Shell(command), Dir: filepath.Join(t.Checkout.Top, t.Folder), Timeout: t.Timeout, Keep: project.KeptOutput,
		Env: []string{CheckingVariable + "=" + text.Join(" ", t.Checking, t.card.ID)}, Reader: &tests,
	})
	ran.ExitCode = r.ExitCode
	ran.Ending = endingOf(r.Ending)
	ran.DurationMs = r.Duration.Milliseconds()
	ran.NoTests = r.Passed() && tests.None()
	ran.Output, ran.Masked = secret.Mask(r.Output.String())
	if r.Err != nil {
		ran.Output = strings.ReplaceAll(r.Err.Error(), t.Checkout.Top, ".")
	}

	// The result of an interrupted run is saved too.
	ctx = context.WithoutCancel(ctx)
	suspects = t.watch(ctx, &ran, card.Watch{Paths: t.card.Paths.Values(), IsCheck: ran.Check, Suspects: suspects})
	if !r.Passed() {
		suspects = nil
	}
	draft := ran.Draft(project.NewID(), t.card.ID)
	draft.Work = t.work
	err := t.Write(ctx, func(*index.View) ([]event.Draft, error) { return []event.Draft{draft}, nil })
	saved := ran.Evidence(draft.Subject.ID(), t.card.ID, event.Stamp{Actor: t.Actor, Time: t.EventTime()})
	return project.EvidenceOf(saved, t.last.Without(t.outputs).Compare(ran.Fingerprint)), suspects, err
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

// watch looks at the checkout after a run, and notes on the run what changed and
// what it ran on. It returns the suspect files if nothing else spoils the run.
func (t *runner) watch(ctx context.Context, ran *card.Ran, w card.Watch) []string {
	before := t.last
	t.last = t.Worktree().Read(ctx, nil)
	files, err := t.sortChanges(ctx, before, w)
	ran.Disturbed = firstNames(slices.Concat(files[card.Spoils], files[card.Suspect]))
	ran.Meanwhile = firstNames(files[card.Meanwhile])
	ran.Wrote = firstNames(files[card.Output])

	unreadable := slices.DeleteFunc(append(before.Unreadable(w.Paths), t.last.Unreadable(w.Paths)...),
		func(c worktree.Change) bool { return len(w.Paths) == 0 && !c.Tracked })
	switch {
	case err != nil:
		ran.Void = "the checkout could not be read: " + text.Line(err.Error(), 200)
	case len(unreadable) > 0:
		ran.Void = text.Line(unreadable[0].Path, 200) + " could not be read"
	case len(ran.Disturbed) > 0:
		ran.Void = text.Line(strings.Join(ran.Disturbed, ", "), 200) + " changed while it ran"
	}

	// Where only outputs changed, what it left is what it ran on.
	scoped, whole := t.last, t.last
	if ran.Void != "" {
		scoped = before
	}
	if ran.Void != "" || len(ran.Meanwhile) > 0 {
		whole = before
	}
	ran.Checkout = whole.Without(t.outputs).Fingerprint(nil)
	ran.Fingerprint = ran.Checkout
	if len(w.Paths) > 0 {
		ran.Fingerprint = scoped.Without(t.outputs).Fingerprint(w.Paths)
	}
	if err != nil || len(unreadable)+len(files[card.Spoils]) > 0 {
		return nil
	}
	return files[card.Suspect]
}

// sortChanges lists the files that changed since before by their effect, and
// remembers those that are output.
func (t *runner) sortChanges(ctx context.Context, before worktree.Snapshot, w card.Watch) (map[card.Effect][]string, error) {
	changed, touched, err := t.last.Since(before)
	// A suspect that is written again counts even if its bytes are the same.
	rewritten := slices.DeleteFunc(touched, func(c worktree.Change) bool { return !slices.Contains(w.Suspects, c.Path) })
	sourceExtensions := sync.OnceValue(before.TrackedExtensions)

	files := map[card.Effect][]string{}
	wrote := worktree.Outputs{}
	for _, c := range append(changed, rewritten...) {
		_, known := t.outputs[c.Path]
		effect := w.EffectOf(card.FileChange{
			Path: c.Path, Tracked: c.Tracked, Added: c.Added, KnownOutput: known, LikeSource: sourceExtensions()[filepath.Ext(c.Path)],
		})
		files[effect] = append(files[effect], c.Path)
		if effect == card.Output {
			wrote[c.Path] = c.Content
		}
	}
	slices.Sort(files[card.Output])
	t.outputs = t.LearnOutputs(ctx, t.outputs, wrote)
	return files, err
}

func firstNames(paths []string) (names []string) {
	for _, path := range paths[:min(len(paths), project.Few)] {
		names = append(names, text.Clip(strings.ToValidUTF8(path, "\ufffd"), 300))
	}
	return names
}

// ShellRefused reports whether the shell could not find, or could not run, the program.
func ShellRefused(r proc.Result) bool { return r.ExitCode == 126 || r.ExitCode == 127 }
