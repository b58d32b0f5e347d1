package memory

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/base/words"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/project/recall"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/index"
)

// RecallRequest asks what is known about a question, some paths or a card.
type RecallRequest struct {
	// Question is a sentence or a pasted error. Nothing in it is syntax.
	Question string   `json:"question,omitempty" limit:"document"`
	Paths    []string `json:"paths,omitempty"`
	// Card favours what this card and those around it hold. Alone, it asks about
	// the card's own title, purpose and paths.
	Card string `json:"card,omitempty"`
	// All asks every other project on this machine too. The personal memory is always asked.
	All bool `json:"all,omitempty" jsonschema:"ask every project on this machine"`
	// Limit is 5 if nil. Zero asks for all that fits.
	Limit *int `json:"limit,omitempty"`
}

// Problems lists what is wrong with r.
func (r RecallRequest) Problems() []string {
	var problems []string
	if r.Limit != nil && *r.Limit < 0 {
		problems = append(problems, "limit cannot be negative")
	}
	return problems
}

func (r RecallRequest) limit() int {
	const usual, most = 5, 40
	if r.Limit == nil {
		return usual
	}
	return min(cmp.Or(*r.Limit, most), most)
}

// A Recollection is one thing that was recalled: a Hit whose snippet is the
// passage that matters, with its age, its freshness and why it was chosen.
type Recollection = recall.Result

// Recalled is what bears on a question, best first.
type Recalled struct {
	Results []Recollection `json:"results"`
	// More is true if less relevant results were left out.
	More bool `json:"more"`
	// Notice says what part of the request was not looked for, if any.
	Notice string `json:"notice,omitempty"`
	// Text is the results as an agent reads them, in at most 4 KiB.
	Text string `json:"-"`
}

// Recall returns the cards, notes, handoffs, documents, records, rulings and
// conversations that bear most on a question. Unlike Search, it needs only some of the words.
func Recall(ctx context.Context, m *Memory, req RecallRequest) (Recalled, error) {
	found, err := project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Recalled, error) {
		ask, err := askOf(p, v, req)
		if err != nil {
			return Recalled{}, err
		}
		ask.NamedWork, err = recall.NamedWork(ctx, p, v, ask.Paths)
		if err != nil {
			p.Warnf("cards that only a commit's message ties to these files may be missing: %v", err)
		}
		ask.Sources = append(ask.Sources, conversations.Sources(ctx, p, p.Caller.Conversation)...)
		results := recall.Results(ctx, p, v, recall.Find(v, ask), project.AllNotes)
		return recalledWith(ctx, m, req, ask, p.ID, results)
	})
	if req.needsNoProject(err) {
		return recalledWith(ctx, m, req, recall.Ask{Text: req.Question, Limit: req.limit() + 1}, "", nil)
	}
	return found, err
}

// askOf asks for one more than the limit, to learn whether there are more.
func askOf(p *project.Project, v *index.View, req RecallRequest) (recall.Ask, error) {
	ask := recall.Ask{Text: strings.TrimSpace(req.Question), Limit: req.limit() + 1}
	var problems []string
	for _, path := range req.Paths {
		clean, err := p.CleanPath(recall.WithoutLines(path))
		if err != nil {
			problems = append(problems, err.Error())
		}
		ask.Paths = append(ask.Paths, clean)
	}
	if problems != nil {
		return ask, fault.Invalid(problems, "give paths inside the checkout")
	}
	named, rest := recall.PathsIn(p, ask.Text)
	ask.Paths = event.Distinct(append(ask.Paths, named...))
	// A file is also spoken of by its name, in texts that have no paths.
	ask.Text = cmp.Or(rest, recall.NamesOf(ask.Paths))
	if req.Card != "" {
		c, err := project.FindCard(v, req.Card)
		if err != nil {
			return ask, err
		}
		ask.Card = c.ID
		if ask.Text == "" && len(ask.Paths) == 0 {
			content := c.Content()
			ask.Text = text.Join("\n", content.Title, content.Purpose)
			ask.Paths = content.Paths
			ask.Keep = func(item recall.Item) bool { return item.Subject != event.About("card", c.ID) }
		}
		return ask, nil
	}
	if len(ask.Paths) == 0 && len(words.Ask(ask.Text).Terms) == 0 {
		return ask, fault.Usage(fault.CodeInvalidInput, "there is nothing to recall by: no word, path or card").
			WithHint("run `dipper recall QUESTION`, or pass --path or --card; `dipper search` finds punctuation as it is")
	}
	return ask, nil
}

func noticeOf(ask recall.Ask) string {
	var notices []string
	if words.Ask(ask.Text).Cut {
		notices = append(notices, "The question is long, so only its start and its end were looked for.")
	}
	if len(ask.Paths) > recall.MostPaths {
		notices = append(notices, fmt.Sprintf("Only the first %d paths were looked for.", recall.MostPaths))
	}
	return strings.Join(notices, " ")
}

// recalled keeps the results that are within the limit and fit the answer.
func recalled(results []Recollection, limit int, notice string, now time.Time) Recalled {
	answer, shown := recall.Answer(results[:min(len(results), limit)], len(results) > limit, notice, now)
	return Recalled{Results: results[:shown], More: shown < len(results), Notice: notice, Text: answer}
}
