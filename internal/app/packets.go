package app

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/disk"
	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/local"
	"github.com/dipper/dipper/internal/packet"
)

// packetFile returns where this worktree keeps a card's packet, or its basis.
// Each worktree has its own, since each has its own code.
func (p *project) packetFile(card, extension string) string {
	return p.dir.local("packets", p.here(), url.PathEscape(card)+extension)
}

// Prepared is a packet that was written.
type Prepared struct {
	Card     string `json:"card"`
	Callsign string `json:"callsign"`
	Path     string `json:"path"`
	Bytes    int    `json:"bytes"`
	// Omitted counts the items that did not fit, and Unread says where to read them.
	Omitted int             `json:"omitted"`
	Unread  []packet.Unread `json:"unread"`
}

// Prepare writes a card's packet outside the checkout. If it fails, the packet
// that was there stays.
func (a *App) Prepare(ctx context.Context, req CardRequest) (Prepared, error) {
	return within(ctx, a, &req, func(p *project) (Prepared, error) {
		var basis packet.Basis
		made, err := view(ctx, p, func(v *index.View) (packet.Packet, error) {
			c, err := findCard(v, req.Card)
			if err == nil {
				// The code is read first, so that an edit in between makes the packet stale.
				basis, err = p.presentBasis(ctx, v, c)
			}
			if err != nil {
				return packet.Packet{}, err
			}
			return p.packetOf(ctx, v, c)
		})
		if err == nil {
			_, err = p.settle(ctx)
		}
		if err != nil {
			return Prepared{}, err
		}
		if basis.Text = digest.Of(made.Text); basis.Code.Reason != "" {
			p.warn("the packet cannot check as fresh: %s", basis.Code.Reason)
		}
		return Prepared{
			Card: basis.Card, Callsign: cards.Callsign(basis.Card), Path: p.packetFile(basis.Card, ".md"),
			Bytes: len(made.Text), Omitted: made.Omitted(), Unread: made.Unread,
		}, p.storePacket(ctx, made, basis)
	})
}

func (p *project) presentBasis(ctx context.Context, v *index.View, c cards.Card) (packet.Basis, error) {
	paths := c.Paths.Values()
	basis := packet.Basis{Scheme: packet.Scheme, Card: c.ID, Prepared: p.now(), Inputs: packetInputs(v, c), Code: p.fingerprint(ctx, paths)}
	if len(paths) > 0 {
		return basis, nil
	}
	staged, err := p.stagedInputs(ctx)
	maps.Copy(basis.Inputs, staged)
	return basis, err
}

// storePacket writes a packet and its basis. The basis names the packet's
// digest, so a kill between the two leaves a pair that checks as unknown.
func (p *project) storePacket(ctx context.Context, made packet.Packet, basis packet.Basis) error {
	return local.At[packet.Basis](p.packetFile(basis.Card, ".json")).Update(ctx, func(stored *packet.Basis) error {
		*stored = basis
		return disk.Replace(p.packetFile(basis.Card, ".md"), []byte(made.Text), true)
	})
}

// stagedInputs are what the packet of a card with no paths depends on in git.
func (p *project) stagedInputs(ctx context.Context) (packet.Inputs, error) {
	head, staged, err := p.checkout.Staged(ctx)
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
	freshness.Result
}

// ExitCode is 0 for a fresh packet alone.
func (c PacketCheck) ExitCode() int { return exitCode(c.State == freshness.Fresh) }

// CheckPacket compares a card's packet with memory and the checkout.
func (a *App) CheckPacket(ctx context.Context, req CardRequest) (PacketCheck, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (PacketCheck, error) {
		c, err := findCard(v, req.Card)
		if err != nil {
			return PacketCheck{}, err
		}
		return p.checkPacketsOf(ctx, v, []cards.Card{c})[0], nil
	})
}

// ListPacketsRequest asks for a part of the list of packets.
type ListPacketsRequest struct{ Paging }

// A PacketList is a part of the list of this worktree's packets, newest first.
type PacketList struct {
	Packets []PacketCheck `json:"packets"`
	Paged
}

// ListPackets checks this worktree's packets of unfinished cards.
func (a *App) ListPackets(ctx context.Context, req ListPacketsRequest) (PacketList, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (PacketList, error) {
		checks, err := p.checkPackets(ctx, v)
		return PacketList{pageOf(checks, req.Paging), req.of(len(checks))}, err
	})
}

func (p *project) checkPackets(ctx context.Context, v *index.View) ([]PacketCheck, error) {
	entries, err := os.ReadDir(filepath.Dir(p.packetFile("any", "")))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var owners []cards.Card
	for _, entry := range entries {
		id, isPacket := strings.CutSuffix(entry.Name(), ".md")
		if c, ok := index.Cards().Get(v, id); isPacket && ok && c.Node().Open() {
			owners = append(owners, c)
		}
	}
	checks := p.checkPacketsOf(ctx, v, owners)
	slices.SortStableFunc(checks, func(a, b PacketCheck) int {
		return cmp.Or(b.Prepared, &time.Time{}).Compare(*cmp.Or(a.Prepared, &time.Time{}))
	})
	return checks, nil
}

// checkPacketsOf checks the packets of many cards in one look at the checkout.
func (p *project) checkPacketsOf(ctx context.Context, v *index.View, owners []cards.Card) []PacketCheck {
	checks, bases := make([]PacketCheck, len(owners)), make([]packet.Basis, len(owners))
	for i, c := range owners {
		checks[i] = PacketCheck{Card: c.ID, Callsign: c.Callsign(), Path: p.packetFile(c.ID, ".md")}
		bases[i], checks[i].Reason = p.basisOf(c.ID)
	}
	code := p.freshnessOfAll(ctx, each(bases, func(b packet.Basis) freshness.Fingerprint { return b.Code })...)
	staged := sync.OnceValues(func() (packet.Inputs, error) { return p.stagedInputs(ctx) })
	for i, c := range owners {
		if checks[i].Reason != "" {
			continue
		}
		checks[i].Prepared = &bases[i].Prepared
		now := packetInputs(v, c)
		if len(bases[i].Code.Paths) == 0 {
			inputs, err := staged()
			if maps.Copy(now, inputs); err != nil {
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
func (c *PacketCheck) judge(inputs []string, code freshness.Result) {
	if c.State, c.Reason = code.State, code.Reason; len(inputs) > 0 {
		c.State = freshness.Stale
	}
	if code.State == freshness.Stale && len(code.Changed) == 0 {
		code.Changed = []string{"files in the checkout"}
	}
	first := inputs[:min(len(inputs), DefaultLimit)]
	c.Changed, c.More = append(slices.Clone(first), code.Changed...), len(inputs)-len(first)+code.More
}

// basisOf returns what a card's packet was made from, or why that is not known.
func (p *project) basisOf(card string) (packet.Basis, string) {
	written, err := os.ReadFile(p.packetFile(card, ".md"))
	if errors.Is(err, fs.ErrNotExist) {
		return packet.Basis{}, "no packet was prepared in this worktree"
	}
	basis, basisErr := local.At[packet.Basis](p.packetFile(card, ".json")).Read()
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
