package rank

import (
	"slices"
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/base/words"
)

// ask counts the terms in the candidates, which stand in a project of so many texts.
func ask(question string, texts int, candidates []Candidate) Question {
	q := Question{Words: words.Ask(question), Texts: texts, Paths: 1}
	q.Having = make([]int, len(q.Words.Terms))
	for _, c := range candidates {
		hits, _ := q.Words.Reader().Read(c.Title + "\n" + c.Body)
		for _, term := range termsIn(nil, hits) {
			q.Having[term]++
		}
	}
	// Any project of some size has everyday words in many of its texts.
	for i, term := range q.Words.Terms {
		if slices.Contains([]string{"add", "api", "using"}, term.Word) {
			q.Having[i] += texts / 20
		}
	}
	return q
}

func filler(words int) string { return strings.Repeat(" lorem", words) + " " }

func TestTheBetterCandidateComesFirst(t *testing.T) {
	const file = "store/redis/pool.go"
	linked := func(l Link) Candidate {
		l.Asked = file
		return Candidate{Files: []Link{l}}
	}
	for name, c := range map[string]struct{ worse, better Candidate }{
		"more words":            {Candidate{Body: "the build"}, Candidate{Body: "the windows build"}},
		"another form":          {Candidate{Body: "windows"}, Candidate{Body: "we built on windows"}},
		"an identifier":         {Candidate{Body: "windows lorem"}, Candidate{Body: "buildWindowsTarget"}},
		"the title":             {Candidate{Title: "lorem", Body: "windows"}, Candidate{Title: "windows", Body: "lorem"}},
		"a heading":             {Candidate{Title: "a", Body: "# lorem\nwindows"}, Candidate{Title: "a", Body: "# windows\nlorem"}},
		"a phrase":              {Candidate{Body: "arm64 lorem windows"}, Candidate{Body: "windows arm64 lorem"}},
		"the word, not its kin": {Candidate{Body: "buildkite"}, Candidate{Body: "build"}},
		"kin, not nothing":      {Candidate{Body: "arm64 lorem"}, Candidate{Body: "arm64 buildkite"}},
		"near, in either order": {Candidate{Body: "arm64" + filler(20) + "windows"}, Candidate{Body: "arm64 on windows" + filler(19)}},
		"a record that holds":   {Candidate{Body: "windows", Class: Withdrawn}, Candidate{Body: "windows"}},
		"one passage": {
			Candidate{Title: "a", Body: "arm64" + filler(500) + "build"},
			Candidate{Title: "a", Body: filler(490) + "arm64" + filler(10) + "build"},
		},
		"a lesson":           {Candidate{Body: "windows"}, Candidate{Body: "windows", Class: Lesson}},
		"a deliberate note":  {Candidate{Body: "windows", Class: Overheard}, Candidate{Body: "windows"}},
		"the card's own":     {Candidate{Body: "windows", Tie: Sibling}, Candidate{Body: "windows", Tie: Own}},
		"the card it names":  {Candidate{Title: "build for windows arm64"}, Candidate{Called: true}},
		"the very file":      {linked(Link{Path: "store/"}), linked(Link{Path: file})},
		"the latest to edit": {linked(Link{Path: file, Via: Changed, Later: 4}), linked(Link{Path: file, Via: Changed})},
	} {
		candidates := []Candidate{c.worse, c.better}
		order := Order(ask("has anyone tried building for Windows ARM64?", 100, candidates), candidates)
		if len(order) != 2 || order[0].Index != 1 {
			t.Errorf("%s: the order is %+v", name, order)
		}
	}
}

func TestKindAndPlanMakeNoRemarkRelevant(t *testing.T) {
	candidates := []Candidate{{Body: "lorem", Class: Lesson}, {Body: "lorem", Tie: Own}}
	if order := Order(ask("windows", 100, candidates), candidates); len(order) > 0 {
		t.Errorf("ranked %+v", order)
	}
}

func TestOneCardDoesNotFillTheAnswer(t *testing.T) {
	candidates := []Candidate{{Body: "windows", Card: "a"}, {Body: "windows", Card: "a"}, {Body: "windows", Card: "b"}}
	if order := Order(ask("windows", 100, candidates), candidates); order[1].Index != 2 {
		t.Errorf("the order is %+v", order)
	}
}

func TestOnlyAClearMatchIsToldUnasked(t *testing.T) {
	candidates := []Candidate{{Class: Lesson, Body: "Redis for the rate limiter: connection refused in CI, and it was slow"}}
	for question, want := range map[string]bool{
		"let's add a rate limiter to the API, using Redis":                                                                       true,
		"Rename the billing export. Its columns are sorted wrongly, and customers noticed. Then move the rate limiter to Redis.": true,
		"make test\n2031-04-05 10:11:12 redis 127.0.0.1:6379: connection refused\nexit status 2":                                 true,
		"slow":           false,
		"and it was, in": false,
		"the export is slow when the database connection pool of the billing service is small": false,
	} {
		for _, texts := range []int{3, 3000} {
			order := Order(ask(question, texts, candidates), candidates)
			if got := slices.ContainsFunc(order, func(r Ranked) bool { return r.Sure }); got != want {
				t.Errorf("among %d texts, %q is sure: %v", texts, question, got)
			}
		}
	}
}

