package sessions

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/starview"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/skills"
	"github.com/dipper/dipper/stars"
)

// An ArmedGate is a star, or a card's checks, as it was when it was armed.
type ArmedGate struct {
	// Star is the star's name. If it is empty, Card is the card's id.
	Star string `json:"star,omitempty"`
	Card string `json:"card,omitempty"`
	// Commands are what the stop hook will run.
	Commands []string `json:"commands"`
	// Conversation is empty until the gate knows whom it holds.
	Conversation string    `json:"conversation"`
	Time         time.Time `json:"time"`
}

// Title names the gate's goal.
func (g ArmedGate) Title() string {
	if g.Star != "" {
		return "star " + g.Star
	}
	return "card " + card.Callsign(g.Card)
}

// A storedGate is an ArmedGate as it is kept.
type storedGate struct {
	ArmedGate
	Snapshot *stars.Snapshot `json:"snapshot,omitempty"`
	Judge    string          `json:"judge,omitempty"`
	NoJudge  bool            `json:"noJudge,omitempty"`
}

// A worktreeGates is the gates of one worktree, oldest first: at most one for each
// conversation, and one that waits for any. The zero armory has no project.
type worktreeGates struct {
	home local.Home
	file local.File[[]storedGate]
}

// armedIn finds a worktree's gates without opening its project, since every stop asks.
func armedIn(m *memory.Memory, c checkout.Checkout) worktreeGates {
	id, err := uuid.Parse(c.Project)
	if err != nil {
		return worktreeGates{}
	}
	h := project.HomeOf(m, id.String())
	here, _ := project.FindPlace(c, project.PlacesFile(h).Recall())
	return worktreeGates{home: h, file: local.At[[]storedGate](h.Gates(here.ID))}
}

func (r worktreeGates) linked() bool { return r.home != "" }

func (r worktreeGates) exists() bool {
	if !r.linked() {
		return false
	}
	gates, err := r.file.Read()
	return len(gates) > 0 || err != nil
}

// anyArmed reports whether any worktree of this machine has a gate.
func anyArmed(m *memory.Memory) bool {
	files, _ := fs.Glob(os.DirFS(project.ProjectsDir(m)), "*/local/gates/*.json") // The pattern is sound.
	return slices.ContainsFunc(files, func(name string) bool { return len(local.At[[]storedGate](project.ProjectsDir(m), name).Recall()) > 0 })
}

