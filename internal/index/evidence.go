package index

import (
	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/text"
)

// Evidence is the results that stand behind cards.
func Evidence() Kind[cards.Evidence] {
	return Kind[cards.Evidence]{cards.EvidenceKind, (*cards.Evidence).Apply, evidenceEntry, cards.DescribeEvidence}
}

func evidenceEntry(v cards.Evidence) entry {
	body := text.Join("\n", v.Command, v.Summary, v.Source, v.Output)
	return entry{card: v.Card, live: true, found: found{kind: "evidence", body: body}}
}

func evidenceKinds() []folder { return []folder{Evidence()} }
