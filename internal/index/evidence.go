package index

import (
	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/text"
)

// Evidence is the results that stand behind cards.
func Evidence() Kind[cards.Evidence] {
	return Kind[cards.Evidence]{cards.EvidenceKind, (*cards.Evidence).Apply, evidenceEntry, cards.DescribeEvidence}
}

// RunKey files the runs of one command for a card, at the top of the checkout.
func RunKey(card, command string) string { return "run:" + digest.Of([]string{card, command}) }

func evidenceEntry(v cards.Evidence) entry {
	e := entry{card: v.Card, live: true}
	e.found = found{kind: "evidence", body: text.Join("\n", v.Command, v.Summary, v.Source, v.Output)}
	if v.Run == nil {
		return e
	}
	e.found.body = text.Join("\n", v.Subject(), v.Outcome(), v.Output)
	if v.Dir == "" {
		e.keys = []string{RunKey(v.Card, v.Command)}
	}
	return e
}