// claim returns the gate that holds a conversation. One that waits for any goes
// to the first that asks, unless that has armed a newer one itself.
func (r worktreeGates) claim(ctx context.Context, conversation string) (storedGate, bool, error) {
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

// ArmRequest asks for the stop hook to hold an agent to a star or to a card's checks.
type ArmRequest struct {
	Star string `json:"star,omitempty"`
	Card string `json:"card,omitempty"`
	// Judge and NoJudge are as in a GateRequest.
	Judge   string `json:"judge,omitempty"`
	NoJudge bool   `json:"noJudge,omitempty"`
	// Conversation is the caller's, if it is an agent's that tells.
	Conversation string            `json:"-"`
	Homes        skills.Homes      `json:"-"`
	Jev          stars.JevSettings `json:"-"`
}

// Problems lists what is wrong with r.
func (r ArmRequest) Problems() []string {
	switch {
	case r.Star == "" && r.Card == "":
		return []string{"name a star, or a card with --card"}
	case r.Star != "" && r.Card != "":
		return []string{"name a star or a card (--card), but not both"}
	case r.Card != "" && r.Judge != "":
		return []string{"a judge goes with a star; a card is held to its checks"}
	}
	return stars.GateRequest{Judge: r.Judge, NoJudge: r.NoJudge}.Problems()
}

// Armed is a gate that has just been armed.
type Armed struct {
	ArmedGate
	// Untrusted lists the commands that wait for `dipper trust`.
	Untrusted []string `json:"untrusted"`
	Notice    string   `json:"notice"`
}

// Arm sets the gate of the caller's conversation in this worktree, in place of any it had.
func Arm(ctx context.Context, m *memory.Memory, req ArmRequest) (Armed, error) {
	return project.Use(ctx, m, &req, func(p *project.Project) (Armed, error) {
		g, err := project.View(ctx, p, func(v *index.View) (storedGate, error) { return newGate(p, v, req) })
		if err == nil {
			_, err = p.EnsurePlace(ctx)
		}
		if err != nil {
			return Armed{}, err
		}
		err = armedIn(m, p.Checkout).file.Update(ctx, func(gates *[]storedGate) error {
			*gates = withGate(*gates, g)
			return nil
		})
		if err != nil {
			return Armed{}, err
		}
		untrusted := slices.DeleteFunc(slices.Clone(g.Commands), p.Trusted)
		if len(untrusted) > 0 {
			p.Warnf("the gate lets the agent go until %s has been approved with `dipper trust`", text.Count(len(untrusted), "command"))
		}
		if s := g.Snapshot; s != nil && len(s.Star.Proofs) < len(s.Star.Requirements) && req.Judge == "" && (req.NoJudge || req.Jev.Key == "") {
			p.Warnf("some requirements have no proof and no judge, so the gate can never pass; give the star proofs, or pass --judge")
		}
		if !slices.ContainsFunc(harness.All(), func(n harness.Name) bool { return hasStopHook(n, req.Homes, p.Checkout) }) {
			p.Warnf("no stop hook is installed, so nothing enforces this gate; run `dipper hook install HARNESS`")
		}
		return Armed{ArmedGate: g.ArmedGate, Untrusted: untrusted, Notice: "Harnesses run hooks outside their sandbox, so the gate's commands run with all your rights."}, nil
	})
}

func hasStopHook(n harness.Name, homes harness.Homes, c checkout.Checkout) bool {
	hooks, _ := project.InstalledHooks(n, homes, c) // Doctor reports a file that cannot be read.
	return slices.ContainsFunc(hooks, func(h project.InstalledHook) bool { return h.Hook == harness.Stop })
}

func newGate(p *project.Project, v *index.View, req ArmRequest) (storedGate, error) {
	g := storedGate{ArmedGate: ArmedGate{Conversation: req.Conversation, Time: p.Now().UTC()}, Judge: req.Judge, NoJudge: req.NoJudge}
	if req.Star != "" {
		s, err := starview.SnapshotStar(p, v, req.Star)
		if c, cardErr := project.FindCard(v, req.Star); fault.Is(err, fault.CodeUnknownStar) && cardErr == nil {
			err = fault.From(err).WithHint("for the card, run `dipper arm --card %s`", c.Callsign())
		}
		g.Star, g.Commands, g.Snapshot = s.Name, lists.NonNil(s.Star.Commands()), &s
		return g, err
	}
	c, err := project.FindCard(v, req.Card)
	g.Card, g.Commands = c.ID, c.Checks.Values()
	if err == nil && len(g.Commands) == 0 {
		err = fault.Usage(fault.CodeNoChecks, "card %s has no checks to hold an agent to", c.Callsign()).
			WithHint("add one with `dipper card edit %s --check COMMAND`", c.Callsign())
	}
	return g, err
}

// Disarmed lists the gates that were ended, and those left to other conversations.
type Disarmed struct {
	Disarmed []ArmedGate `json:"disarmed"`
	Kept     []ArmedGate `json:"kept"`
}

// Disarm ends this worktree's gates: all of them, or for a known conversation
// all but the others'. It opens no store, so it works when nothing else does.
func Disarm(ctx context.Context, m *memory.Memory, conversation string) (Disarmed, error) {
	result := Disarmed{Disarmed: []ArmedGate{}, Kept: []ArmedGate{}}
	c, err := project.FindCheckout(ctx, m)
	if err != nil || !armedIn(m, c).exists() {
		return result, err
	}
	err = armedIn(m, c).file.Update(ctx, func(gates *[]storedGate) error {
		*gates = slices.DeleteFunc(*gates, func(g storedGate) bool {
			if conversation != "" && g.Conversation != "" && g.Conversation != conversation {
				result.Kept = append(result.Kept, g.ArmedGate)
				return false
			}
			result.Disarmed = append(result.Disarmed, g.ArmedGate)
			return true
		})
		return nil
	})
	return result, project.Explain(m, err)
}
