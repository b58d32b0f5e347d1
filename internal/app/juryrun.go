package app

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/local"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/panel"
	"github.com/dipper/dipper/internal/stars/jury"
	"github.com/dipper/dipper/internal/text"
)

// juryTimeout is how long each reader and juror may take, unless the request says.
const juryTimeout = 10 * time.Minute

// RunJuryRequest puts a question to the panel of this machine.
type RunJuryRequest struct {
	Question     string `json:"question" need:""`
	AuthorFamily string `json:"authorFamily" need:"" limit:"title"`
	// Roster is the path of another than the root's.
	Roster string `json:"-"`
	// Check is a read that was obtained beforehand.
	Check     *jury.Check   `json:"-"`
	Delegated bool          `json:"delegated,omitempty"`
	Card      string        `json:"card,omitempty"`
	Sentinel  string        `json:"sentinel,omitempty" limit:"title"`
	Timeout   time.Duration `json:"-"`
	// UndoOrder lists options from the easiest to reverse: "B,A", or "Q1=B,A" for one label.
	UndoOrder []string `json:"undoOrder,omitempty" limit:"title"`
	Why       string   `json:"why,omitempty"`
	// Progress is told of each step, one call at a time. It may be nil.
	Progress func(step string) `json:"-"`
	Authored
}

// Problems lists what is wrong with r.
func (r RunJuryRequest) Problems() (problems []string) {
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

// A JuryOutcome is a run that has just been held.
type JuryOutcome struct {
	JuryRun
	Warnings []string `json:"warnings"`
	// Masked counts the credentials that were masked in what was captured.
	Masked int `json:"masked"`
	Receipt
}

// ExitCode is 1 if the panel came to nothing on some decision.
func (r JuryOutcome) ExitCode() int {
	return exitCode(!slices.ContainsFunc(r.Decisions, func(d JuryDecision) bool { return d.failed }))
}

// A hearing is a run while it is being held.
type hearing struct {
	*project
	req    RunJuryRequest
	run    jury.Run
	roster panel.Roster

	mu     sync.Mutex
	masked int
	// failures are kept on this machine only.
	failures []JuryFailure
}

// A JuryFailure is the command of a juror or reader who gave no reply.
type JuryFailure struct {
	Name string `json:"name"`
	panel.Failure
}

func (p *project) juryFailures(run string) local.File[[]JuryFailure] {
	return local.At[[]JuryFailure](p.dir.local("jury", text.Slug(run)+".json"))
}

// RunJury checks a question for neutrality, puts it to every juror at once, and
// stores all of it. The question and the reads are stored before the dispatch,
// which spends the check and proves that the replies can be kept.
func (a *App) RunJury(ctx context.Context, req RunJuryRequest) (JuryOutcome, error) {
	return command(ctx, a, &req, func(p *project) (result JuryOutcome, err error) {
		h := &hearing{project: p, req: req}
		if err := h.prepare(ctx); err != nil {
			return result, err
		}
		result.Warnings = p.warnOfLeans(req.Question, h.run.Matters)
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
			if err := p.write(keep, func(*index.View) ([]event.Draft, error) { return replies, nil }); err != nil {
				return result, err
			}
		}
		if len(h.failures) > 0 {
			if err := p.juryFailures(h.run.ID).Write(h.failures); err != nil {
				p.warn("the commands that failed could not be kept: %v", err)
			}
		}
		if result.Masked = h.masked; h.masked > 0 {
			p.warn("masked %s in the replies", text.Count(h.masked, "credential"))
		}
		result.JuryRun, err = p.showJury(keep, h.run.ID)
		return result, err
	})
}

// prepare refuses all that can be refused before any model is asked.
func (h *hearing) prepare(ctx context.Context) error {
	if !h.Caller.Trusted {
		return fault.Usage("untrusted", "a jury runs this machine's commands, so only its command line can convene one").WithHint("run `dipper jury run`")
	}
	req := h.req
	author, err := familyOf(req.AuthorFamily)
	if err != nil {
		return err
	}
	c := jury.Convened{
		Question: req.Question, Sentinel: cmp.Or(strings.TrimSpace(req.Sentinel), jury.Sentinel),
		AuthorFamily: author, Delegated: req.Delegated, Why: req.Why,
	}
	var problems []string
	if c.Matters, problems = jury.Parse(c.Question, c.Sentinel); len(problems) > 0 {
		return fault.Usage("invalid-question", "the question cannot be put to a jury").Because(problems...).
			WithHint("mend it; `dipper jury new` prints a template")
	}
	if c.UndoOrder, problems = jury.UndoOrders(req.UndoOrder, c.Matters); len(problems) > 0 {
		return fault.Invalid(problems, "list letters from the easiest to reverse, as in --undo-order B,A or --undo-order Q1=B,A")
	}
	if h.roster, _, err = h.loadRoster(req.Roster); err != nil {
		return err
	}
	if missing := h.roster.Missing(author, req.Check == nil); len(missing) > 0 {
		return fault.Usage("incomplete-roster", "nobody was dispatched: the roster %s lacks", h.rosterPath(req.Roster)).Because(missing...).
			WithHint("run `dipper jury roster` for a proposal")
	}
	h.run = jury.Run{ID: newID(), Convened: c}
	if h.run.Card, err = view(ctx, h.project, func(v *index.View) (string, error) { return findCardID(v, req.Card) }); err != nil {
		return err
	}
	// An empty write fails if the root is read-only.
	return h.write(ctx, func(*index.View) ([]event.Draft, error) { return nil, nil })
}

// convene stores the question and its reads. It seats the panel only if the last
// read passed. That read was of h.run.Question, the very bytes that will be sent:
// the question's file is not read again.
func (h *hearing) convene(ctx context.Context) error {
	last := h.run.Reads[len(h.run.Reads)-1]
	if len(last.Objections()) == 0 {
		h.run.Panel = each(h.roster.Jurors, panel.Member.Seat)
	}
	return h.write(ctx, func(v *index.View) ([]event.Draft, error) {
		if spent, ok := index.Juries().Newest(v, index.SpentKey(last.Check)); ok {
			return nil, fault.No("check-spent", "nobody was dispatched: the check has served jury %s, and serves one dispatch only", jury.Short(spent.ID)).
				WithHint("leave --check out for a fresh read, or see that run with `dipper jury show %s`", jury.Short(spent.ID))
		}
		drafts := []event.Draft{h.run.Draft(h.run.Convened)}
		for _, read := range h.run.Reads {
			drafts = append(drafts, h.run.Draft(read))
		}
		return drafts, nil
	})
}
