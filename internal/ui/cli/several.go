package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/memory"
)

// runSeveral finishes a command that takes one name or several, and puts all but
// the first into others. One name gives one result, and not a list of one.
func runSeveral(c *command, others *[]string, one, several func(context.Context, *memory.Memory) error) *cobra.Command {
	c.then(func(args []string) error {
		if len(args) > 1 {
			*others = args[1:]
		}
		return nil
	})
	return c.do(func(ctx context.Context, m *memory.Memory) error {
		if len(*others) == 0 {
			return one(ctx, m)
		}
		return several(ctx, m)
	})
}

func (p *printer) cardsChanged(r cards.Results) {
	for _, one := range r.Cards {
		p.cardChanged(one)
	}
}
