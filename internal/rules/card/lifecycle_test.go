package card

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/base/fault"
)

// nodes is a Graph written out by hand.
type nodes map[string]Node

func (g nodes) Node(id string) Node { return g[id] }

func (g nodes) Children(id string) (children []string) {
	for child, n := range g {
		if n.Parent == id {
			children = append(children, child)
		}
	}
	slices.Sort(children)
	return children
}

func TestACardIsReadyOnceNothingHoldsItBack(t *testing.T) {
	g := nodes{
		"done":         {Status: Done},
		"retired":      {Status: Planned, Retired: true},
		"free":         {Status: Planned, DependsOn: []string{"done"}},
		"waits":        {Status: Planned, DependsOn: []string{"free"}},
		"inherits":     {Status: Planned, Parent: "waits"},
		"afterRetired": {Status: Planned, DependsOn: []string{"retired"}},
		"afterMissing": {Status: Planned, DependsOn: []string{"missing"}},
		"parent":       {Status: Planned},
		"child":        {Status: Planned, Parent: "parent"},
		"blocked":      {Status: Blocked},
	}
	survey := NewSurvey(g)
	for id := range g {
		if want := id == "free" || id == "child"; survey.Ready(id) != want {
			t.Errorf("%s: ready is %v", id, !want)
		}
	}
}

func TestACycleThatAMergeLeftIsFoundAndEndsEveryWalk(t *testing.T) {
	g := nodes{"a": {Status: Planned, Parent: "b"}, "b": {Status: Planned, Parent: "a"}, "below": {Status: Planned, Parent: "b"}}
	if got := Ancestors(g, "below"); !slices.Equal(got, []string{"b", "a"}) {
		t.Errorf("the ancestors are %v", got)
	}
	if got := NewSurvey(g).Family("below"); got != "a" {
		t.Errorf("the family is %s", got)
	}
	if got := Cyclic(g, "a", "b", "below"); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("%v are on a cycle", got)
	}
}

func TestObstaclesNameAllThatKeepsACardFromFinishing(t *testing.T) {
	c := fold(t, created(t, Content{Title: "T", Integration: "Join the halves"}))
	g := nodes{"c": {Status: InProgress, DependsOn: []string{"first"}}, "first": {Status: Review}, "half": {Status: Planned, Parent: "c"}}
	refusal := c.Obstacles(g, Done, "")
	if refusal == nil || len(refusal.Reasons) != 3 {
		t.Fatalf("got %v", refusal)
	}
	if refusal := c.Obstacles(nodes{}, Done, "Joined"); refusal != nil {
		t.Errorf("with nothing in the way: %v", refusal)
	}
}

func TestFinishingNeedsAPassOfEveryCheckOrAWaiver(t *testing.T) {
	c := fold(t, created(t, Content{Title: "T", Checks: []string{"one", "two"}}))
	_, err := c.Finish(Done, "", Proof{Passes: map[string]string{"one": "e1"}})
	if _, unproven := errors.AsType[*UnprovenError](err); !unproven {
		t.Errorf("with one pass of two: %v", err)
	}
	if _, err := c.Finish(Done, "", Proof{Passes: map[string]string{"one": "e1", "two": "e2"}}); err != nil {
		t.Errorf("with both: %v", err)
	}
	if _, err := c.Finish(Done, "", Proof{Waiver: "It needs a GPU"}); err != nil {
		t.Errorf("with a waiver: %v", err)
	}
}

func TestOnlyAChangeOfTheContractMakesAFinishedCardDrift(t *testing.T) {
	log := created(t, Content{Title: "T"})
	log = log.Write(t, "agent", subject, fold(t, log).Move(Done, ""))
	refiled := log.Write(t, "owner", subject, Updated{Priority: new(0), WhyNow: new("Soon")})
	if fold(t, refiled).Drifted() {
		t.Error("a new priority made it drift")
	}
	if !fold(t, log.Write(t, "owner", subject, Updated{Purpose: new("More")})).Drifted() {
		t.Error("a new purpose did not")
	}
}

func TestAnEditOfAnOlderRevisionIsRefused(t *testing.T) {
	log := created(t, Content{Title: "T"})
	read := fold(t, log).Revision()
	c := fold(t, log.Write(t, "other", subject, Updated{Title: new("U")}))
	if err := c.Expect(read); !fault.Is(err, fault.CodeStaleRevision) {
		t.Errorf("got %v", err)
	}
	if err := c.Expect(c.Revision()); err != nil {
		t.Error(err)
	}
}

func TestEveryProblemOfContentIsListed(t *testing.T) {
	c := Content{Title: " ", Priority: 5, Checks: []string{""}, SourceRoles: map[string]SourceRole{"design": {Role: Required}}}
	got := strings.Join(c.Problems(), "\n")
	for _, want := range []string{"title is missing", "priority is 5", "checks has an empty entry", "not among the card's sources", "without saying why"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}
