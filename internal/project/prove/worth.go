package prove

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/doubt"
	"github.com/dipper/dipper/internal/store/index"
)

// runsRecalled is how many earlier runs of a check are searched for a failure.
const runsRecalled = 50

// proofFrom returns the proof that a pass for each check of c makes.
func proofFrom(ctx context.Context, p *project.Project, c card.Card, passes []project.Evidence) (card.Proof, error) {
	now, err := p.Checkout.Status(ctx)
	if err != nil {
		return card.Proof{}, err
	}
	place, err := p.EnsurePlace(ctx)
	if err != nil {
		return card.Proof{}, err
	}
	start := baselineOf(ctx, p, c, now)
	proof := card.Proof{
		Passes: map[string]string{}, Paths: c.Paths.Values(),
		Site: card.Site{Place: place, Branch: now.Branch, Head: now.Head, Dirty: uncommitted(p, now)},
	}
	if start.then.Head != "" && start.then.Head != now.Head {
		proof.Sample = card.Sample{Base: start.then.Head, Blobs: p.Checkout.SampleOfWork(ctx, start.then.Head, now.Head)}
	}
	for _, pass := range passes {
		proof.Passes[pass.Command] = pass.ID
	}
	proof.Worth, err = worthOf(ctx, p, c, passes, start)
	return proof, err
}

// DoubtsOf returns the doubts that c would carry if it were finished on these passes.
func DoubtsOf(ctx context.Context, p *project.Project, c card.Card, passes []project.Evidence) ([]doubt.Doubt, error) {
	now, err := p.Checkout.Status(ctx)
	if err != nil {
		return nil, err
	}
	worth, err := worthOf(ctx, p, c, passes, baselineOf(ctx, p, c, now))
	return worth.Doubts, err
}

// worthOf says how far passes of the checks of c can be believed, for work that began at start.
func worthOf(ctx context.Context, p *project.Project, c card.Card, passes []project.Evidence, start baseline) (card.Worth, error) {
	var worth card.Worth
	testDoubts := start.testDoubts(ctx, c)
	for _, pass := range passes {
		history, err := project.View(ctx, p, func(v *index.View) (card.CheckHistory, error) {
			earlier := index.Evidence().Keyed(v, index.RunKey(c.ID, pass.Command), index.Page{Limit: runsRecalled})
			return card.CheckHistory{Pass: pass.Evidence, Earlier: earlier}, nil
		})
		if err != nil {
			return card.Worth{}, err
		}
		doubts := doubtsOfCheck(ctx, c, history, start)
		if len(doubts)+len(testDoubts) == 0 && history.FailedFirst() {
			worth.FailedFirst = append(worth.FailedFirst, pass.Command)
		}
		worth.Doubts = append(worth.Doubts, doubts...)
		worth.Reused = worth.Reused || pass.Reused
	}
	worth.Doubts = append(worth.Doubts, testDoubts...)
	return worth, nil
}

// uncommitted counts the dirty files that are no check's output.
func uncommitted(p *project.Project, now checkout.Status) int {
	outputs := p.OutputsFile().Recall()
	n := 0
	for path := range now.Dirty {
		if _, isOutput := outputs[path]; !isOutput {
			n++
		}
	}
	return n
}

// doubtsOfCheck returns the doubts about one check's line, output and scripts.
func doubtsOfCheck(ctx context.Context, c card.Card, h card.CheckHistory, start baseline) []doubt.Doubt {
	var doubts []doubt.Doubt
	check := h.Pass.Command
	if d, hides := doubt.OfExitStatus(check); hides {
		doubts = append(doubts, d)
	}
	if h.Pass.NoTests {
		doubts = append(doubts, doubt.RanNoTest(check))
	}
	for _, script := range doubt.ScriptsOf(check, c.Paths.Values()) {
		if h.ChangedAfterFailing(script) || start.scriptChanged(ctx, script) {
			doubts = append(doubts, script.Changed(check))
		}
	}
	return doubts
}

// scriptDigests names the present text of each script of a check. It leaves out
// what git ignores, such as a program that the check builds and then runs.
func scriptDigests(ctx context.Context, c checkout.Checkout, check string, cardPaths []string) map[string]string {
	digests := map[string]string{}
	for _, script := range doubt.ScriptsOf(check, cardPaths) {
		source := script.Text(c.Source(script.Path))
		if source != "" && !slices.Contains([]byte(source), 0) && !c.Ignores(ctx, script.Path) {
			digests[script.String()] = digest.Of(source)
		}
	}
	return digests
}

// WarnOfHiddenFailures tells the caller which of the commands that it is storing
// can hide a failure, and how to mend each.
func WarnOfHiddenFailures(p *project.Project, commands []string) {
	for _, command := range commands {
		d, hides := doubt.OfExitStatus(command)
		if !hides {
			continue
		}
		advice := "Make it exit non-zero when something fails."
		if mended := doubt.Mend(command); mended != "" {
			advice = "Write it as: " + text.Clip(mended, 1000)
		}
		p.Warnf("%s %s", d, advice)
	}
}
