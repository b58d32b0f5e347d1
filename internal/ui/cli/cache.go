package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/memory"
)

func cachePrune(e *env) *cobra.Command {
	var req memory.PruneRequest
	c := e.command("prune", `Free what is disposable, and pack the store

It never touches an event, sent or not, or this machine's state. Dipper packs
the store by itself as it grows, so you need not run this.`, "dipper cache prune --dry-run", "dipper cache prune --all")
	c.Flags().BoolVar(&req.DryRun, "dry-run", false, "only report")
	c.Flags().BoolVar(&req.All, "all", false, "every project under the root, not only this checkout's")
	c.Flags().BoolVar(&req.Index, "index", false, "free the index too; the next command builds it again")
	return run(c, &req, memory.Prune, func(p *printer, r memory.Pruned) {
		table(p, r.Items, func(d memory.Disposable) []span {
			return []span{p.dim(d.Kind), plain(byteSize(d.Bytes)), plain(d.Path)}
		})
		verb := "Freed"
		if r.DryRun {
			verb = "Would free"
		}
		p.line("%s %s in %s.", verb, byteSize(r.Bytes), text.Count(r.Total, "item"))
		for _, s := range r.Stores {
			had := fmt.Sprintf("%s and %s, %s", text.Count(s.LooseObjects, "loose object"), text.Count(s.Packs, "pack"), byteSize(s.Bytes))
			if r.DryRun {
				p.line("Would pack %.8s: %s.", s.ProjectID, had)
			} else {
				p.line("Packed %.8s: from %s, to %s.", s.ProjectID, had, byteSize(s.BytesAfter))
			}
		}
	})
}

func byteSize(n int64) string {
	switch {
	case n < 1<<10:
		return fmt.Sprintf("%d B", n)
	case n < 1<<20:
		return fmt.Sprintf("%.1f KiB", float64(n)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(n)/(1<<20))
}
