package index

import (
	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
)

// Evidence is the results that stand behind cards.
func Evidence() Kind[card.Evidence] {
	return Kind[card.Evidence]{card.EvidenceKind, (*card.Evidence).Apply, evidenceEntry, card.DescribeEvidence}
}

// RunKey files the runs of one command for a card, at the top of the checkout.
func RunKey(card, command string) string { return "run:" + digest.Of([]string{card, command}) }

func evidenceEntry(v card.Evidence) entry {
	e := entry{card: v.Card, live: !v.Retracted}
	// A retracted run keeps its key, or the pass before it would count as the latest.
	if v.Run != nil && v.Dir == "" {
		e.keys = []string{RunKey(v.Card, v.Command)}
	}
	switch {
	case v.Retracted:
	case v.Run == nil:
		e.found = found{kind: "evidence", body: text.Join("\n", v.Command, v.Summary, v.Source, v.Output)}
	default:
		e.found = found{kind: "evidence", body: text.Join("\n", v.Subject(), v.Outcome(), v.Output)}
	}
	return e
}