func TestWordsThatALargeProjectNeverUsedRaiseTheBar(t *testing.T) {
	bar := func(texts, having int) float64 {
		q := Question{Texts: texts, Having: []int{1, having}}
		return q.test([]float64{1, 1}, 1).bar
	}
	if rise := bar(3000, 0) / bar(3000, 1); rise != 2 {
		t.Errorf("in a large project the bar rises %g times", rise)
	}
	if rise := bar(5, 0) / bar(5, 1); rise > 1.01 {
		t.Errorf("in a young project the bar rises %g times", rise)
	}
}

func TestThePassageAndTheReasonsShowWhatMatched(t *testing.T) {
	c := Candidate{Title: "Ports", Body: "windows" + filler(300) + "cgo breaks on Windows ARM64" + filler(300), Tie: Dependency}
	q := ask("windows arm64", 100, []Candidate{c})
	r := Order(q, []Candidate{c})[0]
	if passage := r.Passage(q, c, 120); !strings.Contains(passage, "cgo breaks on Windows ARM64") || len(passage) > 130 {
		t.Errorf("the passage is %q", passage)
	}
	if why := strings.Join(r.Why(q, c), "; "); why != "words: windows, arm64; from a dependency of the card" {
		t.Errorf("the reasons are %q", why)
	}
}

func TestAWeakMatchSaysWhatItLacks(t *testing.T) {
	c := Candidate{Body: "The build needs authentication"}
	q := ask("building with auth for Windows ARM64", 100, []Candidate{c})
	why := strings.Join(Order(q, []Candidate{c})[0].Why(q, c), "; ")
	if why != "words: building; words like: auth; lacks: windows, arm64" {
		t.Errorf("the reasons are %q", why)
	}
}

func TestAlike(t *testing.T) {
	const text = "Redis is too slow for the rate limiter"
	if !Alike(text, "redis was too slow for rate limiting.") || Alike(text, "Postgres is too slow for the rate limiter") || Alike("!", "?") {
		t.Error("a rewording is alike, and another subject is not")
	}
}

func TestALessonIsToldWhenItsSubjectIsNamedAndNotForSmallTalk(t *testing.T) {
	for _, c := range []struct {
		lesson, prompt string
		told           bool
	}{
		{"Alpine lacks glibc", "use alpine", true},
		{"Tried Redis for sessions", "hey, over the weekend I thought that redis might make the login snappier, no?", true},
		{"The upgrade fails with P3009", "Error: P3009", true},
		{"We dropped `pdfkit` for its fonts", "print invoices with pdfkit", true},
		{`A larger pool does not end "too many clients already"`, "in prod: sorry, too many  clients already", true},
		{"Raising the limit did nothing", "we are raising prices", false},
		{"It was slow. Sessions stay where they are", "plan the training sessions", false},
		{"WebSockets do not pass the proxy", "open a unix socket", false},
		{"Never push to main", "never mind", false},
		{"The deploy takes ten minutes, and looks stuck", "can you take a look", false},
	} {
		candidates := []Candidate{{Class: Lesson, Body: c.lesson}}
		for _, texts := range []int{3, 3000} {
			order := Order(ask(c.prompt, texts, candidates), candidates)
			if told := slices.ContainsFunc(order, func(r Ranked) bool { return r.Sure }); told != c.told {
				t.Errorf("among %d texts, %q is told on %q: %v", texts, c.lesson, c.prompt, told)
			}
		}
	}
}

func TestANameThatManyTextsHaveSinglesOutNone(t *testing.T) {
	candidates := slices.Repeat([]Candidate{{Class: Lesson, Body: "Tried Redis"}}, 5)
	if order := Order(ask("redis", 20, candidates), candidates); order[0].Sure {
		t.Error("one of five lessons on Redis is told for that word alone")
	}
}

func TestComplaintDropsStackFrames(t *testing.T) {
	if got := Complaint("error: no route\n    at Parser.parseErrorMessage (a.js:1)\n  File \"a.py\", line 2\n"); got != "error: no route" {
		t.Errorf("got %q", got)
	}
}

func TestComplaintKeepsTheErrorAndDropsTheProgress(t *testing.T) {
	progress := strings.Repeat("compiling\n", 100)
	got := Complaint(progress + "\x1b[1;31merror\x1b[0m: linker cc not found\n" + progress + "exit 1\n")
	if got != "error: linker cc not found\ncompiling\nexit 1" {
		t.Errorf("got %q", got)
	}
}
