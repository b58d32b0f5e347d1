package words

import (
	"fmt"
	"strings"
	"testing"
)

func TestAskKeepsTheWordsThatTell(t *testing.T) {
	for question, want := range map[string]string{
		"Has anyone tried building for Windows?": `("tried") OR ("building" OR "built") OR ("windows")`,
		`parseURL "NEAR(" retry* retries`:        `("parseurl") OR ("parse") OR ("url") OR ("near") OR ("retry")`,
		"Größe 京都":                               `("grosse") OR ("京") OR ("都")`,
		"who is it":                              `("who") OR ("is") OR ("it")`,
		"?! => \xff":                             "",
	} {
		if got := Ask(question).Match(); got != want {
			t.Errorf("%q asks for %s", question, got)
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
