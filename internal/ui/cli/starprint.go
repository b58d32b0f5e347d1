package cli

import (
	"fmt"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/stars"
)

func (p *printer) met(met bool) span {
	if met {
		return p.green("met")
	}
	return p.red("not met")
}

func (p *printer) starStatus(s star.Status) span {
	switch s {
	case star.Proven, star.Holds:
		return p.green(string(s))
	case star.Refuted:
		return p.red(string(s))
	case star.Unchecked:
		return p.dim(string(s))
	default:
		return p.yellow(string(s))
	}
}

func (p *printer) itemsBelow(items []string) {
	for _, item := range items {
		p.line("  - %s", item)
	}
}

func (p *printer) starList(r stars.StarList) {
	table(p, r.Stars, func(s stars.View) []span {
		verdict := p.dim("never gated")
		switch v := s.Verdict; {
		case len(s.Conflicts) > 0:
			verdict = p.red("in conflict")
		case v != nil && v.Freshness == fingerprint.Fresh:
			verdict = p.met(v.Met)
		case v != nil:
			verdict = p.yellow(fmt.Sprintf("was %s (%s)", v.Word(), v.Freshness))
		}
		return []span{p.cyan(s.Name), verdict, plain(text.Line(s.Goal, 200))}
	})
	p.more(len(r.Stars), r.Paged, noStars)
}

func (p *printer) star(s stars.View) {
	p.line("%s  %s", p.cyan(s.Name), p.dim(fmt.Sprintf("revision %s, set by %s %s", s.Revision, s.Updated.Who(), p.ago(s.Updated.Time))))
	p.field("Goal", s.Goal)
	p.field("For", s.ForWhom)
	if v := s.Verdict; v != nil {
		p.line("%s %s %s (%s): %s", p.dim("Verdict:"), p.met(v.Met), p.ago(v.Time), v.Age(), v.Summary)
	}
	p.field("Evidence", text.Count(s.Evidence, "line"))

	p.heading("Requirements")
	for _, r := range s.Standings {
		if r.Status == star.Unchecked {
			p.line("%d. %s", r.Number, r.Requirement)
		} else {
			p.line("%d. %s [%s]", r.Number, r.Requirement, p.starStatus(r.Status))
		}
		p.line("   %s %s", p.dim("Check:"), r.Check)
		if proof, ok := s.Proofs[r.Requirement]; ok {
			p.line("   %s %s", p.dim("Proof:"), proof)
		}
	}
	p.items("Gates", s.Gates)
	p.items("Cards", s.Cards)
	p.items("Ground truth", s.GroundTruth)
	p.items("Out of scope", s.OutOfScope)
	p.line("")
	p.field("First action", s.FirstAction)
	p.field("Stop", s.StopRule)
	p.conflicts(s.Conflicts)
}

func (p *printer) starEvidenceAdded(r stars.EvidenceResult) {
	if r.Unchanged {
		p.line("%s already has this line, on the same code.", p.cyan(r.Name))
		return
	}
	p.line("Added to the evidence of %s.", p.cyan(r.Name))
}

func (p *printer) starEvidence(r stars.EvidenceList) {
	table(p, r.Evidence, func(e stars.EvidenceLine) []span {
		about, age := "", ""
		if e.Requirement != nil {
			about = fmt.Sprint("requirement ", *e.Requirement)
		}
		if e.State != fingerprint.Fresh {
			age = "[" + e.String() + "]"
		}
		return []span{p.when(e.Time), plain(e.Who()), p.cyan(about), plain(e.Text), p.yellow(age)}
	})
	p.more(len(r.Evidence), r.Paged, "There is no evidence yet.")
}
