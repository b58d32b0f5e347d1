package sessions

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/starview"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/store/index"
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
		if err := armedIn(m, p.Checkout).arm(ctx, m, g); err != nil {
			return Armed{}, err
		}
		untrusted := slices.DeleteFunc(slices.Clone(g.Commands), p.Trusted)
		if len(untrusted) > 0 {
			p.Warnf("the gate lets the agent go until %s has been approved with `dipper trust`", text.Count(len(untrusted), "command"))
		}
		needsJudge := g.Snapshot != nil && len(g.Snapshot.Star.Proofs) < len(g.Snapshot.Star.Requirements)
		namesJudge := req.Judge != "" && !strings.EqualFold(req.Judge, stars.AutoJudge)
		hasJev := !req.NoJudge && req.Jev.Key != ""
		if needsJudge && !namesJudge && !hasJev {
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
	// Dismissed counts the unmet goals that were taken out of the inbox.
	Dismissed int `json:"dismissed"`
}

// Disarm ends gates. For a person, it ends all of this worktree's, and takes the
// project's unmet goals out of the inbox. For a known conversation, it ends that
// conversation's gates wherever they are, and here also one that holds nobody yet.
// It opens no store, so it works when nothing else does.
func Disarm(ctx context.Context, m *memory.Memory, conversation string) (Disarmed, error) {
	result := Disarmed{Disarmed: []ArmedGate{}, Kept: []ArmedGate{}}
	c, notInCheckout := project.FindCheckout(ctx, m)
	here := armedIn(m, c)
	var err error
	if here.exists() {
		err = result.end(ctx, here, func(g storedGate) bool {
			return conversation == "" || g.Conversation == "" || g.Conversation == conversation
		})
		for _, g := range here.file.Recall() {
			result.Kept = append(result.Kept, g.ArmedGate)
		}
	}
	if conversation == "" && here.linked() {
		unmet := project.UnmetFile(here.home)
		result.Dismissed = len(unmet.Recall())
		err = errors.Join(err, unmet.Remove())
	}
	for _, elsewhere := range armedAnywhere(m) {
		if _, held := elsewhere.heldBy(conversation); held {
			err = errors.Join(err, result.end(ctx, elsewhere, func(g storedGate) bool { return g.Conversation == conversation }))
		}
	}
	if len(result.Disarmed) == 0 && notInCheckout != nil {
		return result, notInCheckout
	}
	return result, project.Explain(m, err)
}

// end removes the chosen gates of a worktree, and lists them.
func (d *Disarmed) end(ctx context.Context, r worktreeGates, chosen func(storedGate) bool) error {
	removed, err := r.remove(ctx, chosen)
	d.Disarmed = append(d.Disarmed, removed...)
	return err
}
