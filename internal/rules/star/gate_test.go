package star

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// Whatever the world answers, the gate is met exactly when nothing stands
// against it, and otherwise gives a next step that a harness passes on whole.
func TestGateIsMetOnlyWhenEverythingHolds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		flip := func(label string) bool { return rapid.Bool().Draw(t, label) }
		padding := strings.Repeat("é\x1b ", rapid.SampledFrom([]int{0, 2000}).Draw(t, "padding"))
		g := Gate{Name: "x", Star: Star{Checks: map[string]string{}, Proofs: map[string]string{}}}
		for i := range rapid.IntRange(1, 3).Draw(t, "requirements") {
			r := fmt.Sprint("requirement ", i, padding)
			g.Star.Requirements, g.Star.Checks[r] = append(g.Star.Requirements, r), "look"+padding
			if flip("proof") {
				g.Star.Proofs[r] = fmt.Sprint("proof ", i, padding)
			}
		}
		if flip("gate") {
			g.Star.Gates = []string{"gate" + padding}
		}
		if flip("untrusted") {
			g.Untrusted = g.Star.Commands()
		}
		g.OpenCards = slices.Repeat([]string{"card" + padding}, rapid.SampledFrom([]int{0, 0, 0, 20}).Draw(t, "cards"))
		if flip("state") {
			g.State = "all is well"
		}

		blocked := len(g.Untrusted) > 0
		g.Run = func(command string) Run {
			if blocked {
				t.Fatalf("%.20s ran after the gate had ended", command)
			}
			outcome := rapid.SampledFrom([]Outcome{Met, Met, Met, Met, Failed, NotLaunched, TimedOut, ""}).Draw(t, "run")
			blocked = outcome != Met
			return Run{Command: command, Outcome: outcome, Output: padding}
		}
		yes := false
		if flip("judge") {
			g.Judge = func(Dossier) (Opinion, error) {
				if blocked || len(g.OpenCards) > 0 {
					t.Fatal("the judge was asked to overrule a command or a card")
				}
				o := Opinion{Met: flip("met"), Remark: padding, Weakest: rapid.IntRange(-1, 4).Draw(t, "weakest")}
				if flip("unreachable") {
					return o, errors.New("down" + padding)
				}
				yes = o.Met
				return o, nil
			}
		}

		d := g.Decide()
		want := !blocked && len(g.OpenCards) == 0 && (yes || len(g.Star.Proofs) == len(g.Star.Requirements))
		if met := d.Outcome == Met; met != want || met != (d.Next == "") {
			t.Fatalf("outcome %s, next %q; want met to be %v", d.Outcome, d.Next, want)
		}
		if len(d.Next) >= 3000 || !utf8.ValidString(d.Next) || strings.Contains(d.Next, "\x1b") {
			t.Fatalf("the next step has %d bytes: %q", len(d.Next), d.Next)
		}
		if d.Weakest > 0 && (d.Statuses[d.Weakest-1] == Proven || !strings.Contains(d.Next, "\nCheck: look")) {
			t.Fatalf("it points at requirement %d of %v: %q", d.Weakest, d.Statuses, d.Next)
		}
	})
}

func TestAVerdictOnAnotherRevisionShowsNothing(t *testing.T) {
	v := Verdict{Revision: Example().Revision(), Statuses: []Status{Proven, Holds, Holds}}
	edited := Example()
	edited.Goal += " or fewer"
	if was, is := Example().Standings(v)[0].Status, edited.Standings(v)[0].Status; was != Proven || is != Unchecked {
		t.Errorf("got %s, and %s after the edit", was, is)
	}
}
