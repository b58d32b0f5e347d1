package app

import (
	"context"

	"github.com/dipper/dipper/internal/index"
)

// refresh fetches what other machines wrote, if the project is shared. It never fails its command.
func (p *project) refresh(context.Context) {}

// syncLines tells a brief how old its view is and how much is unsent, where that is worth a line.
func (p *project) syncLines(*index.View) []string { return nil }
