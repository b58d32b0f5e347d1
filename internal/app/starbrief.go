package app

import (
	"context"

	"github.com/dipper/dipper/internal/index"
)

// starLines tells orient of the last verdict, and whether it is still fresh.
func (p *project) starLines(context.Context, *index.View) []string { return nil }
