package sessions

import (
	"context"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/local"
)

// mostUnmet is how many unmet goals a project keeps. The oldest give way.
const mostUnmet = 50

// noteUnmet puts a goal in a project's inbox with the reason why the gate let
// go. With no reason, it takes the goal out.
func noteUnmet(ctx context.Context, home local.Home, g goal, why string, now time.Time) error {
	file := project.UnmetFile(home)
	same := func(old project.UnmetGoal) bool { return old.Goal == g.title }
	if why == "" && !slices.ContainsFunc(file.Recall(), same) {
		return nil
	}
	why, _ = secret.Mask(why)
	// The checks may have used up the hook's deadline.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	return file.Update(ctx, func(stored *[]project.UnmetGoal) error {
		goals := slices.DeleteFunc(*stored, same)
		if why != "" {
			goals = append(goals, project.UnmetGoal{Goal: g.title, Card: g.card, Star: g.star, Why: why, Time: now.UTC()})
		}
		*stored = goals[max(0, len(goals)-mostUnmet):]
		return nil
	})
}
