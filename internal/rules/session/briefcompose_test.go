package session

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func numberedItems(name string, count, size int) (items []string) {
	for i := range count {
		items = append(items, fmt.Sprintf("%s %d %s.", name, i, strings.Repeat("x", size)))
	}
	return items
}

func TestWhatYieldsNeverCostsACardItsOwnItems(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(name string, most int) []string {
			return numberedItems(name, rapid.IntRange(0, most).Draw(t, name), rapid.IntRange(1, 150).Draw(t, name+" size"))
		}
		rules, borrowed := draw("rule", 80), draw("borrowed", 200)
		deadEnds, decisions := draw("dead end", 5), draw("decision", 5)
		handoff := numberedItems("handoff", 1, rapid.IntRange(1, 1500).Draw(t, "handoff"))
		sections := []Section{
			Rules{Items: rules}.Section("rules").Last(),
			{Title: "Dead ends", Items: slices.Concat(deadEnds, borrowed), Yielding: len(borrowed), Ref: "dead-ends", Must: "failed"},
			{Title: "Handoff", Items: handoff, Ref: "handoff", Must: "left", Clip: 600, Most: 1000},
			{Title: "Decisions", Items: decisions, Ref: "decisions", Clip: 280},
		}
		b := Compose(sections, BriefSize)

		for _, own := range slices.Concat(deadEnds, handoff, decisions) {
			if !strings.Contains(b.Text, own) {
				t.Fatalf("the brief lacks %.30q:\n%s", own, b.Text)
			}
		}
		for _, s := range sections[:2] {
			lacks := slices.ContainsFunc(s.Items, func(item string) bool { return !strings.Contains(b.Text, item) })
			required := slices.ContainsFunc(b.Reads, func(r Read) bool { return r.Ref == s.Ref })
			if lacks != required {
				t.Fatalf("%s lacks an item: %v; is a required read: %v", s.Title, lacks, required)
			}
		}
	})
}

// When rules have filled the brief, two short yielding items fit where one own item stands.
func TestSpareBytesNeverSwapAnOwnItemForYieldingOnes(t *testing.T) {
	own := numberedItems("dead end", 1, 31)
	borrowed := numberedItems("borrowed", 3, 1)
	sections := []Section{
		Rules{Items: numberedItems("rule", 42, 81)}.Section("rules").Last(),
		{Title: "Dead ends", Items: slices.Concat(own, borrowed), Yielding: len(borrowed), Ref: "dead-ends", Must: "failed"},
	}
	for size := 1000; size <= BriefSize; size++ {
		if b := Compose(sections, size); !strings.Contains(b.Text, own[0]) {
			t.Fatalf("a brief of %d bytes lacks the card's own dead end:\n%s", size, b.Text)
		}
	}
}
