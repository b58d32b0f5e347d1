package sessions

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/project/starview"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/doubt"
	"github.com/dipper/dipper/internal/rules/gate"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/stars"
)

// blockOutput is about how much failing output a block carries. Every block
// stays in the agent's context, and harnesses cut a reason at 10,000 characters.
const blockOutput = 2800

// commandGoal is a command that must exit 0. It needs no project, and a project
// that cannot be read does not keep it from being checked.
func commandGoal(m *memory.Memory, c checkout.Checkout, command, conversation string) goal {
	shown, _ := secret.Mask(command)
	shown = "`" + text.Line(shown, 200) + "`"
	return goal{
		title: "the check " + shown, key: command,
		survey: func(ctx context.Context, since time.Time) (known goalSurvey, _ error) {
			if c.Project != "" {
				known, _ = surveyProject(ctx, m, func(p *project.Project, v *index.View) goalSurvey {
					return goalSurvey{blocked: blockedSince(p, v, "", conversation, since)}
				})
			}
			return known, nil
		},
		check: func(ctx context.Context, _ []string) (goalCheck, error) {
			r := proc.Run(ctx, proc.Command{Args: proc.Shell(command), Dir: gateFolderOf(m, c).top, Keep: 2 * blockOutput})
			output, _ := secret.Mask(strings.TrimSpace(r.Output.String()))
			found := goalCheck{outcome: gate.Failed, summary: shown + " failed (" + r.Outcome() + ")"}
			switch {
			case r.Passed():
				found.outcome = gate.Passed
			case r.Ending != proc.Exited:
				found = goalCheck{summary: shown + " " + r.Outcome()}
			case prove.ShellRefused(r):
				found = goalCheck{summary: shown + " could not be launched (" + text.Line(output, 200) + ")"}
			}
			found.detail = text.Join(":\n", found.summary, project.ClipMiddle(text.Safe(ansi.Strip(output)), blockOutput))
			return found, nil
		},
	}
}

func surveyProject(ctx context.Context, m *memory.Memory, read func(*project.Project, *index.View) goalSurvey) (goalSurvey, error) {
	return project.Query(ctx, m, &struct{}{}, func(p *project.Project, v *index.View) (goalSurvey, error) { return read(p, v), nil })
}

// armedGoal is the goal of an armed gate. Each arming starts a tally of its own.
func armedGoal(m *memory.Memory, g storedGate, req StopRequest) goal {
	agent := *m
	if actor := req.Harness.Actor(); actor != "" {
		agent.Caller.Agent = actor
	}
	if g.Snapshot == nil {
		return goal{
			title: g.Title(), key: digest.Of(g), card: g.Card,
			survey: func(ctx context.Context, _ time.Time) (goalSurvey, error) { return surveyProject(ctx, m, g.surveyCard) },
			check:  func(ctx context.Context, passed []string) (goalCheck, error) { return g.checkCard(ctx, &agent, passed) },
		}
	}
	return goal{
		title: g.Title(), key: digest.Of(g), star: g.Star,
		survey: func(ctx context.Context, _ time.Time) (goalSurvey, error) { return surveyProject(ctx, m, g.surveyStar) },
		check: func(ctx context.Context, passed []string) (goalCheck, error) {
			r, err := stars.Gate(ctx, &agent, stars.GateRequest{Snapshot: g.Snapshot, Judge: g.Judge, NoJudge: g.NoJudge, Jev: req.Jev, Passed: passed})
			return goalCheckOf(r), err
		},
	}
}

func (g storedGate) surveyCard(p *project.Project, v *index.View) goalSurvey {
	c, _ := index.Cards().Get(v, g.Card)
	known := goalSurvey{
		evidence: fmt.Sprint(index.Evidence().Count(v, index.Filter{Card: g.Card})),
		blocked:  blockedSince(p, v, g.Card, "", g.Time),
		retired:  c.IsRetired(),
	}
	if !slices.Equal(slices.Sorted(slices.Values(c.Checks.Values())), slices.Sorted(slices.Values(g.Commands))) {
		known.changed = fmt.Sprintf("The checks of %s were changed after it was armed; the gate ran them as they were. "+
			"`dipper arm --card %s` takes the new ones.", g.Title(), c.Callsign())
	}
	return known
}

