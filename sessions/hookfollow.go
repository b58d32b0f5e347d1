package sessions

import (
	"context"
	"errors"
	"fmt"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/memory"
)

// checkArmed rules on the gate that holds a conversation, if one does. An agent
// may have moved its shell since the gate was armed, so the gate is looked for
// in the worktree where the agent stands, then wherever the conversation has
// armed one, and then in the worktree where the conversation began.
func checkArmed(ctx context.Context, m *memory.Memory, here checkout.Checkout, req StopRequest) (StopRuling, error) {
	g, held, err := armedIn(m, here).claim(ctx, req.Conversation)
	if err != nil {
		return StopRuling{}, err
	}
	if held {
		return checkGoal(ctx, m, here, armedGoal(m, g, req), req)
	}

	everywhere := armedAnywhere(m)
	var home worktreeGates
	for _, gates := range everywhere {
		if own, ok := gates.heldBy(req.Conversation); ok && !own.Time.Before(g.Time) {
			g, home = own, gates
		}
	}
	if home.linked() {
		there, found := home.checkout(ctx, m)
		if found {
			return checkFromAfar(ctx, m, there, g, req)
		}
		return letGoOfLostGate(ctx, m, home, g, req)
	}

	if len(everywhere) == 0 || req.StartDir == "" {
		return StopRuling{}, nil
	}
	start, _ := checkout.Find(ctx, req.StartDir) // Outside a checkout nothing is armed.
	g, held, err = armedIn(m, start).claim(ctx, req.Conversation)
	if err != nil || !held {
		return StopRuling{}, err
	}
	return checkFromAfar(ctx, m, start, g, req)
}

// checkFromAfar checks a gate in the worktree where it was armed, which the agent has left.
func checkFromAfar(ctx context.Context, m *memory.Memory, there checkout.Checkout, g storedGate, req StopRequest) (StopRuling, error) {
	moved := *m
	moved.Dir = there.Top
	ruling, err := checkGoal(ctx, &moved, there, armedGoal(&moved, g, req), req)
	if ruling.Reason != "" {
		ruling.Reason += fmt.Sprintf("\nIt was checked in %s, where it was armed. If the work has moved to another worktree, arm the gate there.",
			text.Line(there.Top, 300))
	}
	return ruling, err
}

// letGoOfLostGate answers for a gate whose worktree has been removed, unlinked or
// moved out of sight. It ends the gate, since nobody can go there to disarm it.
func letGoOfLostGate(ctx context.Context, m *memory.Memory, home worktreeGates, g storedGate, req StopRequest) (StopRuling, error) {
	lost := armedGoal(m, g, req)
	ruling := letGo(lost, "the worktree in which the gate was armed is gone or unlinked", "")
	_, err := home.remove(ctx, func(other storedGate) bool { return other.Conversation == g.Conversation })
	return ruling, errors.Join(err, noteUnmet(ctx, home.home, lost, ruling.unmet, m.Now()))
}
