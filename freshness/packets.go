package freshness

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/packet"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/memory"
)

// packetFile returns where this worktree keeps a card's packet, or its basis.
// Each worktree has its own, since each has its own code.
func packetFile(p *project.Project, card, extension string) string {
	return p.Home.Packet(p.PlaceID(), card, extension)
}

// Prepared is a packet that was written.
type Prepared struct {
	Card     string `json:"card"`
	Callsign string `json:"callsign"`
	Path     string `json:"path"`
	Bytes    int    `json:"bytes"`
	// Omitted counts the items that did not fit, and Unread says where to read them.
	Omitted int      `json:"omitted"`
	Unread  []Unread `json:"unread"`
}

// Prepare writes a card's packet outside the checkout. If it fails, the packet
// that was there stays.
func Prepare(ctx context.Context, m *memory.Memory, req cards.CardRequest) (Prepared, error) {
	return project.Use(ctx, m, &req, func(p *project.Project) (Prepared, error) {
		var basis packet.Basis
		made, err := project.View(ctx, p, func(v *index.View) (packet.Packet, error) {
			c, err := project.FindCard(v, req.Card)
			if err == nil {
				// The code is read first, so that an edit in between makes the packet stale.
				basis, err = presentBasis(ctx, p, v, c)
			}
			if err != nil {
				return packet.Packet{}, err
			}
			return packetOf(ctx, p, v, c)
		})
		if err == nil {
			_, err = p.EnsurePlace(ctx)
		}
		if err != nil {
			return Prepared{}, err
		}
		basis.Text = digest.Of(made.Text)
		if basis.Code.Reason != "" {
			p.Warnf("the packet cannot check as fresh: %s", basis.Code.Reason)
		}
		return Prepared{
			Card: basis.Card, Callsign: card.Callsign(basis.Card), Path: packetFile(p, basis.Card, ".md"),
			Bytes: len(made.Text), Omitted: made.Omitted(), Unread: made.Unread,
		}, storePacket(ctx, p, made, basis)
	})
}

func presentBasis(ctx context.Context, p *project.Project, v *index.View, c card.Card) (packet.Basis, error) {
	paths := c.Paths.Values()
	basis := packet.Basis{Scheme: packet.Scheme, Card: c.ID, Prepared: p.EventTime(), Inputs: packetInputs(ctx, p, v, c), Code: p.Fingerprint(ctx, paths)}
	if len(paths) > 0 {
		return basis, nil
	}
	staged, err := stagedInputs(ctx, p)
	maps.Copy(basis.Inputs, staged)
	return basis, err
}

// storePacket writes a packet and its basis. The basis names the packet's
// digest, so a kill between the two leaves a pair that checks as unknown.
func storePacket(ctx context.Context, p *project.Project, made packet.Packet, basis packet.Basis) error {
	return local.At[packet.Basis](packetFile(p, basis.Card, ".json")).Update(ctx, func(stored *packet.Basis) error {
		*stored = basis
		return disk.Replace(packetFile(p, basis.Card, ".md"), []byte(made.Text), true)
	})
}

// stagedInputs are what the packet of a card with no paths depends on in git.
func stagedInputs(ctx context.Context, p *project.Project) (packet.Inputs, error) {
	head, staged, err := p.Checkout.Staged(ctx)
	return packet.Inputs{"HEAD": cmp.Or(head, "none"), "git's index": staged}, err
}

// A PacketCheck says whether a packet still holds.
type PacketCheck struct {
	Card     string `json:"card"`
	Callsign string `json:"callsign"`
	Path     string `json:"path"`
	// Prepared is null if there is no packet.
	Prepared *time.Time `json:"prepared"`
	// Result names what has changed in memory, and then in the code.
	fingerprint.Result
}

// ExitCode is 0 for a fresh packet alone.
func (c PacketCheck) ExitCode() int { return project.ExitCode(c.State == fingerprint.Fresh) }

// CheckPacket compares a card's packet with memory and the checkout.
func CheckPacket(ctx context.Context, m *memory.Memory, req cards.CardRequest) (PacketCheck, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (PacketCheck, error) {
		c, err := project.FindCard(v, req.Card)
		if err != nil {
			return PacketCheck{}, err
		}
		return checkPacketsOf(ctx, p, v, []card.Card{c})[0], nil
	})
}