// checkCard runs the armed checks. While the code stands still it takes the passes
// of an earlier stop, or those that finished the card, and no others.
func (g storedGate) checkCard(ctx context.Context, m *memory.Memory, passed []string) (goalCheck, error) {
	return project.UseUnchecked(ctx, m, func(p *project.Project) (goalCheck, error) {
		c, err := project.View(ctx, p, func(v *index.View) (card.Card, error) { return project.FindCard(v, g.Card) })
		if err != nil {
			return goalCheck{}, err
		}
		if c.Backing() == card.Proven && !c.Worth().Reused {
			passed = g.Commands
		}
		checked, err := prove.Run(ctx, p, c, g.Commands, prove.Options{Reusable: passed, Together: true})
		if err != nil {
			return goalCheck{}, err
		}
		if checked.Passed {
			doubts, err := prove.DoubtsOf(ctx, p, c, checked.Evidence)
			return goalCheck{outcome: gate.Passed, doubts: lists.Map(doubts, doubt.Doubt.String)}, err
		}
		found := goalCheck{summary: "its checks were not all run", detail: ansi.Strip(strings.Join(checked.Failures(blockOutput), "\n"))}
		if len(checked.Untrusted) > 0 {
			found.summary = fmt.Sprintf("`%s` is not trusted on this machine (`dipper trust %s` approves it)", text.Line(checked.Untrusted[0], 200), c.Callsign())
		}
		for _, e := range checked.Evidence {
			if e.Passed {
				found.passed = append(found.passed, e.Command)
			}
		}
		// One check that the agent can mend is reason to go on, whatever became of the others.
		for _, e := range checked.Evidence {
			if !e.Passed {
				found.summary = fmt.Sprintf("`%s` %s", text.Line(e.Command, 200), e.Outcome)
				if mendable(e) {
					found.outcome = gate.Failed
					break
				}
			}
		}
		return found, nil
	})
}

func (g storedGate) surveyStar(p *project.Project, v *index.View) goalSurvey {
	open, unknown := starview.OpenCards(v, g.Snapshot.Star)
	known := goalSurvey{
		evidence: fmt.Sprint(index.StarEvidence().Count(v, starview.EvidenceOfStar(g.Star)), len(open)+len(unknown)),
		blocked:  blockedSince(p, v, "", g.Conversation, g.Time),
	}
	if stored, _ := index.Stars().Get(v, g.Star); stored.Revision() != g.Snapshot.Revision || stored.Versions.Conflicted() {
		known.changed = fmt.Sprintf("Star %s was changed after it was armed; the gate judged it as it was. `dipper arm %[1]s` takes the new one.", g.Star)
	}
	return known
}

func goalCheckOf(r stars.GateResult) goalCheck {
	found := goalCheck{outcome: gate.Failed, summary: strings.TrimSuffix(r.Summary, "."), detail: r.Next}
	for _, run := range r.Runs {
		if run.Outcome == star.Met {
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
func blockedSince(p *project.Project, v *index.View, cardID, conversation string, since time.Time) string {
	progress := index.Progress().List(v, index.Filter{Card: cardID}, index.Page{Limit: project.DefaultLimit})
	for i, h := range progress {
		if card.Status(h.Status) != card.Blocked || h.Time.Before(since.Truncate(time.Millisecond)) {
			continue
		}
		if whose := blockedIn(p, h.ID).Recall(); whose != "" && conversation != "" && whose != conversation {
			continue
		}
		wroteOn := func(later session.Progress) bool { return later.Actor == h.Actor && startedHere(p, v, later) }
		worksOn := func(w workSession) bool { return cardID == "" && w.Actor == h.Actor && w.Started.After(h.Time) }
		if c, _ := index.Cards().Get(v, h.Card); c.Status() == card.Blocked && startedHere(p, v, h) &&
			!slices.ContainsFunc(progress[:i], wroteOn) && !slices.ContainsFunc(openWork(p, v, ""), worksOn) {
			return c.Callsign()
		}
	}
	return ""
}

// blockedIn holds the conversation in which a blocked handoff was made.
func blockedIn(p *project.Project, handoff string) local.File[string] {
	return local.At[string](p.Home.Blocked(handoff))
}

// startedHere reports whether the work session behind h was in the caller's worktree.
func startedHere(p *project.Project, v *index.View, h session.Progress) bool {
	place := prove.PlaceOfWork(v, h)
	return place != "" && place == p.PlaceID()
}

// mendable reports whether a check ran to an end of its own, so that its failure is about the work.
func mendable(e freshness.Evidence) bool {
	return e.Ending == card.Exited && !prove.ShellRefused(proc.Result{ExitCode: *e.ExitCode})
}
