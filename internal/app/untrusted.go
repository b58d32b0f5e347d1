package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/stars"
	"github.com/dipper/dipper/internal/text"
)

// A StoredCommand is a command in memory, with the first few cards and stars that would run it.
type StoredCommand struct {
	Command string `json:"command"`
	// Cards holds callsigns, and Stars names.
	Cards []string `json:"cards"`
	Stars []string `json:"stars"`
}

// Owners says whose command it is.
func (s StoredCommand) Owners() string {
	return strings.Join(slices.Concat(
		each(s.Cards, func(name string) string { return "card " + name }),
		each(s.Stars, func(name string) string { return "star " + name })), ", ")
}

// UntrustedRequest selects stored commands.
type UntrustedRequest struct {
	// Name is a card or a star. Without one, all stars and unfinished cards count.
	Name string `json:"name,omitempty"`
	Paging
}

// An UntrustedList is a part of the stored commands that this machine has not approved.
type UntrustedList struct {
	Commands []StoredCommand `json:"commands"`
	Paged
}

// ListUntrusted lists the stored commands that wait for approval.
func (a *App) ListUntrusted(ctx context.Context, req UntrustedRequest) (UntrustedList, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (UntrustedList, error) {
		commands, owner, err := p.awaitingTrust(v, req.Name)
		return UntrustedList{storedCommands(v, pageOf(commands, req.Paging), owner), req.of(len(commands))}, err
	})
}

// TrustRequest approves stored commands.
type TrustRequest struct {
	// Commands are approved by their exact text, which is what the person read.
	Commands []string `json:"commands,omitempty"`
	// All approves whatever the request's name selects.
	All bool `json:"all,omitempty"`
	UntrustedRequest
}

// Approvals are the commands that were just approved, and those that still wait.
type Approvals struct {
	Approved []string `json:"approved"`
	UntrustedList
}

// Trust lets stored commands run on this machine.
func (a *App) Trust(ctx context.Context, req TrustRequest) (Approvals, error) {
	if !a.Caller.Trusted {
		return Approvals{}, fault.No("untrusted", "commands can be approved only on this machine's command line or in its terminal workspace").
			WithHint("run `dipper trust`")
	}
	return within(ctx, a, &req, func(p *project) (Approvals, error) {
		result, err := view(ctx, p, func(v *index.View) (Approvals, error) {
			waiting, owner, err := p.awaitingTrust(v, req.Name)
			approved := event.Distinct(req.Commands)
			if req.All {
				approved = waiting
			}
			waiting = event.Without(waiting, approved)
			return Approvals{listed(approved), UntrustedList{storedCommands(v, pageOf(waiting, req.Paging), owner), req.of(len(waiting))}}, err
		})
		if err != nil {
			return Approvals{}, err
		}
		return result, p.approve(result.Approved...)
	})
}

// awaitingTrust returns the unapproved commands of the named card or star, and
// its subject. For no name it returns them all.
func (p *project) awaitingTrust(v *index.View, name string) ([]string, event.Subject, error) {
	if name == "" {
		return p.untrusted(v, 0), "", nil
	}
	kind, bare, _ := strings.Cut(name, ":")
	if kind != stars.SubjectKind && kind != cards.SubjectKind {
		kind, bare = "", name
	}
	owner := event.About(stars.SubjectKind, strings.ToLower(strings.TrimSpace(bare)))
	commands, isStar := v.CommandsOf(owner)
	_, isCard := index.Cards().Newest(v, index.NameKey(owner.ID()))
	if kind == "" && isStar && isCard {
		return nil, "", ambiguous(name, "card or star", []string{"card:" + bare, "star:" + bare})
	}
	if !isStar || kind == cards.SubjectKind {
		c, err := findCard(v, bare)
		if fault.Is(err, "unknown-card") || kind == stars.SubjectKind {
			err = fault.Usage("unknown-name", "there is no card or star %q", text.Clip(name, 80)).
				WithHint("run `dipper trust` without a name to see every command that waits")
		}
		if err != nil {
			return nil, "", err
		}
		commands, owner = c.Checks.Values(), event.About(cards.SubjectKind, c.ID)
	}
	return slices.DeleteFunc(commands, p.trusted), owner, nil
}

// storedCommands names the owners of commands: the given one, or else the first few.
func storedCommands(v *index.View, commands []string, owner event.Subject) []StoredCommand {
	return each(commands, func(command string) StoredCommand {
		s, owners := StoredCommand{command, []string{}, []string{}}, []event.Subject{owner}
		if owner == "" {
			owners = v.Runners(command, 5)
		}
		for _, o := range owners {
			if o.Kind() == cards.SubjectKind {
				s.Cards = append(s.Cards, cards.Callsign(o.ID()))
			} else {
				s.Stars = append(s.Stars, o.ID())
			}
		}
		return s
	})
}

// trustItems returns the inbox's items for commands that wait. Past a
// screenful, one item stands for all the rest.
func (p *project) trustItems(v *index.View) []index.Waiting {
	var items []index.Waiting
	for i, command := range p.firstUntrusted(v) {
		item := index.Waiting{Kind: index.WaitTrust, Text: "more commands wait for approval", Hint: "dipper trust"}
		if owners := v.Runners(command, 1); i < few && len(owners) > 0 {
			item.ID = owners[0].ID()
			name, what := item.ID, "star "+item.ID+": command"
			if owners[0].Kind() == cards.SubjectKind {
				item.Card, name, what = item.ID, cards.Callsign(item.ID), "check"
			}
			item.Text = fmt.Sprintf("%s `%s` is not trusted on this machine, so it will not run", what, text.Line(command, 300))
			item.Hint += " " + name
		}
		items = append(items, item)
	}
	return items
}
