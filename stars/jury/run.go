package jury

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/panel"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/juryview"
	"github.com/dipper/dipper/internal/rules/event"
	juryrules "github.com/dipper/dipper/internal/rules/jury"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// juryTimeout is how long each reader and juror may take, unless the request says.
const juryTimeout = 10 * time.Minute

// ConveneRequest puts a question to the panel of this machine.
type ConveneRequest struct {
	Question     string `json:"question" need:""`
	AuthorFamily string `json:"authorFamily" need:"" limit:"title"`
	// Roster is the path of another than the root's.
	Roster string `json:"-"`
	// Check is a read that was obtained beforehand.
	Check     *Check        `json:"-"`
	Delegated bool          `json:"delegated,omitempty"`
	Card      string        `json:"card,omitempty"`
	Sentinel  string        `json:"sentinel,omitempty" limit:"title"`
	Timeout   time.Duration `json:"-"`
	// UndoOrder lists options from the easiest to reverse: "B,A", or "Q1=B,A" for one label.
	UndoOrder []string `json:"undoOrder,omitempty" limit:"title"`
	Why       string   `json:"why,omitempty"`
	// Progress is told of each step, one call at a time. It may be nil.
	Progress func(step string) `json:"-"`
	memory.Authored
}

// Problems lists what is wrong with r.
func (r ConveneRequest) Problems() (problems []string) {
	if (len(r.UndoOrder) > 0) != (strings.TrimSpace(r.Why) != "") {
		problems = append(problems, "--undo-order and --why go together")
	}
	if len(r.UndoOrder) > 0 && !r.Delegated {
		problems = append(problems, "--undo-order needs --delegated: an advisory jury breaks no tie")
	}
	if strings.ContainsAny(strings.TrimSpace(r.Sentinel), "\r\n") {
		problems = append(problems, "the sentinel must be one line")
	}
	return problems
}

// An Outcome is a run that has just been held.
type Outcome struct {
	Run
	Warnings []string `json:"warnings"`
	// Masked counts the credentials that were masked in what was captured.
	Masked int `json:"masked"`
	memory.Receipt
}

// ExitCode is 1 if the panel came to nothing on some decision.
func (r Outcome) ExitCode() int {
	return project.ExitCode(!slices.ContainsFunc(r.Decisions, func(d Decision) bool { return d.Failed }))
}

// A runInProgress is a run while it is being held.
type runInProgress struct {
	*project.Project
	req    ConveneRequest
	run    juryrules.Run
	roster panel.Roster

	mu     sync.Mutex
	masked int
	// failures are kept on this machine only.
	failures []Failure
}

// Convene checks a question for neutrality, puts it to every juror at once, and
// stores all of it. The question and the reads are stored before the dispatch,
// which spends the check and proves that the replies can be kept.
func Convene(ctx context.Context, m *memory.Memory, req ConveneRequest) (Outcome, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (result Outcome, err error) {
		h := &runInProgress{Project: p, req: req}
		if err := h.prepare(ctx); err != nil {
			return result, err
		}
		result.Warnings = warnOfLeans(p.Memory, req.Question, h.run.Matters)
		if err := h.read(ctx); err != nil {
			return result, err
		}
		// What the models have said is kept even if the caller has given up.
		keep := context.WithoutCancel(ctx)
		if err := h.convene(keep); err != nil {
			return result, err
		}
		if len(h.run.Panel) > 0 {
			replies := h.dispatch(ctx)
			if err := p.Write(keep, func(*index.View) ([]event.Draft, error) { return replies, nil }); err != nil {
				return result, err
			}
		}
		if len(h.failures) > 0 {
			if err := juryview.FailuresFile(p, h.run.ID).Write(h.failures); err != nil {
				p.Warnf("the commands that failed could not be kept: %v", err)
			}
		}
		result.Masked = h.masked
		if h.masked > 0 {
			p.Warnf("masked %s in the replies", text.Count(h.masked, "credential"))
		}
		result.Run, err = showJury(keep, p, h.run.ID)
		return result, err
	})
}

// prepare refuses all that can be refused before any model is asked.
func (h *runInProgress) prepare(ctx context.Context) error {
	if !h.Caller.Trusted {
		return fault.Usage(fault.CodeUntrusted, "a jury runs this machine's commands, so only its command line can convene one").WithHint("run `dipper jury run`")
	}
	req := h.req
	author, err := familyOf(req.AuthorFamily)
	if err != nil {
		return err
	}
	c := juryrules.Convened{
		Question: req.Question, Sentinel: cmp.Or(strings.TrimSpace(req.Sentinel), juryrules.Sentinel),
		AuthorFamily: author, Delegated: req.Delegated, Why: req.Why,
	}
	var problems []string
	c.Matters, problems = juryrules.Parse(c.Question, c.Sentinel)
	if len(problems) > 0 {
		return fault.Usage(fault.CodeInvalidQuestion, "the question cannot be put to a jury").Because(problems...).
			WithHint("mend it; `dipper jury new` prints a template")
	}
	c.UndoOrder, problems = juryrules.UndoOrders(req.UndoOrder, c.Matters)
	if len(problems) > 0 {
		return fault.Invalid(problems, "list letters from the easiest to reverse, as in --undo-order B,A or --undo-order Q1=B,A")
	}
	h.roster, _, err = loadRoster(h.Memory, req.Roster)
	if err != nil {
		return err
	}
	if missing := h.roster.Missing(author, req.Check == nil); len(missing) > 0 {
		return fault.Usage(fault.CodeIncompleteRoster, "nobody was dispatched: the roster %s lacks", rosterPath(h.Project.Memory, req.Roster)).Because(missing...).
			WithHint("run `dipper jury roster` for a proposal")
	}
	h.run = juryrules.Run{ID: project.NewID(), Convened: c}
	h.run.Card, err = project.View(ctx, h.Project, func(v *index.View) (string, error) { return project.FindCardID(v, req.Card) })
	if err != nil {
		return err
	}
	// An empty write fails if the root is read-only.
	return h.Write(ctx, func(*index.View) ([]event.Draft, error) { return nil, nil })
}

// convene stores the question and its reads. It seats the panel only if the last
// read passed. That read was of h.run.Question, the very bytes that will be sent:
// the question's file is not read again.
func (h *runInProgress) convene(ctx context.Context) error {
	last := h.run.Reads[len(h.run.Reads)-1]
	if len(last.Objections()) == 0 {
		h.run.Panel = lists.Map(h.roster.Jurors, panel.Member.Seat)
	}
	return h.Write(ctx, func(v *index.View) ([]event.Draft, error) {
		if spent, ok := index.Juries().Newest(v, index.SpentKey(last.Check)); ok {
			return nil, fault.No(fault.CodeCheckSpent, "nobody was dispatched: the check has served jury %s, and serves one dispatch only", juryrules.Short(spent.ID)).
				WithHint("leave --check out for a fresh read, or see that run with `dipper jury show %s`", juryrules.Short(spent.ID))
		}
		drafts := []event.Draft{h.run.Draft(h.run.Convened)}
		for _, read := range h.run.Reads {
			drafts = append(drafts, h.run.Draft(read))
		}
		return drafts, nil
	})
}
