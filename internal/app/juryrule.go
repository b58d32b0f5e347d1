package app

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/stars/jury"
	"github.com/dipper/dipper/internal/text"
)

// A JuryTarget names one decision. Label may be left out if the run has just one.
type JuryTarget struct {
	Run   string `json:"run" need:""`
	Label string `json:"label,omitempty" limit:"title"`
}

// A JuryChange is a run as a write has left it.
type JuryChange struct {
	JuryRun
	// Overturned lists all work that rests on a ruling which this write overturned.
	Overturned []JuryUse `json:"overturned"`
	Receipt
}

// findDecision returns the decision of a run that has a label.
func findDecision(r jury.Run, label string) (jury.Decision, error) {
	decisions := r.Decisions()
	label = strings.ToUpper(strings.TrimSpace(label))
	if at := slices.IndexFunc(decisions, func(d jury.Decision) bool { return d.Label == label || label == "" && len(decisions) == 1 }); at >= 0 {
		return decisions[at], nil
	}
	labels := text.Join(", ", each(decisions, func(d jury.Decision) string { return d.Label })...)
	hint := "pass --label with one of " + labels
	switch {
	case labels == "":
		hint = "leave --label out"
	case label == "":
		return jury.Decision{}, fault.Usage("ambiguous", "jury %s has %s", jury.Short(r.ID), text.Count(len(decisions), "decision")).WithHint("%s", hint)
	}
	return jury.Decision{}, fault.Usage("unknown-label", "jury %s has no label %q", jury.Short(r.ID), text.Clip(label, 40)).WithHint("%s", hint)
}

// changeDecision writes the payload that decide returns, if any, and brings the
// work built on the decision into line with it in the same commit.
func (p *project) changeDecision(ctx context.Context, t JuryTarget, decide func(jury.Run, jury.Decision) (event.Payload, error)) (JuryChange, error) {
	return p.changeJury(ctx, t.Run, func(a *amendment) error {
		d, err := findDecision(a.run, t.Label)
		if err != nil {
			return err
		}
		change, err := decide(a.run, d)
		if err == nil && change != nil {
			err = a.add(change)
		}
		if err == nil {
			err = a.relay(d.Label)
		}
		return err
	})
}

// RuleRequest rules on a decision.
type RuleRequest struct {
	JuryTarget
	// Pick is an option's letter, or none.
	Pick string `json:"pick" need:"" limit:"title"`
	Note string `json:"note,omitempty"`
	// By is the person. It is the actor unless that is an agent, and then git's user.name.
	By string `json:"by,omitempty" limit:"title"`
	// Provisional breaks a tie as the convener, in place of ruling as a person.
	Provisional bool `json:"provisional,omitempty"`
	// Replace sets aside what someone else has ruled.
	Replace bool `json:"replace,omitempty"`
	Authored
}

// Problems lists what is wrong with r.
func (r RuleRequest) Problems() []string {
	if r.Provisional && strings.TrimSpace(r.Note) == "" {
		return []string{"--provisional needs a --note that says why the pick is the easiest to reverse"}
	}
	return nil
}

// RuleJury records a person's ruling beside the provisional one, or breaks a tie.
func (a *App) RuleJury(ctx context.Context, req RuleRequest) (JuryChange, error) {
	return command(ctx, a, &req, func(p *project) (JuryChange, error) {
		person := cmp.Or(strings.TrimSpace(req.By), p.actor)
		if req.By == "" && p.Caller.isAgent(p.actor) {
			person = p.person(ctx)
		}
		return p.changeDecision(ctx, req.JuryTarget, func(r jury.Run, d jury.Decision) (event.Payload, error) {
			if len(r.Panel) == 0 {
				return nil, fault.No("not-dispatched", "jury %s was never dispatched, so there is nothing to rule on", jury.Short(r.ID)).
					WithHint("run the jury again, or decide without one: `dipper note add TEXT --kind decision`")
			}
			pick, err := text.Choose("pick", strings.TrimRight(req.Pick, ". "), append(each(d.Options, func(o jury.Option) string { return o.Letter }), jury.None)...)
			if err != nil {
				return nil, fault.Usage("unknown-option", "%w", err).WithHint("see the options with `dipper jury show %s`", jury.Short(r.ID))
			}
			if req.Provisional {
				return p.breakTie(r, d, jury.TieBroken{Label: d.Label, Pick: pick, Note: req.Note}, req.Replace)
			}
			if len(d.Rulings) == 1 && d.Pick() == pick && d.Ruling.By == person && (req.Note == "" || req.Note == d.Ruling.Note) {
				return nil, nil
			}
			return jury.Ruled{Label: d.Label, Pick: pick, Note: req.Note, By: person}, p.mayOverrule(d, d.Rulings, pick, person, req.Replace)
		})
	})
}

