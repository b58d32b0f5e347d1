package freshness

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// RecordRequest gives a commit its meaning. What it leaves empty stays as it is.
type RecordRequest struct {
	Commit  string `json:"commit" need:""`
	Card    string `json:"card,omitempty"`
	Summary string `json:"summary,omitempty"`
	Why     string `json:"why,omitempty"`
	// Replaces names a recorded commit of which this one is a rewrite.
	Replaces string `json:"replaces,omitempty"`
	// Retract withdraws the commit's record.
	Retract bool `json:"retract,omitempty"`
	memory.Authored
}

// Problems lists what is wrong with r.
func (r RecordRequest) Problems() []string {
	if r.Retract && r.Card+r.Summary+r.Why+r.Replaces != "" {
		return []string{"retract withdraws the whole record, so it takes no card, summary, why or replaces"}
	}
	return nil
}

// A RecordResult is a record as a write has left it.
type RecordResult struct {
	JourneyEntry
	memory.Receipt
}

// Record makes or changes the record of a commit. A record can be changed after
// its commit has gone.
func Record(ctx context.Context, m *memory.Memory, req RecordRequest) (RecordResult, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (RecordResult, error) {
		said, absent := recording.StudyOne(ctx, p, req.Commit)
		if absent != nil && (req.Replaces != "" || !fault.Is(absent, fault.CodeInvalidInput)) {
			return RecordResult{}, absent
		}
		replaced, _ := p.Checkout.Resolve(ctx, strings.Fields(req.Replaces)) // The old commit need not be here.
		var id string
		err := p.Write(ctx, func(v *index.View) (drafts []event.Draft, err error) {
			r := recording.RecordOf(v, said.Version.Commit)
			switch {
			case req.Replaces != "":
				r, err = findRecord(v, cmp.Or(append(replaced, req.Replaces)...))
			case absent != nil:
				r, err = findRecord(v, req.Commit)
				if fault.Is(err, fault.CodeUnknownRecord) {
					err = absent
				}
			case req.Retract:
				r, err = findRecord(v, said.Version.Commit)
			}
			if err != nil {
				return nil, err
			}
			id = cmp.Or(r.ID, said.Version.Commit)
			return recordEvents(v, req, r, said)
		})
		if err != nil {
			return RecordResult{}, err
		}
		return project.View(ctx, p, func(v *index.View) (result RecordResult, _ error) {
			if r, ok := index.Records().Get(v, id); ok {
				result.JourneyEntry = project.RecordEntry(r)
			}
			return result, nil
		})
	})
}

// recordEvents returns what a request changes in r, given what git said of its commit.
func recordEvents(v *index.View, req RecordRequest, r journey.Record, said journey.Recorded) (drafts []event.Draft, err error) {
	if req.Retract {
		if !r.Retracted {
			drafts = append(drafts, r.Draft(journey.Retracted{}))
		}
		return drafts, nil
	}
	if _, known := r.Version(said.Version.Commit); req.Replaces != "" && !known {
		said.Version.Proof = journey.Stated
		drafts = append(drafts, r.Draft(journey.Followed{Version: said.Version}))
		said.Version = journey.Version{}
	}
	card, err := project.FindCardID(v, req.Card)
	if card != "" && !slices.Contains(r.Cards.Values(), card) {
		said.Cards = r.Cards.ChangeTo([]string{card})
	}
	said.Summary, said.Why = req.Summary, req.Why
	return append(drafts, r.Update(said)...), err
}

// leastID is the fewest digits by which a commit can be named, as in git.
const leastID = 4

// findRecord returns the one record of which a version's id starts with prefix.
func findRecord(v *index.View, prefix string) (journey.Record, error) {
	var found []journey.Record
	if id := strings.ToLower(strings.TrimSpace(prefix)); len(id) >= leastID {
		found = index.Records().Starting(v, id, project.MostCandidates+1)
		if len(found) == 0 {
			found = index.Records().KeyedFrom(v, index.VersionKey(id), project.MostCandidates+1)
		}
	}
	return project.TheOne(found, prefix, "record", "list the records with `dipper journey`", func(r journey.Record) string {
		return r.ID + "  " + text.Line(r.Gist(), 80)
	})
}
