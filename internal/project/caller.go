package project

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// A Caller is what a front end knows of who is calling.
type Caller struct {
	// Flag is the value of --actor, and Env that of DIPPER_ACTOR.
	Flag, Env string
	// Agent is the coding agent in whose shell Dipper runs, if any.
	Agent string
	// Conversation is that agent's id for the conversation, if it tells one.
	Conversation string
	Login        string
	// CI is the CI service that runs Dipper and who set it off, or zero.
	CI event.Behalf
	// Trusted is true on this machine's command line and in its terminal
	// workspace: commands stored from there need no approval.
	Trusted bool
}

// Authored is the part that every write request has.
type Authored struct {
	Actor string `json:"actor,omitempty" limit:"title"`
	// AllowSecret stores text even if it looks like a credential.
	AllowSecret bool `json:"-"`
}

func (r Authored) authored() Authored { return r }

// NamedActor returns the actor that the caller stated, if it stated one.
func NamedActor(c Caller, r Authored) string {
	return cmp.Or(strings.TrimSpace(c.Flag), strings.TrimSpace(r.Actor), strings.TrimSpace(c.Env))
}

// person returns the name of whoever owns the checkout.
func (p *Project) person(ctx context.Context) string {
	return cmp.Or(p.Checkout.UserName(ctx), p.Caller.Login, event.UnknownActor)
}

// ActorOf returns the actor of a request.
func (p *Project) ActorOf(ctx context.Context, r Authored) string {
	if actor := cmp.Or(NamedActor(p.Caller, r), p.Caller.Agent); actor != "" {
		return actor
	}
	return p.person(ctx)
}

// isAgent reports whether an actor's name is plainly that of a coding agent.
func (c Caller) isAgent(actor string) bool {
	name, _, _ := strings.Cut(strings.ToLower(actor), "-")
	return actor == c.Agent || slices.Contains([]string{"claude", "codex", "gemini", "copilot", "cursor", "opencode", "copilot", "agent"}, name)
}

// PersonBehind returns the person whose word a request gives: the one that it
// names, or else the actor, or for an agent the owner of the checkout.
func (p *Project) PersonBehind(ctx context.Context, by string) string {
	by = strings.TrimSpace(by)
	if by != "" {
		return by
	}
	if p.Caller.isAgent(p.Actor) {
		return p.person(ctx)
	}
	return p.Actor
}

// CallerNames returns every name by which another tool may know the caller: the
// actor, an agent's short name, and the names of the checkout's owner.
func (p *Project) CallerNames(ctx context.Context) []string {
	email := p.Checkout.UserEmail(ctx)
	mailbox, _, _ := strings.Cut(email, "@")
	actor := p.ActorOf(ctx, Authored{Actor: p.Actor}) // Only a write has set p.Actor.
	names := []string{actor, p.Checkout.UserName(ctx), p.Caller.Login, email, mailbox}
	if p.Caller.isAgent(actor) {
		short, _, _ := strings.Cut(actor, "-")
		names = append(names, short)
	}
	return names
}

// Behalf returns whose agent or CI run an actor is.
func (p *Project) Behalf(ctx context.Context, actor string) event.Behalf {
	b := p.Caller.CI
	if b.For == "" && (p.Caller.Agent != "" || p.Caller.isAgent(actor)) {
		b.For = p.person(ctx)
	}
	if b.For == actor || b.For == event.UnknownActor {
		b.For = ""
	}
	b.For = text.Line(b.For, 200)
	return b
}

// askBehalf starts to find the behalf of the call's actor, since git is slow to
// tell, and returns the function that waits for it.
func (p *Project) askBehalf(ctx context.Context) func() event.Behalf {
	actor := p.Actor
	wait := sync.OnceValue(func() event.Behalf { return p.Behalf(ctx, actor) })
	go wait()
	return wait
}
