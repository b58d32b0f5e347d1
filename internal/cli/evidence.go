package cli

import (
	"github.com/dipper/dipper/internal/app"
)

func (p *printer) cardEvidence(c app.CardDetail) {
	if len(c.Evidence) > 0 {
		p.heading("Evidence")
	}
	table(p, c.Evidence, func(e app.Evidence) []span { return []span{p.yellow(e.Kind), plain(e.Reported.String())} })
	p.rest(c.EvidenceTotal-len(c.Evidence), "dipper card history "+c.Callsign)
}