// ListPacketsRequest asks for a part of the list of packets.
type ListPacketsRequest struct{ memory.Paging }

// A PacketList is a part of the list of this worktree's packets, newest first.
type PacketList struct {
	Packets []PacketCheck `json:"packets"`
	memory.Paged
}

// ListPackets checks this worktree's packets of unfinished cards.
func ListPackets(ctx context.Context, m *memory.Memory, req ListPacketsRequest) (PacketList, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (PacketList, error) {
		checks, err := checkPackets(ctx, p, v)
		return PacketList{Packets: project.Cut(checks, req.Paging), Paged: project.PagedAt(req.Paging, len(checks))}, err
	})
}

func checkPackets(ctx context.Context, p *project.Project, v *index.View) ([]PacketCheck, error) {
	entries, err := os.ReadDir(filepath.Dir(packetFile(p, "any", "")))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var owners []card.Card
	for _, entry := range entries {
		id, isPacket := strings.CutSuffix(entry.Name(), ".md")
		if c, ok := index.Cards().Get(v, id); isPacket && ok && c.Node().Open() {
			owners = append(owners, c)
		}
	}
	checks := checkPacketsOf(ctx, p, v, owners)
	slices.SortStableFunc(checks, func(a, b PacketCheck) int {
		return cmp.Or(b.Prepared, &time.Time{}).Compare(*cmp.Or(a.Prepared, &time.Time{}))
	})
	return checks, nil
}

// checkPacketsOf checks the packets of many cards in one look at the checkout.
func checkPacketsOf(ctx context.Context, p *project.Project, v *index.View, owners []card.Card) []PacketCheck {
	checks := make([]PacketCheck, len(owners))
	bases := make([]packet.Basis, len(owners))
	for i, c := range owners {
		checks[i] = PacketCheck{Card: c.ID, Callsign: c.Callsign(), Path: packetFile(p, c.ID, ".md")}
		bases[i], checks[i].Reason = basisOf(p, c.ID)
	}
	code := p.FreshnessOfAll(ctx, lists.Map(bases, func(b packet.Basis) fingerprint.Fingerprint { return b.Code })...)
	staged := sync.OnceValues(func() (packet.Inputs, error) { return stagedInputs(ctx, p) })
	for i, c := range owners {
		if checks[i].Reason != "" {
			continue
		}
		checks[i].Prepared = &bases[i].Prepared
		now := packetInputs(ctx, p, v, c)
		if len(bases[i].Code.Paths) == 0 {
			inputs, err := staged()
			maps.Copy(now, inputs)
			if err != nil {
				checks[i].Reason = err.Error()
				continue
			}
		}
		checks[i].judge(bases[i].Inputs.Changed(now), code[i])
	}
	return checks
}

// judge sums up what changed in memory and in the code. One known change makes
// a packet stale, whatever else is unknown.
func (c *PacketCheck) judge(inputs []string, code fingerprint.Result) {
	c.State, c.Reason = code.State, code.Reason
	if len(inputs) > 0 {
		c.State = fingerprint.Stale
	}
	if code.State == fingerprint.Stale && len(code.Changed) == 0 {
		code.Changed = []string{"files in the checkout"}
	}
	first := inputs[:min(len(inputs), project.DefaultLimit)]
	c.Changed, c.More = append(slices.Clone(first), code.Changed...), len(inputs)-len(first)+code.More
}

// basisOf returns what a card's packet was made from, or why that is not known.
func basisOf(p *project.Project, card string) (packet.Basis, string) {
	written, err := os.ReadFile(packetFile(p, card, ".md"))
	if errors.Is(err, fs.ErrNotExist) {
		return packet.Basis{}, "no packet was prepared in this worktree"
	}
	basis, basisErr := local.At[packet.Basis](packetFile(p, card, ".json")).Read()
	switch err = cmp.Or(err, basisErr); {
	case err != nil:
		return packet.Basis{}, err.Error()
	case basis.Scheme != packet.Scheme || basis.Card != card:
		return packet.Basis{}, "what the packet was made from is missing, or was written by another version of Dipper"
	case basis.Text != digest.Of(string(written)):
		return packet.Basis{}, "the packet is not as it was written"
	}
	return basis, ""
}
