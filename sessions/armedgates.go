package sessions

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/memory"
)

// A worktreeGates is the gates of one worktree, oldest first: at most one for each
// conversation, and one that waits for any. The zero value is that of a folder
// with no project.
type worktreeGates struct {
	home  local.Home
	place string
	file  local.File[[]storedGate]
}

func gatesAt(h local.Home, place string) worktreeGates {
	return worktreeGates{home: h, place: place, file: local.At[[]storedGate](h.Gates(place))}
}

// armedIn finds a worktree's gates without opening its project, since every stop asks.
func armedIn(m *memory.Memory, c checkout.Checkout) worktreeGates {
	id, err := uuid.Parse(c.Project)
	if err != nil {
		return worktreeGates{}
	}
	h := project.HomeOf(m, id.String())
	here, _ := project.FindPlace(c, project.PlacesFile(h).Recall())
	return gatesAt(h, here.ID)
}

// armedAnywhere returns the gates of each worktree of this machine that has any.
func armedAnywhere(m *memory.Memory) []worktreeGates {
	files, _ := fs.Glob(os.DirFS(project.ProjectsDir(m)), "*/local/gates/*.json") // The pattern is sound.
	var all []worktreeGates
	for _, name := range files {
		id, _, _ := strings.Cut(name, "/")
		gates := gatesAt(project.HomeOf(m, id), strings.TrimSuffix(path.Base(name), ".json"))
		if len(gates.file.Recall()) > 0 {
			all = append(all, gates)
		}
	}
	return all
}

// heldBy returns the gate that is a conversation's own.
func (r worktreeGates) heldBy(conversation string) (storedGate, bool) {
	for _, g := range r.file.Recall() {
		if conversation != "" && g.Conversation == conversation {
			return g, true
		}
	}
	return storedGate{}, false
}

// checkout returns the worktree that the gates belong to, unless it is no longer where it was last seen.
func (r worktreeGates) checkout(ctx context.Context, m *memory.Memory) (checkout.Checkout, bool) {
	for _, place := range project.PlacesFile(r.home).Recall() {
		if place.ID == r.place {
			c, err := checkout.Find(ctx, place.Top)
			return c, err == nil && armedIn(m, c) == r
		}
	}
	return checkout.Checkout{}, false
}

func (r worktreeGates) linked() bool { return r.home != "" }

func (r worktreeGates) exists() bool {
	if !r.linked() {
		return false
	}
	gates, err := r.file.Read()
	return len(gates) > 0 || err != nil
}

// claim returns the gate that holds a conversation. One that waits for any goes
// to the first that asks, unless that has armed a newer one itself.
func (r worktreeGates) claim(ctx context.Context, conversation string) (storedGate, bool, error) {
	if !r.linked() {
		return storedGate{}, false, nil
	}
	newest := func(gates []storedGate) int {
		for i, g := range slices.Backward(gates) {
			if g.Conversation == conversation || g.Conversation == "" {
				return i
			}
		}
		return -1
	}
	gates, err := r.file.Read()
	if err != nil {
		return storedGate{}, false, fault.Environment(fault.CodeDamagedGate, "%w", err).WithHint("run `dipper disarm`, then arm the gate again")
	}
	if i := newest(gates); i >= 0 && gates[i].Conversation == "" {
		err = r.file.Update(ctx, func(all *[]storedGate) error {
			if i := newest(*all); i >= 0 {
				g := (*all)[i]
				g.Conversation = conversation
				*all = withGate(slices.Delete(*all, i, i+1), g)
			}
			gates = *all
			return nil
		})
	}
	if i := newest(gates); i >= 0 && err == nil {
		return gates[i], true, nil
	}
	return storedGate{}, false, err
}

// withGate adds g in place of any gate of its conversation.
func withGate(gates []storedGate, g storedGate) []storedGate {
	return append(slices.DeleteFunc(gates, func(old storedGate) bool { return old.Conversation == g.Conversation }), g)
}

// remove ends the chosen gates, and returns them.
func (r worktreeGates) remove(ctx context.Context, chosen func(storedGate) bool) (removed []ArmedGate, err error) {
	err = r.file.Update(ctx, func(gates *[]storedGate) error {
		for _, g := range *gates {
			if chosen(g) {
				removed = append(removed, g.ArmedGate)
			}
		}
		*gates = slices.DeleteFunc(*gates, chosen)
		return nil
	})
	return removed, err
}

// arm sets g in this worktree. If its conversation had armed the same goal in
// another worktree, the work has moved, and so that gate ends.
func (r worktreeGates) arm(ctx context.Context, m *memory.Memory, g storedGate) error {
	err := r.file.Update(ctx, func(gates *[]storedGate) error {
		*gates = withGate(*gates, g)
		return nil
	})
	if err != nil {
		return err
	}
	for _, other := range armedAnywhere(m) {
		old, held := other.heldBy(g.Conversation)
		if held && other != r && other.home == r.home && old.Title() == g.Title() {
			_, failed := other.remove(ctx, func(each storedGate) bool { return each.Conversation == g.Conversation })
			err = errors.Join(err, failed)
		}
	}
	return err
}
