package words

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAskKeepsTheWordsThatTell(t *testing.T) {
	for question, want := range map[string]string{
		"Has anyone tried building for Windows?": `("tried") OR ("building" OR "built") OR ("windows")`,
		`parseURL "NEAR(" retry* retries`:        `("parseurl") OR ("parse") OR ("url") OR ("near") OR ("retry")`,
		"Größe 京都":                               `("grosse") OR ("京") OR ("都")`,
		"who is it":                              `("who") OR ("is") OR ("it")`,
		"What kind of job did Will take in the US? Will it pay?": `("job") OR ("will") OR ("take" OR "took" OR "taken") OR ("us") OR ("pay" OR "paid")`,
		"\x1b[31merror\x1b[0m": `("error")`,
		"?! => \xff":           "",
	} {
		if got := Ask(question).Match(); got != want {
			t.Errorf("%q asks for %s", question, got)
		}
	}
}

func TestAWordIsFoundInItsOtherShapes(t *testing.T) {
	for _, c := range []struct {
		question, text string
		same, kin      int
	}{
		{"where did she go", "we went", 1, 0},
		{"on 7 August 2023", "Aug 7th, 2023", 3, 0},
		{"on May 8th", "2023-05-08", 2, 0},
		{"it may fail", "2023-05-08", 0, 0},
		{"in August", "part 12-08-1", 0, 0},
		{"wifi timeouts", "Wi-Fi time out", 2, 1},
		{"road trip", "our roadtrips", 2, 0},
		{"version 12", "1 2", 0, 0},
		{"auth", "authentication", 0, 1},
		{"configuration", "the config", 0, 1},
		{"очереди теряют", "очередь теряет", 0, 2},
		{"arm 1234 without", "armour 12345 with", 0, 0},
	} {
		hits, _ := Ask(c.question).Reader().Read(c.text)
		kin := len(slices.DeleteFunc(slices.Clone(hits), func(h Hit) bool { return !h.Kin }))
		if kin != c.kin || len(hits)-kin != c.same {
			t.Errorf("%q finds in %q: %+v", c.question, c.text, hits)
		}
	}
}

func TestALongQuestionKeepsItsEnds(t *testing.T) {
	var b strings.Builder
	for i := range 50000 {
		fmt.Fprintf(&b, "w%d ", i)
	}
	q := Ask("first " + b.String() + "last")
	hits, _ := q.Reader().Read("first w25000 last")
	if !q.Cut || len(q.Terms) != mostQuestionTerms || len(hits) != 2 {
		t.Errorf("cut: %v, %d terms, hits %v", q.Cut, len(q.Terms), hits)
	}
}

func FuzzAQuestionFindsItself(f *testing.F) {
	for _, seed := range []string{"Éclair's HTTPServer broke", "ıs aé ﬁle", "e\u0301\u0301 \u0301", "京都。 ½"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		q := Ask(s)
		hits, _ := q.Reader().Read(s)
		found := map[int]bool{}
		for _, h := range hits {
			found[h.Term] = true
		}
		if !q.Cut && len(found) != len(q.Terms) {
			t.Errorf("found %v of %v", found, q.Terms)
		}
	})
}
