package checkout

import (
	"context"
	"strings"
)

// UserEmail returns git's user.email, or "" if there is none.
func (c Checkout) UserEmail(ctx context.Context) string {
	email, _ := c.Git().Line(ctx, "config", "--get", "user.email")
	return strings.TrimSpace(email)
}
