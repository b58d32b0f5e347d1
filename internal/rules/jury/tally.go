package jury

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// A Vote is one juror's part in one decision.
type Vote struct {
	Seat
	State State `json:"state"`
	// Pick is a letter or None, and empty unless the juror Answered.
	Pick string `json:"pick"`
	// Said and Reason are what followed PICK and REASON, word for word.
	Said      string `json:"said"`
	Reason    string `json:"reason"`
	Condition string `json:"condition,omitempty"`
	// Confirmed is empty if there is no condition.
	Confirmed Confirmation `json:"confirmed,omitempty"`
}

// A Confirmation is what is known of a pick's condition.
type Confirmation string

// A condition is Disputed if two machines, apart, settled it differently.
const (
	Unconfirmed Confirmation = "unconfirmed"
	Holds       Confirmation = "holds"
	Fails       Confirmation = "fails"
	Disputed    Confirmation = "disputed"
)

func verdictOn(held bool) Confirmation {
	if held {
		return Holds
	}
	return Fails
}

// counts reports whether v is in the tally: a pick with no condition, or with one that holds.
func (v Vote) counts() bool {
	return v.State == Answered && (v.Condition == "" || v.Confirmed == Holds)
}

// A Count is the votes for one pick.
type Count struct {
	Pick  string `json:"pick"`
	Votes int    `json:"votes"`
}

// votes returns the panel's votes on a decision in alphabetical order, and its
// options with those that jurors proposed.
func (r Run) votes(m Matter, d Docket) ([]Vote, []Option) {
	options := slices.Clone(m.Options)
	panel := slices.SortedFunc(slices.Values(r.Panel), func(a, b Seat) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	votes := make([]Vote, len(panel))
	for i, seat := range panel {
		b := r.ballot(seat.Name, m.Label)
		v := Vote{Seat: seat, State: b.State, Pick: b.Pick, Said: b.Said, Reason: b.Reason, Condition: b.Condition}
		if b.New != "" {
			core := func(s string) string { return strings.TrimRight(text.Squash(s), ".") }
			at := slices.IndexFunc(options, func(o Option) bool { return core(o.Text) == core(b.New) })
			if at < 0 {
				at = len(options)
				options = append(options, Option{Letter: letter(len(options)), Text: b.New})
			}
			v.Pick = options[at].Letter
			if at >= len(m.Options) {
				options[at].ProposedBy = text.Join(", ", options[at].ProposedBy, seat.Name)
			}
		}
		switch said := d.Conditions[seat.Name]; {
		case v.Condition == "":
		case len(said) == 0:
			v.Confirmed = Unconfirmed
		case said.Conflicted():
			v.Confirmed = Disputed
		default:
			v.Confirmed = verdictOn(said.Value())
		}
		votes[i] = v
	}
	return votes, options
}

func (r Run) ballot(juror, label string) Ballot {
	for _, reply := range r.Replies {
		if at := slices.IndexFunc(reply.Ballots, func(b Ballot) bool { return b.Label == label }); reply.Juror == juror && at >= 0 {
			return reply.Ballots[at]
		}
	}
	return Ballot{State: NoReply("the run has not finished")}
}

// tally counts the votes, most first.
func tally(votes []Vote) []Count {
	counts := []Count{}
	for _, v := range votes {
		if !v.counts() {
			continue
		}
		at := slices.IndexFunc(counts, func(c Count) bool { return c.Pick == v.Pick })
		if at < 0 {
			at = len(counts)
			counts = append(counts, Count{Pick: v.Pick})
		}
		counts[at].Votes++
	}
	// None sorts after every letter, so it leads only with more votes than any.
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(b.Votes-a.Votes, cmp.Compare(a.Pick, b.Pick)) })
	return counts
}

// leaders returns the options with the most votes, or why none can lead.
func leaders(votes []Vote, counts []Count) (picks []string, obstacle string) {
	families := map[string]bool{}
	for _, v := range votes {
		if v.State == Answered {
			families[v.Family] = true
		}
	}
	switch {
	case len(families) == 0:
		return nil, "no eligible pick, as no juror gave a usable reply"
	case len(families) < 2:
		return nil, "usable replies came from fewer than two families"
	case len(counts) == 0:
		return nil, "no eligible pick, as each has a condition that is not confirmed"
	case counts[0].Pick == None:
		return nil, "no eligible pick, as the most votes reject every option"
	}
	for _, c := range counts {
		if c.Votes == counts[0].Votes && c.Pick != None {
			picks = append(picks, c.Pick)
		}
	}
	return picks, ""
}
