package freshness

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// VerifyRequest asks for a card's checks to be run.
type VerifyRequest struct {
	Card string `json:"card" need:""`
	// Command is a command line to run in the caller's folder, in their place.
	// From a caller that is not trusted it waits for approval, as a check does.
	Command string `json:"-"`
	cards.Running
	memory.Authored
}

// Verified is what came of running commands for a card.
type Verified struct {
	Card cards.CardSummary `json:"card"`
	Checked
	memory.Receipt
}

// ExitCode is 1 unless everything passed.
func (v Verified) ExitCode() int { return project.ExitCode(v.Passed) }

// Verify runs a card's checks, or one command, and records each result. It
// leaves the card's status alone.
func Verify(ctx context.Context, m *memory.Memory, req VerifyRequest) (Verified, error) {
	stored := struct {
		VerifyRequest
		Line string `json:"command"`
	}{req, req.Command}
	return project.Command(ctx, m, &stored, func(p *project.Project) (Verified, error) {
		if err := p.NeedCheckout(); err != nil {
			return Verified{}, err
		}
		var result Verified
		c, err := project.View(ctx, p, func(v *index.View) (card.Card, error) {
			c, err := project.FindCard(v, req.Card)
			listing, _ := v.Card(c.ID)
			result.Card = p.Summary(v, listing)
			return c, err
		})
		if err != nil {
			return Verified{}, err
		}
		commands := c.Checks.Values()
		o := prove.Options{Running: req.Running}
		if req.Command != "" {
			if dir, err := p.FromTop(p.Dir); err == nil && dir != "." {
				o.Folder = strings.TrimSuffix(dir, "/")
			}
			if slices.Contains(commands, req.Command) {
				p.ApproveOwn(req.Command)
			}
			commands, o.Typed = []string{req.Command}, p.Caller.Trusted
		}
		if len(commands) == 0 {
			return Verified{}, fault.Usage(fault.CodeNoChecks, "card %s has no checks", c.Callsign()).
				WithHint("add one with `dipper card edit %s --check COMMAND`, or run one with `dipper verify %[1]s -- COMMAND`", c.Callsign())
		}
		result.Checked, err = prove.Run(ctx, p, c, commands, o)
		return result, err
	})
}

// ReportRequest is a result that the caller saw, in Little Dipper's shape.
type ReportRequest struct {
	// Card and CardID both name the card. If both are given they must agree.
	Card   string `json:"card,omitempty"`
	CardID string `json:"cardId,omitempty"`
	Reported
	memory.Authored
}

// Problems lists what is wrong with r.
func (r ReportRequest) Problems() []string {
	var problems []string
	if r.Card+r.CardID == "" {
		problems = append(problems, "cardId is missing")
	}
	if strings.TrimSpace(r.Command+r.Summary+r.Output) == "" {
		problems = append(problems, "there is no command, summary or output")
	}
	return problems
}

// An EvidenceResult is a report as it was stored.
type EvidenceResult struct {
	Evidence
	memory.Receipt
}

// ReportEvidence stores a result and runs nothing. It never counts as proof.
func ReportEvidence(ctx context.Context, m *memory.Memory, req ReportRequest) (EvidenceResult, error) {
	masked := 0
	if !req.AllowSecret {
		req.Output, masked = secret.Mask(req.Output)
	}
	return project.Command(ctx, m, &req, func(p *project.Project) (EvidenceResult, error) {
		c, err := project.View(ctx, p, req.card)
		if err != nil {
			return EvidenceResult{}, err
		}
		now := p.ReadCardCode(ctx, c)
		f, id := now.Fingerprint(c.Paths.Values()), ""
		err = p.Write(ctx, func(v *index.View) ([]event.Draft, error) {
			last, _ := index.Evidence().Latest(v, index.Filter{Card: c.ID})
			id = last.ID
			if last.Run == nil && last.Actor == p.Actor && p.IsRecent(last.Time) &&
				reflect.DeepEqual(last.Reported, req.Reported) && last.Fingerprint.Digest == f.Digest {
				return nil, nil
			}
			id = project.NewID()
			return []event.Draft{req.DraftOn(id, c.ID, f)}, nil
		})
		if err != nil {
			return EvidenceResult{}, err
		}
		if masked > 0 {
			p.Warnf("credentials masked in the output: %d", masked)
		}
		return project.View(ctx, p, func(v *index.View) (EvidenceResult, error) {
			e, _ := index.Evidence().Get(v, id)
			return EvidenceResult{Evidence: project.EvidenceOf(e, now.Compare(f))}, nil
		})
	})
}

func (r ReportRequest) card(v *index.View) (card.Card, error) {
	c, err := project.FindCard(v, cmp.Or(r.Card, r.CardID))
	if err != nil {
		return c, err
	}
	other, err := project.FindCardID(v, r.CardID)
	if err == nil && other != "" && other != c.ID {
		err = fault.Usage(fault.CodeInvalidInput, "the evidence is for card %s, not %s", card.Callsign(other), c.Callsign()).
			WithHint("name the same card in both places, or leave cardId out")
	}
	return c, err
}
