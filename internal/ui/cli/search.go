package cli

import (
	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/memory"
)

func search(e *env) *cobra.Command {
	var req memory.SearchRequest
	c := e.command("search QUERY...", `Search cards, notes, handoffs and documents, finished ones included

All the words must occur. Double quotes make a phrase; nothing else is syntax, so
paths, identifiers and punctuation are found as they are. Case and accents do
not matter. If nothing has them all, it gives the closest. "dipper read REF"
gives the whole of a result, and "dipper recall" takes a plain question.`,
		"dipper search retry-after", "dipper search store/redis.go --kind note").paging(&req.Paging)
	choose(c, &req.Kind, "kind", "only results of this `KIND`")
	return run(c.query(&req.Query), &req, memory.Search, func(p *printer, r memory.SearchResults) {
		for _, hit := range r.Results {
			p.hit(hit, "")
		}
		if len(r.Closest) == 0 {
			p.more(len(r.Results), r.Paged, "Nothing matches.")
			return
		}
		p.line("%s", p.dim("Nothing has all the words. The closest, as `dipper recall` ranks them:"))
		for _, near := range r.Closest {
			p.hit(near.Hit, near.Cautions())
		}
	})
}

func (p *printer) hit(hit memory.Hit, cautions string) {
	about := text.Line(hit.Title, 120)
	if hit.Kind != "card" && hit.Callsign != "" {
		about += " on " + hit.Callsign
	}
	heading := about
	if cautions != "" {
		heading += " (" + cautions + ")"
	}
	p.line("%s  %s", p.cyan(hit.Ref), p.bold(heading))
	if hit.Snippet != "" && hit.Snippet != about {
		p.line("  %s", hit.Snippet)
	}
}
