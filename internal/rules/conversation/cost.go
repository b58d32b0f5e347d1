package conversation

import (
	"fmt"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/text"
)

// A Cost is what some work took.
type Cost struct {
	Tokens Tokens `json:"tokens"`
	// Seconds is the time that the agent worked, without the waits for its owner.
	Seconds int64 `json:"seconds"`
}

// longestStep is the most that one silence within a turn counts for. A longer
// one is a wait for a permission, or a machine asleep.
const longestStep = 15 * time.Minute

// CostOf adds up records, which are in order of time.
func CostOf(records []Record) Cost {
	var cost Cost
	var worked time.Duration
	var last int64
	for _, r := range records {
		if !r.isActivity() {
			continue
		}
		cost.Tokens = cost.Tokens.Plus(r.Tokens)
		if last != 0 && r.Kind != Prompt {
			worked += min(time.Duration(r.At-last)*time.Millisecond, longestStep)
		}
		last = r.At
	}
	cost.Seconds = int64(worked.Round(time.Second).Seconds())
	return cost
}

// Plus returns the sum of two costs.
func (c Cost) Plus(more Cost) Cost {
	return Cost{Tokens: c.Tokens.Plus(more.Tokens), Seconds: c.Seconds + more.Seconds}
}

// String gives the tokens and the time in a few words.
func (c Cost) String() string {
	took := text.Span(time.Duration(c.Seconds) * time.Second)
	if c.Tokens.Total() == 0 {
		return "no tokens recorded, " + took
	}
	return fmt.Sprintf("%s tokens (%s in, %s cached, %s out), %s",
		Figure(c.Tokens.Total()), Figure(c.Tokens.Input), Figure(c.Tokens.Cached), Figure(c.Tokens.Output), took)
}

// Figure writes a count in at most four digits and a unit.
func Figure(n int64) string {
	switch {
	case n >= 999_500:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 10_000:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	}
	return fmt.Sprint(n)
}

// A Claim says that a conversation took up a work session on a card.
type Claim struct {
	Conversation string
	Card, Work   string
	// At is when, in milliseconds since 1970.
	At int64
}

// ShareOf returns the records that a conversation spent on a card. Each of its
// claims, which are in order of time, has the records up to the next one, and
// the first also has those before it.
func ShareOf(card string, claims []Claim, records []Record) []Record {
	current := 0
	return slices.DeleteFunc(slices.Clone(records), func(r Record) bool {
		for current+1 < len(claims) && claims[current+1].At <= r.At {
			current++
		}
		return len(claims) == 0 || claims[current].Card != card
	})
}

// An Origin tells a record from all others, in any conversation. A fork copies
// records, and the copies have the origin of their originals.
type Origin struct {
	Kind Kind   `json:"kind"`
	Key  string `json:"key"`
	At   int64  `json:"at"`
}

// Origin returns that of r.
func (r Record) Origin() Origin { return Origin{Kind: r.Kind, Key: r.Key, At: r.At} }

// Spent is what some conversations took together.
type Spent struct {
	Conversations int `json:"conversations"`
	Cost
}

// SpentIn adds up the records of several conversations. What a fork has copied counts once.
func SpentIn(conversations [][]Record) Spent {
	spent := Spent{Conversations: len(conversations)}
	counted := map[Origin]bool{}
	for _, records := range conversations {
		own := slices.DeleteFunc(slices.Clone(records), func(r Record) bool { return counted[r.Origin()] })
		for _, r := range own {
			counted[r.Origin()] = true
		}
		spent.Cost = spent.Plus(CostOf(own))
	}
	return spent
}

// String gives the cost and the number of conversations.
func (s Spent) String() string {
	return s.Cost.String() + ", in " + text.Count(s.Conversations, "conversation") + " on this machine"
}
