package jury

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/panel"
	"github.com/dipper/dipper/internal/rules/event"
	juryrules "github.com/dipper/dipper/internal/rules/jury"
)

func (h *runInProgress) progress(format string, args ...any) {
	if h.req.Progress != nil {
		h.req.Progress(fmt.Sprintf(format, args...))
	}
}

// ask puts a prompt to one member. Calls may overlap.
func (h *runInProgress) ask(ctx context.Context, m panel.Member, prompt string) panel.Answer {
	a := m.Ask(ctx, prompt, cmp.Or(h.req.Timeout, juryTimeout))
	h.mu.Lock()
	defer h.mu.Unlock()
	h.masked += a.Masked
	if a.Failure != nil {
		h.failures = append(h.failures, Failure{Name: m.Name, Failure: *a.Failure})
	}
	h.progress("%s: %s after %s", m.Name, cmp.Or(a.State, juryrules.Answered), a.Took.Round(100*time.Millisecond))
	return a
}

// read takes the request's check, or else obtains a fresh one. A malformed
// answer gets one more try; a failed command gets none.
func (h *runInProgress) read(ctx context.Context) error {
	if h.req.Check != nil {
		return h.adopt(*h.req.Check)
	}
	reader, _ := h.roster.Reader(h.run.AuthorFamily)
	for range 2 {
		h.progress("asking %s whether the question leans", reader.Name)
		a := h.ask(ctx, reader, juryrules.Brief(h.run.Question))
		outcomes, err := juryrules.ParseRead(h.run.Question, a.Text)
		read := juryrules.Read{Seat: reader.Seat(), Reply: a.Text}
		switch {
		case a.State != "":
			read.Problem = string(a.State)
		case err != nil:
			read.Problem = "its answer is malformed: " + err.Error()
		default:
			read.Outcomes = outcomes
		}
		h.run.Reads = append(h.run.Reads, read)
		if read.Problem == "" || !a.Ran {
			break
		}
	}
	return nil
}

// adopt takes a check that was made beforehand as the run's read. One that
// found a lean is kept; one that is not of this question is refused.
func (h *runInProgress) adopt(c juryrules.Check) error {
	standing, reasons := c.Verify(h.run.Question)
	if author := juryrules.Family(c.AuthorFamily); standing != juryrules.Stale && author != h.run.AuthorFamily {
		standing, reasons = juryrules.Unusable, []string{"it was made for an author from " + author + ", not " + h.run.AuthorFamily}
	}
	if standing != juryrules.Passed && standing != juryrules.Failed {
		return fault.No(fault.Code("check-"+standing), "nobody was dispatched: the check is %s: %s", standing, strings.Join(reasons, "; ")).
			WithHint("leave --check out for a fresh read")
	}
	family := juryrules.Family(c.ReaderFamily)
	read := juryrules.Read{Check: c.ID, Seat: juryrules.Seat{Name: family + " reader", Family: family}}
	read.Reply, h.masked = secret.Mask(c.Reply)
	var err error
	read.Outcomes, err = juryrules.ParseRead(h.run.Question, read.Reply)
	if err != nil {
		read.Problem = "its answer is malformed once credentials are masked: " + err.Error()
	}
	h.run.Reads = []juryrules.Read{read}
	return nil
}

// dispatch starts every juror at once, and returns the events that keep their replies.
func (h *runInProgress) dispatch(ctx context.Context) []event.Draft {
	h.progress("jury %s: asking %s", juryrules.Short(h.run.ID), text.Count(len(h.roster.Jurors), "juror"))
	drafts := make([]event.Draft, len(h.roster.Jurors))
	var jurors sync.WaitGroup
	for i, m := range h.roster.Jurors {
		jurors.Go(func() {
			a := h.ask(ctx, m, h.run.Question)
			ballots := juryrules.ParseReply(a.Text, h.run.Sentinel, h.run.Matters)
			if a.State != "" {
				ballots = lists.Map(ballots, func(b juryrules.Ballot) juryrules.Ballot { return juryrules.Ballot{Label: b.Label, State: a.State} })
			}
			drafts[i] = h.run.Draft(juryrules.Replied{Juror: m.Name, Text: a.Text, Ballots: ballots})
		})
	}
	jurors.Wait()
	return drafts
}
