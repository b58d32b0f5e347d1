package freshness

import (
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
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
		lists.Map(s.Cards, func(name string) string { return "card " + name }),
		lists.Map(s.Stars, func(name string) string { return "star " + name })), ", ")
}

// UntrustedRequest selects stored commands.
type UntrustedRequest struct {
	// Name is a card or a star. Without one, all stars and unfinished cards count.
	Name string `json:"name,omitempty"`
	memory.Paging
}

// An UntrustedList is a part of the stored commands that this machine has not approved.
type UntrustedList struct {
	Commands []StoredCommand `json:"commands"`
	memory.Paged
}

// ListUntrusted lists the stored commands that wait for approval.
func ListUntrusted(ctx context.Context, m *memory.Memory, req UntrustedRequest) (UntrustedList, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (UntrustedList, error) {
		commands, owner, err := awaitingTrust(p, v, req.Name)
		return UntrustedList{Commands: storedCommands(v, project.Cut(commands, req.Paging), owner), Paged: project.PagedAt(req.Paging, len(commands))}, err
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
func Trust(ctx context.Context, m *memory.Memory, req TrustRequest) (Approvals, error) {
	if !m.Caller.Trusted {
		return Approvals{}, fault.No(fault.CodeUntrusted, "commands can be approved only on this machine's command line or in its terminal workspace").
			WithHint("run `dipper trust`")
	}
	return project.Use(ctx, m, &req, func(p *project.Project) (Approvals, error) {
		result, err := project.View(ctx, p, func(v *index.View) (Approvals, error) {
			waiting, owner, err := awaitingTrust(p, v, req.Name)
			approved := event.Distinct(req.Commands)
			if req.All {
				approved = waiting
			}
			waiting = event.Without(waiting, approved)
			left := UntrustedList{
				Commands: storedCommands(v, project.Cut(waiting, req.Paging), owner),
				Paged:    project.PagedAt(req.Paging, len(waiting)),
			}
			return Approvals{Approved: lists.NonNil(approved), UntrustedList: left}, err
		})
		if err != nil {
			return Approvals{}, err
		}
		return result, p.Approve(result.Approved...)
	})
}

// awaitingTrust returns the unapproved commands of the named card or star, and
// its subject. For no name it returns them all.
func awaitingTrust(p *project.Project, v *index.View, name string) ([]string, event.Subject, error) {
	if name == "" {
		return p.UntrustedCommands(v, 0), "", nil
	}
	kind, bare, _ := strings.Cut(name, ":")
	if kind != star.SubjectKind && kind != card.SubjectKind {
		kind, bare = "", name
	}
	owner := event.About(star.SubjectKind, strings.ToLower(strings.TrimSpace(bare)))
	commands, isStar := v.CommandsOf(owner)
	_, isCard := index.Cards().Newest(v, index.NameKey(owner.ID()))
	if kind == "" && isStar && isCard {
		return nil, "", project.Ambiguous(name, "card or star", []string{"card:" + bare, "star:" + bare})
	}
	if !isStar || kind == card.SubjectKind {
		c, err := project.FindCard(v, bare)
		if fault.Is(err, fault.CodeUnknownCard) || kind == star.SubjectKind {
			err = fault.Usage(fault.CodeUnknownName, "there is no card or star %q", text.Clip(name, 80)).
				WithHint("run `dipper trust` without a name to see every command that waits")
		}
		if err != nil {
			return nil, "", err
		}
		commands = c.Checks.Values()
		owner = event.About(card.SubjectKind, c.ID)
	}
	return slices.DeleteFunc(commands, p.Trusted), owner, nil
}

// storedCommands names the owners of commands: the given one, or else the first few.
func storedCommands(v *index.View, commands []string, owner event.Subject) []StoredCommand {
	return lists.Map(commands, func(command string) StoredCommand {
		s, owners := StoredCommand{Command: command, Cards: []string{}, Stars: []string{}}, []event.Subject{owner}
		if owner == "" {
			owners = v.Runners(command, 5)
		}
		for _, o := range owners {
			if o.Kind() == card.SubjectKind {
				s.Cards = append(s.Cards, card.Callsign(o.ID()))
			} else {
				s.Stars = append(s.Stars, o.ID())
			}
		}
		return s
	})
}
