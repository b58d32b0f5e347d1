package app

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/freshness"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/secret"
)

// VerifyRequest asks for a card's checks to be run.
type VerifyRequest struct {
	Card string `json:"card" need:""`
	// Command is a command line to run in the caller's folder, in their place.
	// From a caller that is not trusted it waits for approval, as a check does.
	Command string `json:"-"`
	Running
	Authored
}

// Verified is what came of running commands for a card.
type Verified struct {
	Card CardSummary `json:"card"`
	Checked
	Receipt
}

// ExitCode is 1 unless everything passed.
func (v Verified) ExitCode() int { return exitCode(v.Passed) }

// Verify runs a card's checks, or one command, and records each result. It
// leaves the card's status alone.
func (a *App) Verify(ctx context.Context, req VerifyRequest) (Verified, error) {
	stored := struct {
		VerifyRequest
		Line string `json:"command"`
	}{req, req.Command}
	return command(ctx, a, &stored, func(p *project) (Verified, error) {
		var result Verified
		c, err := view(ctx, p, func(v *index.View) (cards.Card, error) {
			c, err := findCard(v, req.Card)
			listing, _ := v.Card(c.ID)
			result.Card = p.summary(v, listing)
			return c, err
		})
		if err != nil {
			return Verified{}, err
		}
		commands, o := c.Checks.Values(), checkOptions{Running: req.Running}
		if req.Command != "" {
			if dir, err := p.fromTop(p.Dir); err == nil && dir != "." {
				o.folder = strings.TrimSuffix(dir, "/")
			}
			if slices.Contains(commands, req.Command) {
				p.authored(req.Command)
			}
			commands, o.typed = []string{req.Command}, p.Caller.Trusted
		}
		if len(commands) == 0 {
			return Verified{}, fault.Usage("no-checks", "card %s has no checks", c.Callsign()).
				WithHint("add one with `dipper card edit %s --check COMMAND`, or run one with `dipper verify %[1]s -- COMMAND`", c.Callsign())
		}
		result.Checked, err = p.runChecks(ctx, c, commands, o)
		return result, err
	})
}

// ReportRequest is a result that the caller saw, in Little Dipper's shape.
type ReportRequest struct {
	// Card and CardID both name the card. If both are given they must agree.
	Card   string `json:"card,omitempty"`
	CardID string `json:"cardId,omitempty"`
	cards.Reported
	Authored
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
	Receipt
}

// ReportEvidence stores a result and runs nothing. It never counts as proof.
func (a *App) ReportEvidence(ctx context.Context, req ReportRequest) (EvidenceResult, error) {
	masked := 0
	if !req.AllowSecret {
		req.Output, masked = secret.Mask(req.Output)
	}
	return command(ctx, a, &req, func(p *project) (EvidenceResult, error) {
		c, err := view(ctx, p, req.card)
		if err != nil {
			return EvidenceResult{}, err
		}
		now := p.present(ctx, c)
		f, id := now.Fingerprint(c.Paths.Values()), ""
		err = p.write(ctx, func(v *index.View) ([]event.Draft, error) {
			last, _ := index.Evidence().Latest(v, index.Filter{Card: c.ID})
			if id = last.ID; last.Run == nil && last.Actor == p.actor && p.justNow(last.Time) &&
				reflect.DeepEqual(last.Reported, req.Reported) && last.Fingerprint.Digest == f.Digest {
				return nil, nil
			}
			id = newID()
			return []event.Draft{req.DraftOn(id, c.ID, f)}, nil
		})
		if err != nil {
			return EvidenceResult{}, err
		}
		if masked > 0 {
			p.warn("credentials masked in the output: %d", masked)
		}
		return view(ctx, p, func(v *index.View) (EvidenceResult, error) {
			e, _ := index.Evidence().Get(v, id)
			return EvidenceResult{Evidence: evidenceOf(e, now.Compare(f))}, nil
		})
	})
}

func (r ReportRequest) card(v *index.View) (cards.Card, error) {
	c, err := findCard(v, cmp.Or(r.Card, r.CardID))
	if err != nil {
		return c, err
	}
	other, err := findCardID(v, r.CardID)
	if err == nil && other != "" && other != c.ID {
		err = fault.Usage("invalid-input", "the evidence is for card %s, not %s", cards.Callsign(other), c.Callsign()).
			WithHint("name the same card in both places, or leave cardId out")
	}
	return c, err
}

// present reads the code that evidence for c is about.
func (p *project) present(ctx context.Context, c cards.Card) freshness.Snapshot {
	return p.worktree().Read(ctx, c.Paths.Values()).Without(p.outputsFile().Recall())
}
