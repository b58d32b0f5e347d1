package sessions

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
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
	// StartDir is the folder in which the conversation began, if the harness tells.
	StartDir string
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
	// unmet says why the agent is let go with a goal that does not hold.
	unmet string
}

// A goal is something that must hold before an agent may stop.
type goal struct {
	// title names it in a sentence, and key for its tally.
	title, key string
	// card or star is set if the goal is one of those.
	card, star string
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
	// retired is true if the goal is a card that nobody wants finished any more.
	retired bool
}

type goalCheck struct {
	outcome gate.Outcome
	// summary is a line for the person, and detail is what the agent needs to go on.
	summary, detail string
	// passed lists the commands that passed on the way.
	passed []string
	// doubts are the reasons why a pass may not show that the goal is met.
	doubts []string
}

// StopHook rules on an agent's wish to stop. An error means that the goal could
// not be checked, and the caller must let the agent go.
func StopHook(ctx context.Context, m *memory.Memory, req StopRequest) (StopRuling, error) {
	c, findErr := checkout.Find(ctx, m.Dir)
	armed := armedIn(m, c)
	if req.Run != "" || armed.linked() {
		project.NoteRun(m, req.Harness, harness.Stop)
	}
	armedHere := !req.RunOnly && armed.exists()
	if req.Unreadable != nil && (req.Run != "" || armedHere) {
		return StopRuling{}, req.Unreadable
	}
	var first StopRuling
	if req.Run != "" {
		var err error
		first, err = checkGoal(ctx, m, c, commandGoal(m, c, req.Run, req.Conversation), req)
		if err != nil || first.Reason != "" || req.RunOnly {
			return first, project.Explain(m, err)
		}
	}

	var second StopRuling
	var err error
	switch {
	case req.RunOnly:
	case req.Conversation != "":
		second, err = checkArmed(ctx, m, c, req)
	case armedHere:
		err = errors.New("a gate is armed here, but the hook's input names no session_id")
	}
	unreadableCheckout := findErr != nil && !errors.Is(findErr, checkout.ErrNone)
	if unreadableCheckout && req.Run == "" && second == (StopRuling{}) && len(armedAnywhere(m)) > 0 {
		return StopRuling{}, findErr // A gate may be this checkout's.
	}
	second.Notice = text.Join("\n", first.Notice, second.Notice)
	return second, project.Explain(m, err)
}

// checkGoal rules on one goal in a checkout, and keeps the inbox of its project
// up to date: a goal is there from when an agent is let go without it, until it
// passes or an agent is sent back to it.
func checkGoal(ctx context.Context, m *memory.Memory, c checkout.Checkout, g goal, req StopRequest) (StopRuling, error) {
	ruling, err := ruleOnGoal(ctx, m, c, g, req)
	armed := armedIn(m, c)
	if _, noProject := os.Stat(armed.home.Store()); !armed.linked() || noProject != nil {
		return ruling, err
	}
	why := ruling.unmet
	if err != nil {
		why = "it could not be checked: " + text.Line(err.Error(), 300)
	}
	if unsaved := noteUnmet(ctx, armed.home, g, why, m.Now()); unsaved != nil {
		ruling.Notice = text.Join(" ", ruling.Notice, "The inbox could not be told: "+unsaved.Error()+".")
	}
	return ruling, err
}

// letGo is the ruling that lets an agent stop with its goal unmet. last is what else is known.
func letGo(g goal, why, last string) StopRuling {
	return StopRuling{
		Notice: text.Join(" ", fmt.Sprintf("Dipper let the agent stop: %s. The goal, %s, is not met.", why, g.title), last),
		unmet:  text.Join(" ", why+".", last),
	}
}

// ruleOnGoal checks one goal, and counts the stop against it.
func ruleOnGoal(ctx context.Context, m *memory.Memory, c checkout.Checkout, g goal, req StopRequest) (StopRuling, error) {
	folder := gateFolderOf(m, c)
	h, file := tallyOf(m, folder.identity(), g.key, req.Conversation)
	known, err := g.survey(ctx, h.Since)
	if err != nil {
		return StopRuling{}, err
	}
	before := folder.read(ctx)
	if req.Conversation != "" && h.Settled(before.mark(known)) {
		return StopRuling{Notice: known.changed}, nil
	}
	if known.blocked != "" {
		return letGo(g, "it handed off "+known.blocked+" as blocked", known.changed), nil
	}
	if known.retired {
		return letGo(g, "its card was retired", "`dipper disarm` ends the gate."), nil
	}
	var waits bool
	h.Tally, waits = h.WaitFor(req.BackgroundTasks)
	if waits && file.Jot(h) == nil {
		return letGo(g, "it has background tasks, so nothing was checked", known.changed), nil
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
		after := folder.read(ctx)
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
	case found.outcome == gate.Passed && len(found.doubts) > 0:
		passed := fmt.Sprintf("Dipper let the agent stop: the checks of %s pass, with %s.", g.title, text.Count(len(found.doubts), "doubt"))
		return StopRuling{Notice: text.Join(" ", passed, text.Line(strings.Join(found.doubts, " "), 1000), known.changed)}, nil
	case found.outcome == gate.Passed:
		return StopRuling{Notice: known.changed}, nil
	case found.outcome == gate.Unchecked:
		return letGo(g, found.summary, known.changed), nil
	case !ruling.Block:
		return letGo(g, ruling.GaveUp, last), nil
	case err != nil:
		// A block that is not counted could be repeated for ever.
		return letGo(g, fmt.Sprintf("its blocks cannot be counted (%v)", err), last), nil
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
