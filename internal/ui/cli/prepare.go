package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/memory"
)

func prepare(e *env) *cobra.Command {
	var req cards.CardRequest
	c := e.command("prepare CARD", `Write a card's context packet, or check that it still holds

A packet is a file of at most 32,768 bytes, outside the checkout: the card's whole
contract, then as much of its context as fits. --check writes nothing, and exits
with 1 unless the packet is fresh.`,
		"dipper prepare vega-3k7q", "dipper prepare vega-3k7q --check").args(&req.Card)
	check := c.Flags().Bool("check", false, "say whether the packet is fresh, and what changed")
	return c.do(func(ctx context.Context, m *memory.Memory) error {
		if *check {
			result, err := freshness.CheckPacket(ctx, m, req)
			if err != nil {
				return err
			}
			return show(e, result, (*printer).packetCheck)
		}
		result, err := freshness.Prepare(ctx, m, req)
		if err != nil {
			return err
		}
		return show(e, result, func(p *printer, r freshness.Prepared) {
			p.line("Prepared %s in %d bytes: %s", p.cyan(r.Callsign), r.Bytes, r.Path)
			for _, u := range r.Unread {
				p.line("Unread: %d left out of %s; run `%s`", u.Items, u.Section, u.Read)
			}
		})
	})
}

func (p *printer) packetCheck(c freshness.PacketCheck) {
	if c.State == fingerprint.Fresh {
		p.line("The packet of %s is %s: %s", p.cyan(c.Callsign), p.green("fresh"), c.Path)
		return
	}
	p.line("The packet of %s is %s. Write it again with `dipper prepare %[1]s`.", p.cyan(c.Callsign), p.red(c.State.String()))
	p.field("Reason", c.Reason)
	p.items("Changed", c.Changed)
	if c.More > 0 {
		p.line("(and %d more)", c.More)
	}
}
