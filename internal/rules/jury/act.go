package jury

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// Decision returns the decision that has a label, which may be left out if r has just one.
func (r Run) Decision(label string) (Decision, error) {
	decisions := r.Decisions()
	label = strings.ToUpper(strings.TrimSpace(label))
	var labels string
	for _, d := range decisions {
		if d.Label == label || label == "" && len(decisions) == 1 {
			return d, nil
		}
		labels = text.Join(", ", labels, d.Label)
	}
	hint := "pass --label with one of " + labels
	switch {
	case labels == "":
		hint = "leave --label out"
	case label == "":
		return Decision{}, fault.Usage(fault.CodeAmbiguous, "jury %s has %s", Short(r.ID), text.Count(len(decisions), "decision")).WithHint("%s", hint)
	}
	return Decision{}, fault.Usage(fault.CodeUnknownLabel, "jury %s has no label %q", Short(r.ID), text.Clip(label, 40)).WithHint("%s", hint)
}

// Usable returns the decision with a label, or all that have a ruling, if work can be built on them.
func (r Run) Usable(label string) ([]Decision, error) {
	decisions := r.Decisions()
	if label != "" || len(decisions) == 0 {
		d, err := r.Decision(label)
		if err != nil {
			return nil, err
		}
		decisions = []Decision{d}
	}
	first := decisions[0]
	decisions = slices.DeleteFunc(decisions, func(d Decision) bool { return d.Ruling == nil })
	if len(decisions) == 0 {
		return nil, fault.No(fault.CodeNoRuling, "jury %s has no ruling to build on", first.Name()).Because(first.Standing()).
			WithHint("a person rules with `%s --pick X`", first.Command("rule"))
	}
	for _, d := range decisions {
		if d.Conflicted() {
			return nil, fault.Conflict(fault.CodeRuledDifferently, "jury %s has %s", d.Name(), d.Standing()).
				WithHint("settle it with `%s --pick X --replace`", d.Command("rule"))
		}
	}
	return decisions, nil
}

// A Word is a pick that somebody gives on a decision.
type Word struct {
	// Pick is an option's letter or None, as it was typed.
	Pick, Note string
	// By is the person who rules, and Actor who writes it down.
	By, Actor string
	// Replace sets aside what someone else has ruled.
	Replace bool
}

// Rule returns the event that records a person's ruling, or nil if it stands already.
func (d Decision) Rule(w Word) (event.Payload, error) {
	var err error
	w.Pick, err = d.option(w.Pick)
	if err != nil {
		return nil, err
	}
	if len(d.Rulings) == 1 && d.Pick() == w.Pick && d.Ruling.By == w.By && (w.Note == "" || w.Note == d.Ruling.Note) {
		return nil, nil
	}
	return Ruled{Label: d.Label, Pick: w.Pick, Note: w.Note, By: w.By}, d.mayOverrule(w, d.Rulings...)
}

// BreakTie returns the event in which the convener, who is w's Actor, picks one
// of the tied options. It is nil if that stands already.
func (d Decision) BreakTie(w Word) (event.Payload, error) {
	var err error
	w.Pick, err = d.option(w.Pick)
	if err != nil {
		return nil, err
	}
	refuse := func(why string) error {
		return fault.No(fault.CodeNoTie, "jury %s %s", d.Name(), why).WithHint("a person rules with `%s --pick X`", d.Command("rule"))
	}
	tie := TieBroken{Label: d.Label, Pick: w.Pick, Note: w.Note}
	switch {
	case !d.delegated:
		return nil, refuse("is advisory, so it has no provisional ruling")
	case len(d.Rulings) > 0:
		return nil, refuse("has a person's " + d.Standing())
	case len(d.Leaders) < 2:
		return nil, refuse("has no tie to break; it has " + d.Standing())
	case !slices.Contains(d.Leaders, w.Pick):
		return nil, refuse("is tied between " + strings.Join(d.Leaders, " and ") + ", not " + w.Pick)
	case d.Provisional == nil:
		return tie, nil
	case d.Provisional.Pick == w.Pick && d.Provisional.Note == w.Note:
		return nil, nil
	}
	w.By = w.Actor
	return tie, d.mayOverrule(w, *d.Provisional)
}

// option returns the pick that a person's spelling means.
func (d Decision) option(typed string) (string, error) {
	if len(d.Votes) == 0 {
		return "", fault.No(fault.CodeNotDispatched, "jury %s was never dispatched, so there is nothing to rule on", Short(d.run)).
			WithHint("run the jury again, or decide without one: `dipper note add TEXT --kind decision`")
	}
	var letters []string
	for _, o := range d.Options {
		letters = append(letters, o.Letter)
	}
	pick, err := text.Choose("pick", strings.TrimRight(typed, ". "), append(letters, None)...)
	if err != nil {
		return "", fault.Usage(fault.CodeUnknownOption, "%w", err).WithHint("see the options with `dipper jury show %s`", Short(d.run))
	}
	return pick, nil
}

// mayOverrule refuses a pick that differs from what someone else has ruled, unless it is to replace that.
func (d Decision) mayOverrule(w Word, rulings ...Ruling) error {
	var first string
	var others []string
	for _, r := range rulings {
		if r.Pick != w.Pick && (r.By != w.By || r.Actor != w.Actor) {
			first = cmp.Or(first, r.By)
			others = append(others, r.String())
		}
	}
	if w.Replace || len(others) == 0 {
		return nil
	}
	return fault.Conflict(fault.CodeRuledDifferently, "%s has ruled differently on jury %s", first, d.Name()).
		Because(others...).WithHint("pass --replace to set that aside; it stays in history")
}

// Confirm returns the event that settles the condition of a juror's pick, or nil if it is settled so.
func (d Decision) Confirm(juror string, holds bool) (event.Payload, error) {
	var conditional string
	for _, v := range d.Votes {
		switch {
		case v.Condition == "":
		case !strings.EqualFold(v.Name, strings.TrimSpace(juror)):
			conditional = text.Join(", ", conditional, v.Name)
		case v.Confirmed == verdictOn(holds):
			return nil, nil
		default:
			return Confirmed{Label: d.Label, Juror: v.Name, Holds: holds}, nil
		}
	}
	return nil, fault.Usage(fault.CodeNoCondition, "jury %s has no conditional pick by %q", d.Name(), text.Clip(juror, 60)).
		WithHint("the jurors who gave one: %s", cmp.Or(conditional, "none"))
}
