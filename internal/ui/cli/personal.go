package cli

import (
	"context"

	"github.com/dipper/dipper/internal/project/personal"
	"github.com/dipper/dipper/memory"
)

// orPersonal gives a command the flag --personal, which turns its use case from
// the checkout's project to the owner's personal memory.
func orPersonal[Q, R any](c *command, usage string, call func(context.Context, *memory.Memory, Q) (R, error)) func(context.Context, *memory.Memory, Q) (R, error) {
	if c.Flags().Lookup("personal") == nil {
		c.Flags().Bool("personal", false, usage)
	}
	return func(ctx context.Context, m *memory.Memory, req Q) (R, error) {
		if asked, _ := c.Flags().GetBool("personal"); asked {
			m = personal.Of(m)
		}
		return call(ctx, m, req)
	}
}
