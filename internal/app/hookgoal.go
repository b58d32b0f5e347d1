package app

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/gate"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/local"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/proc"
	"github.com/dipper/dipper/internal/secret"
	"github.com/dipper/dipper/internal/sessions"
	"github.com/dipper/dipper/internal/stars"
	"github.com/dipper/dipper/internal/text"
)

// blockOutput is about how much failing output a block carries. Every block
// stays in the agent's context, and harnesses cut a reason at 10,000 characters.
const blockOutput = 2800

// commandGoal is a command that must exit 0. It needs no project, and a project
// that cannot be read does not keep it from being checked.
func (a *App) commandGoal(c checkout.Checkout, command, conversation string) goal {
	shown, _ := secret.Mask(command)
	shown = "`" + text.Line(shown, 200) + "`"
	return goal{
		title: "the check " + shown, key: command,
		survey: func(ctx context.Context, since time.Time) (known goalSurvey, _ error) {
			if c.Project != "" {
				known, _ = a.surveyed(ctx, func(p *project, v *index.View) goalSurvey {
					return goalSurvey{blocked: p.blockedSince(v, "", conversation, since)}
				})
			}
			return known, nil
		},
		check: func(ctx context.Context, _ []string) (goalCheck, error) {
			r := proc.Run(ctx, proc.Command{Args: proc.Shell(command), Dir: a.groundOf(c).top, Keep: 2 * blockOutput})
			output, _ := secret.Mask(strings.TrimSpace(r.Output.String()))
			found := goalCheck{outcome: gate.Failed, summary: shown + " failed (" + r.Outcome() + ")"}
			switch {
			case r.Passed():
				found.outcome = gate.Passed
			case r.Ending != proc.Exited:
				found = goalCheck{summary: shown + " " + r.Outcome()}
			case shellRefused(r):
				found = goalCheck{summary: shown + " could not be launched (" + text.Line(output, 200) + ")"}
			}
			found.detail = text.Join(":\n", found.summary, ends(text.Safe(ansi.Strip(output)), blockOutput))
			return found, nil
		},
	}
}

func (a *App) surveyed(ctx context.Context, read func(*project, *index.View) goalSurvey) (goalSurvey, error) {
	return query(ctx, a, &struct{}{}, func(p *project, v *index.View) (goalSurvey, error) { return read(p, v), nil })
}

// armedGoal is the goal of an armed gate. Each arming starts a tally of its own.
func (a *App) armedGoal(g arming, req StopRequest) goal {
	agent := *a
	if actor := req.Harness.Actor(); actor != "" {
		agent.Caller.Agent = actor
	}
	if g.Snapshot == nil {
		return goal{
			title: g.Title(), key: digest.Of(g),
			survey: func(ctx context.Context, _ time.Time) (goalSurvey, error) { return a.surveyed(ctx, g.surveyCard) },
			// A card's passes are in its evidence.
			check: func(ctx context.Context, _ []string) (goalCheck, error) { return g.checkCard(ctx, &agent) },
		}
	}
	return goal{
		title: g.Title(), key: digest.Of(g),
		survey: func(ctx context.Context, _ time.Time) (goalSurvey, error) { return a.surveyed(ctx, g.surveyStar) },
		check: func(ctx context.Context, passed []string) (goalCheck, error) {
			r, err := agent.Gate(ctx, GateRequest{Snapshot: g.Snapshot, Judge: g.Judge, NoJudge: g.NoJudge, Jev: req.Jev, Passed: passed})
			return goalCheckOf(r), err
		},
	}
}

func (g arming) surveyCard(p *project, v *index.View) goalSurvey {
	known := goalSurvey{
		evidence: fmt.Sprint(index.Evidence().Count(v, index.Filter{Card: g.Card})),
		blocked:  p.blockedSince(v, g.Card, "", g.Time),
	}
	if c, _ := index.Cards().Get(v, g.Card); !slices.Equal(slices.Sorted(slices.Values(c.Checks.Values())), slices.Sorted(slices.Values(g.Commands))) {
		known.changed = fmt.Sprintf("The checks of %s were changed after it was armed; the gate ran them as they were. "+
			"`dipper arm --card %s` takes the new ones.", g.Title(), c.Callsign())
	}
	return known
}