// mayOverrule refuses a pick that differs from what someone else has ruled, unless it is to replace that.
func (p *project) mayOverrule(d jury.Decision, rulings []jury.Ruling, pick, by string, replace bool) error {
	others := slices.DeleteFunc(slices.Clone(rulings), func(r jury.Ruling) bool { return r.Pick == pick || r.By == by && r.Actor == p.actor })
	if replace || len(others) == 0 {
		return nil
	}
	return fault.Conflict("ruled-differently", "%s has ruled differently on jury %s", others[0].By, d.Name()).
		Because(each(others, jury.Ruling.String)...).WithHint("pass --replace to set that aside; it stays in history")
}

func (p *project) breakTie(r jury.Run, d jury.Decision, tie jury.TieBroken, replace bool) (event.Payload, error) {
	refuse := func(why string) error {
		return fault.No("no-tie", "jury %s %s", d.Name(), why).WithHint("a person rules with `%s --pick X`", d.Command("rule"))
	}
	switch {
	case !r.Delegated:
		return nil, refuse("is advisory, so it has no provisional ruling")
	case len(d.Rulings) > 0:
		return nil, refuse("has a person's " + d.Standing())
	case len(d.Leaders) < 2:
		return nil, refuse("has no tie to break; it has " + d.Standing())
	case !slices.Contains(d.Leaders, tie.Pick):
		return nil, refuse("is tied between " + strings.Join(d.Leaders, " and ") + ", not " + tie.Pick)
	case d.Provisional == nil:
		return tie, nil
	case d.Provisional.Pick == tie.Pick && d.Provisional.Note == tie.Note:
		return nil, nil
	}
	return tie, p.mayOverrule(d, []jury.Ruling{*d.Provisional}, tie.Pick, p.actor, replace)
}

// ConfirmJuryRequest says whether the condition of a juror's pick holds.
type ConfirmJuryRequest struct {
	JuryTarget
	Juror string `json:"juror" need:"" limit:"title"`
	Holds *bool  `json:"holds"`
	Authored
}

// Problems lists what is wrong with r.
func (r ConfirmJuryRequest) Problems() []string {
	if r.Holds == nil {
		return []string{"give --holds or --fails"}
	}
	return nil
}

// ConfirmJury settles the condition of a pick, and tallies again.
func (a *App) ConfirmJury(ctx context.Context, req ConfirmJuryRequest) (JuryChange, error) {
	return command(ctx, a, &req, func(p *project) (JuryChange, error) {
		return p.changeDecision(ctx, req.JuryTarget, func(_ jury.Run, d jury.Decision) (event.Payload, error) {
			conditional := slices.DeleteFunc(slices.Clone(d.Votes), func(v jury.Vote) bool { return v.Condition == "" })
			at := slices.IndexFunc(conditional, func(v jury.Vote) bool { return strings.EqualFold(v.Name, strings.TrimSpace(req.Juror)) })
			if at < 0 {
				names := strings.Join(each(conditional, func(v jury.Vote) string { return v.Name }), ", ")
				return nil, fault.Usage("no-condition", "jury %s has no conditional pick by %q", d.Name(), text.Clip(req.Juror, 60)).
					WithHint("the jurors who gave one: %s", cmp.Or(names, "none"))
			}
			name := conditional[at].Name
			if said := d.Conditions[name]; len(said) > 0 && !said.Conflicted() && said.Value() == *req.Holds {
				return nil, nil
			}
			return jury.Confirmed{Label: d.Label, Juror: name, Holds: *req.Holds}, nil
		})
	})
}

// AnnotateRequest sets the convener's lines on a card. An empty line is removed.
type AnnotateRequest struct {
	JuryTarget
	// Agreed is what all who replied agree on, and Mine the convener's own view.
	Agreed *string `json:"agreed,omitempty" limit:"title"`
	Mine   *string `json:"mine,omitempty" limit:"title"`
	Authored
}

// Problems lists what is wrong with r.
func (r AnnotateRequest) Problems() []string {
	if r.Agreed == nil && r.Mine == nil {
		return []string{"give --agreed, --mine or both"}
	}
	for _, line := range []*string{r.Agreed, r.Mine} {
		if line != nil && strings.ContainsAny(strings.TrimSpace(*line), "\r\n") {
			return []string{"--agreed and --mine are one line each"}
		}
	}
	return nil
}

// AnnotateJury sets the convener's lines, which never count as a vote.
func (a *App) AnnotateJury(ctx context.Context, req AnnotateRequest) (JuryChange, error) {
	return command(ctx, a, &req, func(p *project) (JuryChange, error) {
		return p.changeJury(ctx, req.Run, func(a *amendment) error {
			d, err := findDecision(a.run, req.Label)
			if err != nil || *cmp.Or(req.Agreed, &d.Agreed) == d.Agreed && *cmp.Or(req.Mine, &d.Mine) == d.Mine {
				return err
			}
			return a.add(jury.Annotated{Label: d.Label, Agreed: req.Agreed, Mine: req.Mine})
		})
	})
}
