package sessions

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/gate"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/skills"
	"github.com/dipper/dipper/stars"
)

// StopRequest is an agent's wish to stop.
type StopRequest struct {
	Harness skills.Harness
	// Conversation is the harness's id for it. An empty one matches nothing.
	Conversation string
	// Run is a command that must pass. With RunOnly, what is armed is left to another hook.
	Run     string
	RunOnly bool
	// BackgroundTasks counts what the agent still has running.
	BackgroundTasks int
	MaxBlocks       int
	// Unreadable is why the harness's input could not be read, if it could not.
	Unreadable error
	Jev        stars.JevSettings
}

// A StopRuling answers a StopRequest. The zero value lets the agent stop in
// silence, which happens only if nothing was to be checked or all of it passed.
type StopRuling struct {
	// Reason, unless it is empty, sends the agent back to work.
	Reason string
	// Notice is for the person.
	Notice string
}

// A goal is something that must hold before an agent may stop.
type goal struct {
	// title names it in a sentence, and key for its tally.
	title, key string
	// survey reads what memory knows of it. A blocked handoff counts if it came after since.
	survey func(ctx context.Context, since time.Time) (goalSurvey, error)
	// check need not run the commands in passed again.
	check func(ctx context.Context, passed []string) (goalCheck, error)
}

type goalSurvey struct {
	// evidence changes whenever memory gains something that bears on the goal.
	evidence string
	// changed says how the goal differs from what was armed, if it does.
	changed string
	// blocked is the card that the agent has handed off as blocked, if any.
	blocked string
}

type goalCheck struct {
	outcome gate.Outcome
	// summary is a line for the person, and detail is what the agent needs to go on.
	summary, detail string
	// passed lists the commands that passed on the way.
	passed []string
}

// StopHook rules on an agent's wish to stop. An error means that the goal could
// not be checked, and the caller must let the agent go.
func StopHook(ctx context.Context, m *memory.Memory, req StopRequest) (StopRuling, error) {
	c, err := checkout.Find(ctx, m.Dir)
	if err != nil && !errors.Is(err, checkout.ErrNone) && req.Run == "" && anyArmed(m) {
		return StopRuling{}, err // The gate may be this checkout's.
	}
	armed := armedIn(m, c)
	if req.Run != "" || armed.linked() {
		project.NoteRun(m, req.Harness, harness.Stop)
	}
	waiting := !req.RunOnly && armed.exists()
	if req.Unreadable != nil && (req.Run != "" || waiting) {
		return StopRuling{}, req.Unreadable
	}
	var ruling StopRuling
	if req.Run != "" {
		ruling, err = checkGoal(ctx, m, c, commandGoal(m, c, req.Run, req.Conversation), req)
		if err != nil || ruling.Reason != "" {
			return ruling, project.Explain(m, err)
		}
	}
	if !waiting {
		return ruling, nil
	}
	if req.Conversation == "" {
		return StopRuling{}, errors.New("a gate is armed here, but the hook's input names no session_id")
	}
	mine, ok, err := armed.claim(ctx, req.Conversation)
	if err != nil || !ok {
		return ruling, project.Explain(m, err)
	}
	second, err := checkGoal(ctx, m, c, armedGoal(m, mine, req), req)
	second.Notice = text.Join("\n", ruling.Notice, second.Notice)
	return second, project.Explain(m, err)
}

// checkGoal checks one goal, and counts the stop against it.
func checkGoal(ctx context.Context, m *memory.Memory, c checkout.Checkout, g goal, req StopRequest) (StopRuling, error) {
	ground := gateFolderOf(m, c)
	h, file := tallyOf(m, ground.top, g.key, req.Conversation)
	letGo := func(why, last string) StopRuling {
		return StopRuling{Notice: text.Join(" ", fmt.Sprintf("Dipper let the agent stop: %s. The goal, %s, is not met.", why, g.title), last)}
	}

	known, err := g.survey(ctx, h.Since)
	if err != nil {
		return StopRuling{}, err
	}
	before := ground.read(ctx)
	switch {
	case req.Conversation != "" && h.Settled(before.mark(known)):
		return StopRuling{Notice: known.changed}, nil
	case req.BackgroundTasks > 0:
		return letGo("it has background tasks, so nothing was checked", known.changed), nil
	case known.blocked != "":
		return letGo("it handed off "+known.blocked+" as blocked", known.changed), nil
	}

	if h.Mark == "" || h.Mark != before.mark(known) {
		h.Passes = nil
	}
	found, err := g.check(ctx, h.Passes)
	if err != nil {
		return StopRuling{}, err
	}
	if ctx.Err() != nil && found.outcome == gate.Failed {
		found = goalCheck{summary: "its checks timed out, after " + found.summary}
	}
	check := gate.Check{Outcome: found.outcome, Before: before.mark(known)}
	if later, err := g.survey(ctx, h.Since); err == nil {
		after := ground.read(ctx)
		check.After = after.mark(later)
		check.Disturbed = after.disturbed(before)
	}
	var ruling gate.Ruling
	h.Tally, ruling = h.After(check, req.MaxBlocks)
	h.Passes = found.passed
	if check.Disturbed || req.Conversation == "" {
		h.Passes = nil
	}
	if req.Conversation == "" && !ruling.Block {
		err = file.Remove() // The next stop may be another conversation's.
	} else {
		err = file.Jot(h)
	}

	last := text.Join(" ", "Last check: "+found.summary+".", known.changed)
	switch {
	case found.outcome == gate.Passed:
		return StopRuling{Notice: known.changed}, nil
	case found.outcome == gate.Unchecked:
		return letGo(found.summary, known.changed), nil
	case !ruling.Block:
		return letGo(ruling.GaveUp, last), nil
	case err != nil:
		// A block that is not counted could be repeated for ever.
		return letGo(fmt.Sprintf("its blocks cannot be counted (%v)", err), last), nil
	}
	reason := fmt.Sprintf("Not done yet: %s is not met (block %d of at most %d).", g.title, h.Blocks, req.MaxBlocks)
	return StopRuling{Reason: text.Join("\n\n", reason, known.changed, found.detail, wayOn(c)), Notice: known.changed}, nil
}

func wayOn(c checkout.Checkout) string {
	const step = "Next step: mend the cause, not the check, and stop again; it is checked each time. If you cannot, "
	if c.Project == "" {
		return step + "say plainly what is in the way."
	}
	return step + "say what is in the way, and if you hold a card, run `dipper handoff \"WHY\" --status blocked`."
}