func (g arming) checkCard(ctx context.Context, a *App) (goalCheck, error) {
	return opened(ctx, a, func(p *project) (goalCheck, error) {
		c, err := view(ctx, p, func(v *index.View) (cards.Card, error) { return findCard(v, g.Card) })
		if err != nil {
			return goalCheck{}, err
		}
		checked, err := p.runChecks(ctx, c, g.Commands, checkOptions{reuse: true})
		if err != nil || checked.Passed {
			return goalCheck{outcome: gate.Passed}, err
		}
		found := goalCheck{summary: "its checks were not all run", detail: ansi.Strip(strings.Join(checked.Failures(blockOutput), "\n"))}
		if len(checked.Untrusted) > 0 {
			found.summary = fmt.Sprintf("`%s` is not trusted on this machine (`dipper trust %s` approves it)", text.Line(checked.Untrusted[0], 200), c.Callsign())
		}
		// One check that the agent can mend is reason to go on, whatever became of the others.
		for _, e := range checked.Evidence {
			if !e.Passed {
				if found.summary = fmt.Sprintf("`%s` %s", text.Line(e.Command, 200), e.Outcome); mendable(e) {
					found.outcome = gate.Failed
					break
				}
			}
		}
		return found, nil
	})
}

func (g arming) surveyStar(p *project, v *index.View) goalSurvey {
	open, unknown := openCards(v, g.Snapshot.Star)
	known := goalSurvey{
		evidence: fmt.Sprint(index.StarEvidence().Count(v, evidenceOfStar(g.Star)), len(open)+len(unknown)),
		blocked:  p.blockedSince(v, "", g.Conversation, g.Time),
	}
	if stored, _ := index.Stars().Get(v, g.Star); stored.Revision() != g.Snapshot.Revision || stored.Versions.Conflicted() {
		known.changed = fmt.Sprintf("Star %s was changed after it was armed; the gate judged it as it was. `dipper arm %[1]s` takes the new one.", g.Star)
	}
	return known
}

func goalCheckOf(r GateResult) goalCheck {
	found := goalCheck{outcome: gate.Failed, summary: strings.TrimSuffix(r.Summary, "."), detail: r.Next}
	for _, run := range r.Runs {
		if run.Outcome == stars.Met {
			found.passed = append(found.passed, run.Command)
		}
	}
	if r.Met {
		found.outcome = gate.Passed
	} else if r.Outcome.Stuck() {
		found.outcome = gate.Unchecked
	}
	return found
}

// blockedSince returns the callsign of a card that was handed off as blocked from
// this worktree after a time, and has not been taken up since. With card, no other
// counts; without, it counts only until its actor goes on to other work here. With
// conversation, one that is known to be another's does not count.
func (p *project) blockedSince(v *index.View, card, conversation string, since time.Time) string {
	progress := index.Progress().List(v, index.Filter{Card: card}, index.Page{Limit: DefaultLimit})
	for i, h := range progress {
		if cards.Status(h.Status) != cards.Blocked || h.Time.Before(since.Truncate(time.Millisecond)) {
			continue
		}
		if whose := p.blockedIn(h.ID).Recall(); whose != "" && conversation != "" && whose != conversation {
			continue
		}
		wroteOn := func(later sessions.Progress) bool { return later.Actor == h.Actor && p.startedHere(v, later) }
		worksOn := func(w work) bool { return card == "" && w.Actor == h.Actor && w.Started.After(h.Time) }
		if c, _ := index.Cards().Get(v, h.Card); c.Status() == cards.Blocked && p.startedHere(v, h) &&
			!slices.ContainsFunc(progress[:i], wroteOn) && !slices.ContainsFunc(p.openWork(v, ""), worksOn) {
			return c.Callsign()
		}
	}
	return ""
}

// blockedIn holds the conversation in which a blocked handoff was made.
func (p *project) blockedIn(handoff string) local.File[string] {
	return local.At[string](p.dir.local("blocked", digest.Of(handoff)+".json"))
}

// startedHere reports whether the work session behind h was in the caller's worktree.
func (p *project) startedHere(v *index.View, h sessions.Progress) bool {
	return slices.ContainsFunc(v.EventsOf(event.About(cards.SubjectKind, h.Card), index.Page{}), func(e index.Stored) bool {
		var started cards.WorkStarted
		return e.Work == h.Work && e.Type == started.EventType() &&
			event.With(e.Event, func(s cards.WorkStarted) { started = s }) == nil && started.Place == p.here()
	})
}

// mendable reports whether a check ran to an end of its own, so that its failure is about the work.
func mendable(e Evidence) bool {
	return e.Ending == cards.Exited && !shellRefused(proc.Result{ExitCode: *e.ExitCode})
}
