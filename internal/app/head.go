package app

import "context"

// Head returns a value that changes whenever the project's records do. It costs
// a few file reads, so a front end that stays open can poll it.
func (a *App) Head(ctx context.Context) (string, error) {
	return opened(ctx, a, func(p *project) (string, error) { return p.store.Head() })
}
