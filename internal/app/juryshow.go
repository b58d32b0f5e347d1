package app

import (
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/stars/jury"
	"github.com/dipper/dipper/internal/text"
)

// A JuryHeader is what is said of a run wherever it is shown.
type JuryHeader struct {
	RunID string `json:"runId"`
	// Card is the card for which the jury was convened, or null.
	Card       *string `json:"card"`
	Delegated  bool    `json:"delegated"`
	Dispatched bool    `json:"dispatched"`
	event.Stamp
}

// A JurySummary is a run in a list.
type JurySummary struct {
	JuryHeader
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

// A JuryDecision is all of one decision.
type JuryDecision struct {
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
	Uses    []JuryUse     `json:"uses"`
	// Next is the command that moves the decision on, if one does.
	Next string `json:"next,omitempty"`

	failed bool
}

// A JuryReply is the whole of what a juror said.
type JuryReply struct {
	jury.Seat
	State jury.State `json:"state"`
	Text  string     `json:"text"`
}

// A JuryRun is all of a run.
type JuryRun struct {
	JuryHeader
	Decisions []JuryDecision `json:"decisions"`
	// Question is exactly what each juror was sent.
	Question     string      `json:"question"`
	QuestionHash string      `json:"questionHash"`
	AuthorFamily string      `json:"authorFamily"`
	Neutral      bool        `json:"neutral"`
	Reads        []jury.Read `json:"reads"`
	Replies      []JuryReply `json:"replies"`
	// Failures are known only on the machine that held the run.
	Failures []JuryFailure `json:"failures"`
}

func juryHeader(r jury.Run) JuryHeader {
	return JuryHeader{r.ID, orNull(r.Card), r.Delegated, len(r.Panel) > 0, r.Opened}
}

func decisionSummary(d jury.Decision) DecisionSummary {
	return DecisionSummary{d.Label, d.Title, d.Ruling, d.Standing(), d.NeedsReview, d.Conflicted()}
}

func (p *project) juryRun(v *index.View, r jury.Run) JuryRun {
	shown := JuryRun{
		JuryHeader: juryHeader(r), Question: r.Question, QuestionHash: jury.Hash(r.Question), AuthorFamily: r.AuthorFamily,
		Neutral: len(r.Objections()) == 0, Reads: listed(r.Reads), Replies: []JuryReply{}, Failures: listed(p.juryFailures(r.ID).Recall()),
	}
	shown.Decisions = each(r.Decisions(), func(d jury.Decision) JuryDecision {
		return JuryDecision{
			DecisionSummary: decisionSummary(d), Context: d.Context, Question: d.Asked, Options: listed(d.Options), Jurors: d.Votes, Tally: d.Tally,
			Provisional: d.Provisional, Rulings: listed(d.Rulings), Agreed: d.Agreed, Mine: d.Mine,
			Uses: each(d.Uses, func(u jury.Use) JuryUse { return juryUse(v, u) }), Next: d.Next(), failed: d.Failed(),
		}
	})
	for _, d := range shown.Decisions[:min(1, len(shown.Decisions))] {
		for _, vote := range d.Jurors {
			reply := JuryReply{Seat: vote.Seat, State: vote.State}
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

func findJury(v *index.View, name string) (jury.Run, error) {
	name = strings.TrimPrefix(strings.TrimSpace(name), jury.SubjectKind+":")
	return findByID(v, index.Juries(), name, "jury", func(r jury.Run) string { return r.ID + "  " + text.Line(r.Title(), 80) })
}

func (p *project) showJury(ctx context.Context, name string) (JuryRun, error) {
	return view(ctx, p, func(v *index.View) (JuryRun, error) {
		r, err := findJury(v, name)
		return p.juryRun(v, r), err
	})
}

// ShowJuryRequest names a run by its id, or the start of it.
type ShowJuryRequest struct {
	Run string `json:"run" need:""`
}

// ShowJury returns all of a run.
func (a *App) ShowJury(ctx context.Context, req ShowJuryRequest) (JuryRun, error) {
	return within(ctx, a, &req, func(p *project) (JuryRun, error) { return p.showJury(ctx, req.Run) })
}

// ListJuriesRequest selects runs.
type ListJuriesRequest struct {
	// Review keeps those with a ruling that needs review.
	Review bool   `json:"review,omitempty"`
	Card   string `json:"card,omitempty"`
	Paging
}

// A JuryList is a part of a list of runs, newest first.
type JuryList struct {
	Runs []JurySummary `json:"runs"`
	Paged
}

// ListJuries lists runs.
func (a *App) ListJuries(ctx context.Context, req ListJuriesRequest) (JuryList, error) {
	return query(ctx, a, &req, func(_ *project, v *index.View) (JuryList, error) {
		card, err := findCardID(v, req.Card)
		f := index.Filter{Card: card}
		if req.Review {
			f.Tag = index.ToReview
		}
		return JuryList{each(index.Juries().List(v, f, req.page()), jurySummary), req.of(index.Juries().Count(v, f))}, err
	})
}

func jurySummary(r jury.Run) JurySummary {
	return JurySummary{juryHeader(r), each(r.Decisions(), decisionSummary)}
}
