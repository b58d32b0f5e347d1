package juryview

import (
	"fmt"
	"slices"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/outside/panel"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/jury"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
)

// A Header is what is said of a run wherever it is shown.
type Header struct {
	RunID string `json:"runId"`
	// Card is the card for which the jury was convened, or null.
	Card       *string `json:"card"`
	Delegated  bool    `json:"delegated"`
	Dispatched bool    `json:"dispatched"`
	event.Stamp
}

// A Summary is a run in a list.
type Summary struct {
	Header
	Decisions []DecisionSummary `json:"decisions"`
}

// A DecisionSummary is how one decision of a run stands.
type DecisionSummary struct {
	// Label is empty in a question without labels.
	Label string `json:"label"`
	Title string `json:"title"`
	// Ruling is the one that stands, or null.
	Ruling *jury.Ruling `json:"ruling"`
	// Standing says in a line what the ruling is, or why there is none.
	Standing    string `json:"standing"`
	NeedsReview bool   `json:"needsReview"`
	Conflicted  bool   `json:"conflicted"`
}

// A Decision is all of one decision.
type Decision struct {
	DecisionSummary
	Context  string        `json:"context"`
	Question string        `json:"question"`
	Options  []jury.Option `json:"options"`
	Jurors   []jury.Vote   `json:"jurors"`
	Tally    []jury.Count  `json:"tally"`
	// Provisional is the panel's ruling, even once a person has given another.
	Provisional *jury.Ruling `json:"provisionalRuling"`
	// Rulings are those of people. There are several if they did not see each other's.
	Rulings []jury.Ruling `json:"rulings"`
	Agreed  string        `json:"agreed"`
	Mine    string        `json:"mine"`
	Uses    []BuiltOn     `json:"uses"`
	// Next is the command that moves the decision on, if one does.
	Next string `json:"next,omitempty"`

	// Failed is true if the panel came to nothing.
	Failed bool `json:"-"`
}

// A Reply is the whole of what a juror said.
type Reply struct {
	jury.Seat
	State jury.State `json:"state"`
	Text  string     `json:"text"`
}

// A Run is all of a run.
type Run struct {
	Header
	Decisions []Decision `json:"decisions"`
	// Question is exactly what each juror was sent.
	Question     string      `json:"question"`
	QuestionHash string      `json:"questionHash"`
	AuthorFamily string      `json:"authorFamily"`
	Neutral      bool        `json:"neutral"`
	Reads        []jury.Read `json:"reads"`
	Replies      []Reply     `json:"replies"`
	// Failures are known only on the machine that held the run.
	Failures []Failure `json:"failures"`
}

func juryHeader(r jury.Run) Header {
	return Header{RunID: r.ID, Card: project.OrNull(r.Card), Delegated: r.Delegated, Dispatched: len(r.Panel) > 0, Stamp: r.Opened}
}

func decisionSummary(d jury.Decision) DecisionSummary {
	return DecisionSummary{Label: d.Label, Title: d.Title, Ruling: d.Ruling, Standing: d.Standing(), NeedsReview: d.NeedsReview, Conflicted: d.Conflicted()}
}

// Show returns all of a run.
func Show(p *project.Project, v *index.View, r jury.Run) Run {
	shown := Run{
		Header: juryHeader(r), Question: r.Question, QuestionHash: jury.Hash(r.Question), AuthorFamily: r.AuthorFamily,
		Neutral: len(r.Objections()) == 0, Reads: lists.NonNil(r.Reads), Replies: []Reply{}, Failures: lists.NonNil(FailuresFile(p, r.ID).Recall()),
	}
	shown.Decisions = lists.Map(r.Decisions(), func(d jury.Decision) Decision {
		return Decision{
			DecisionSummary: decisionSummary(d), Context: d.Context, Question: d.Asked, Options: lists.NonNil(d.Options), Jurors: d.Votes, Tally: d.Tally,
			Provisional: d.Provisional, Rulings: lists.NonNil(d.Rulings), Agreed: d.Agreed, Mine: d.Mine,
			Uses: lists.Map(d.Uses, func(u jury.Use) BuiltOn { return ShowUse(v, u) }), Next: d.Next(), Failed: d.Failed(),
		}
	})
	for _, d := range shown.Decisions[:min(1, len(shown.Decisions))] {
		for _, vote := range d.Jurors {
			reply := Reply{Seat: vote.Seat, State: vote.State}
			if at := slices.IndexFunc(r.Replies, func(o jury.Replied) bool { return o.Juror == vote.Name }); at >= 0 {
				reply.Text = r.Replies[at].Text
			}
			// Whether there is a pick is a matter of each decision, not of the reply.
			if vote.State == jury.NoPickLine || vote.State == jury.Unreadable {
				reply.State = jury.Answered
			}
			shown.Replies = append(shown.Replies, reply)
		}
	}
	return shown
}

// Summarize returns enough of a run to list it.
func Summarize(r jury.Run) Summary {
	return Summary{Header: juryHeader(r), Decisions: lists.Map(r.Decisions(), decisionSummary)}
}

// A Failure is the command of a juror or reader who gave no reply.
type Failure struct {
	Name string `json:"name"`
	panel.Failure
}

// FailuresFile holds the commands of a run's members who gave no reply.
func FailuresFile(p *project.Project, run string) local.File[[]Failure] {
	return local.At[[]Failure](p.Home.JuryFailures(run))
}

// A BuiltOn is a card or a commit that was built on a ruling.
type BuiltOn struct {
	Card     string      `json:"card,omitempty"`
	Callsign string      `json:"callsign,omitempty"`
	Title    string      `json:"title,omitempty"`
	Status   card.Status `json:"status,omitempty"`
	Commit   string      `json:"commit,omitempty"`
	// Pick is the ruling that it was built on.
	Pick string `json:"pick"`
}

// ShowUse names a card or a commit that was built on a ruling.
func ShowUse(v *index.View, u jury.Use) BuiltOn {
	use := BuiltOn{Card: u.Card, Commit: u.Commit, Pick: u.Pick}
	if c, ok := index.Cards().Get(v, u.Card); ok {
		use.Callsign = c.Callsign()
		use.Title = c.Title.Value()
		use.Status = c.Status()
	}
	return use
}

// String names the work, and the pick that it rests on.
func (u BuiltOn) String() string {
	if u.Commit != "" {
		return fmt.Sprintf("commit %.8s, on %s", u.Commit, u.Pick)
	}
	return fmt.Sprintf("%s [%s], on %s", card.Callsign(u.Card), u.Status, u.Pick)
}
