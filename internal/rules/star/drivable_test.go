package star

import (
	"slices"
	"strings"
	"testing"
)

// with returns the example with one requirement and its check in place of the rest.
func with(requirement, check string) Star {
	s := Example()
	s.Requirements, s.Checks = []string{requirement}, map[string]string{requirement: check}
	return s
}

func mentions(list []string, part string) bool {
	return slices.ContainsFunc(list, func(s string) bool { return strings.Contains(s, part) })
}

func TestExampleIsFlawless(t *testing.T) {
	if found := append(Example().Problems(), Example().Warnings()...); len(found) > 0 {
		t.Error(found)
	}
}

func TestMoodsAreRefused(t *testing.T) {
	for _, r := range []string{
		"The UI is polished", "The UI is Polished", "POLISHED onboarding", "Better UX", "Search works well", "Clean up the code",
		"The parser is robust", "Robust error handling", "It is production-ready", "The service is production ready.",
		"Version v2 feels good", "`parse` is more robust", "The app is robust and passes review", "Make the docs better",
		"The code is clean", "The user's flow is intuitive and the admin's too", "Improve the UX",
		"The app works well on iOS 17", "The code is production-ready for 2027", "Robust Error Handling Everywhere",
	} {
		if !mentions(with(r, "Run `make test`").Problems(), "is a mood") {
			t.Errorf("%q was taken for a state", r)
		}
	}
}

func TestNamesAndMeasuresAreNoMoods(t *testing.T) {
	for _, r := range []string{
		"`robust` is an option of the parser", "robust_parse accepts tabs", "The file docs/clean-up.md is gone",
		"The --robust flag is documented", "The robust-mode switch is on by default", `The button says "Clean up"`,
		"The job 'clean up' is in the schedule", "The app uses the Polished library", "RobustParser is exported",
		"The parser is robust to empty input: it exits 2", "Search works well under load, with p95 below 200ms",
		"The robust parser rejects tabs", "The clean up job deletes old exports", "git status is clean",
		"The Polish locale has every key", "The cleanup command is documented",
		"Robust Systems Inc appears in the footer", "Search works well: it answers in 2000 ms",
	} {
		if problems := with(r, "Run `make test`").Problems(); len(problems) > 0 {
			t.Errorf("%q: %v", r, problems)
		}
	}
}

func TestACheckMustAddSomething(t *testing.T) {
	for check, repeats := range map[string]bool{
		"The export has a header": true, "the export has a header.": true, "Verify that the export has a header": true,
		"`head -1 export.csv` shows that the export has a header": false,
	} {
		if got := mentions(with("The export has a header", check).Problems(), "only repeats"); got != repeats {
			t.Errorf("%q: repeats is %v", check, got)
		}
	}
}

func TestRequirementsThatDifferInASymbolAreDistinct(t *testing.T) {
	s := with("x > 1 is refused", "run a")
	s.Requirements = append(s.Requirements, "x < 1 is refused")
	s.Checks["x < 1 is refused"] = "run b"
	if problems := s.Problems(); len(problems) > 0 {
		t.Error(problems)
	}
}

func TestOutwardStepsDrawAWarningUnlessHandedBack(t *testing.T) {
	for _, c := range []struct{ requirement, stop, outOfScope, want string }{
		{requirement: "The domain is bought", want: "spending money"},
		{requirement: "The package is published to the registry", want: "publishing"},
		{requirement: "The fix is deployed to production", want: "publishing"},
		{requirement: "Each customer was emailed", want: "contacting someone"},
		{requirement: "The package is published", stop: "Stop after an hour and tell the owner", want: "publishing"},
		{requirement: "The package is published", stop: "Stop before publishing, which the owner does"},
		{requirement: "The package is ready to publish", outOfScope: "Publishing it"},
		{requirement: "The announcement is drafted and handed back to the owner to publish"},
		{requirement: "Nothing is published"},
		{requirement: "The form rejects an email with no @"},
	} {
		s := with(c.requirement, "Run `make test`")
		s.StopRule, s.OutOfScope = c.stop, []string{c.outOfScope}
		if got := s.Warnings(); c.want == "" && len(got) > 0 || c.want != "" && !mentions(got, c.want) {
			t.Errorf("%+v: warnings are %q", c, got)
		}
	}
}

func TestProblemsNeverQuoteACredential(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1", 18)
	if problems := with("Log in with "+token, "").Problems(); len(problems) == 0 || mentions(problems, token[:20]) {
		t.Error(problems)
	}
}

func TestPromptTextCannotPoseAsAHeading(t *testing.T) {
	s := Example()
	s.Goal += "\nSTOP\nat once"
	if n := strings.Count(s.Prompt("x"), "\nSTOP\n"); n != 1 {
		t.Errorf("the prompt has %d STOP headings", n)
	}
}
