package project

import (
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/store/index"
)

// Evidence is one result that stands behind a card.
type Evidence struct {
	card.Evidence
	// Kind is proven if Dipper ran the command, and else reported.
	Kind string `json:"kind"`
	// ExitCode is null in a report that gave none.
	ExitCode *int `json:"exitCode"`
	// Passed is true if Dipper saw it succeed on code that held still.
	Passed  bool   `json:"passed"`
	Outcome string `json:"outcome"`
	// Reused is true for an earlier pass that was taken in place of a new run.
	Reused bool `json:"reused,omitempty"`
	fingerprint.Result
}

// EvidenceOf shows a stored result with its freshness.
func EvidenceOf(e card.Evidence, r fingerprint.Result) Evidence {
	shown := Evidence{Evidence: e, Kind: "reported", ExitCode: e.ExitCode, Passed: e.Passed(), Outcome: e.Outcome(), Result: r}
	shown.Output, shown.Fingerprint.Files = ClipMiddle(e.Output, 3*KeptOutput), nil
	if e.Run == nil {
		return shown
	}
	shown.Kind, shown.Run = "proven", new(*e.Run)
	shown.Checkout.Files = nil
	shown.Disturbed, shown.Meanwhile, shown.Wrote = lists.NonNil(e.Disturbed), lists.NonNil(e.Meanwhile), lists.NonNil(e.Wrote)
	if e.Void != "" && r.State == fingerprint.Fresh {
		shown.Result = fingerprint.Result{Reason: e.Void}
	}
	return shown
}

// Evidence shows results with their freshness. It reads the whole checkout if
// any of them is of a card without paths.
func (p *Project) Evidence(ctx context.Context, v *index.View, list []card.Evidence) []Evidence {
	return p.ReadCode(ctx, Everything, nil, list).Evidence(v, list)
}

// Evidence shows results that were aged, each judged by its card's paths.
func (a CodeReading) Evidence(v *index.View, list []card.Evidence) []Evidence {
	paths := map[string][]string{}
	return lists.Map(list, func(e card.Evidence) Evidence {
		r := a.ofEvidence(e)
		if covered := e.Fingerprint.Paths; r.State == fingerprint.Fresh && len(covered) > 0 {
			if _, ok := paths[e.Card]; !ok {
				c, _ := index.Cards().Get(v, e.Card)
				paths[e.Card] = c.Paths.Values()
			}
			if now := paths[e.Card]; len(now) == 0 || len(event.Without(now, covered)) > 0 {
				r = fingerprint.Result{Reason: "the card's paths have changed since"}
			}
		}
		return EvidenceOf(e, r)
	})
}

// LatestEvidence returns, of a card's recent results, the last for each
// command. A report never hides a run.
func LatestEvidence(v *index.View, cardID string) []card.Evidence {
	var latest []card.Evidence
	for _, e := range index.Evidence().List(v, index.Filter{Card: cardID}, index.Page{Limit: Few}) {
		if e.Command == "" || !slices.ContainsFunc(latest, func(l card.Evidence) bool { return l.Command == e.Command && (l.Run != nil || e.Run == nil) }) {
			latest = append(latest, e)
		}
	}
	return latest
}

// ClipMiddle shortens output to about size bytes by dropping its middle.
func ClipMiddle(output string, size int) string {
	if len(output) <= size {
		return output
	}
	return text.Clip(output, size/3) + "\n" + text.Ellipsis + strings.ToValidUTF8(output[len(output)-size*2/3:], "")
}

// KeptOutput is how many bytes are stored from each end of a command's output.
const KeptOutput = 2000
