package memory

import (
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/quarantine"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/rules/erasure"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/conversationlog"
	"github.com/dipper/dipper/internal/store/gitstore"
	"github.com/dipper/dipper/internal/store/index"
)

// EraseRequest names text that must go for good.
type EraseRequest struct {
	// Refs name items that lose all their text, such as note:ID or library:NAME.
	Refs []string `json:"refs,omitempty"`
	// Words holds one word or phrase on each line. They go wherever they stand, in any case.
	Words *string `json:"-"`
	// Reason is stored, and seen by everyone who has the project.
	Reason string `json:"reason"`
	// Yes goes ahead. Without it, Ask decides.
	Yes    bool `json:"yes,omitempty"`
	DryRun bool `json:"dryRun,omitempty"`
	// Ask, if it is set, is shown what would change. Nothing does unless it returns nil.
	Ask func(Erased) error `json:"-"`
	Transfer
	Authored
}

// Erase removes text from the project for good: from every event and all
// history here, from the remote, and from each other machine when it next syncs.
func Erase(ctx context.Context, m *Memory, req EraseRequest) (Erased, error) {
	words, err := req.words()
	if err != nil {
		return Erased{}, err
	}
	req.Reason = words.Replace(strings.TrimSpace(req.Reason))
	if req.DryRun {
		return project.Use(ctx, m, &req, func(p *project.Project) (Erased, error) {
			e, err := newEraser(ctx, p, req, words)
			if err != nil {
				return Erased{}, err
			}
			return e.preview(ctx)
		})
	}
	return project.Command(ctx, m, &req, func(p *project.Project) (Erased, error) {
		p.Fetch(ctx) // What other machines have sent may hold the text too.
		e, err := newEraser(ctx, p, req, words)
		if err == nil && !req.Yes {
			err = e.ask(ctx)
		}
		if err != nil {
			return Erased{}, err
		}
		return e.erase(ctx)
	})
}

// words checks the request, and returns the words that it gives.
func (r EraseRequest) words() (erasure.Words, error) {
	switch {
	case len(r.Refs) == 0 && r.Words == nil:
		return erasure.Words{}, fault.Usage(fault.CodeUsage, "nothing is named to erase").
			WithHint("give a ref such as note:ID, or the words with --text-from FILE")
	case strings.TrimSpace(r.Reason) == "" && !r.DryRun:
		return erasure.Words{}, fault.Usage(fault.CodeUsage, "the reason is missing").
			WithHint("say why with --reason, without repeating the text; everyone who has the project will see it")
	case r.Words == nil:
		return erasure.Words{}, nil
	case len(*r.Words) > input.MaxText:
		return erasure.Words{}, fault.Usage(fault.CodeTooLarge, "the text to erase is over the limit of %s", input.Size(input.MaxText)).
			WithHint("erase it in parts, or erase the items that hold it by their refs")
	}
	return erasure.ParseWords(*r.Words)
}

// An eraser carries out one request.
type eraser struct {
	p     *project.Project
	req   EraseRequest
	order erasure.Order
	// conversations holds the id of each that goes whole.
	conversations []string
	elsewhere     []WordsElsewhere
}

func newEraser(ctx context.Context, p *project.Project, req EraseRequest, words erasure.Words) (eraser, error) {
	e := eraser{p: p, req: req, order: erasure.Order{Words: words}}
	for _, ref := range req.Refs {
		if err := e.add(ctx, strings.TrimSpace(ref)); err != nil {
			return e, err
		}
	}
	e.elsewhere = holdersElsewhere(ctx, p, words)
	return e, nil
}

// add takes the item or the conversation that ref names into the order.
func (e *eraser) add(ctx context.Context, ref string) error {
	if strings.HasPrefix(ref, conversation.RefKind+":") {
		head, err := conversationlog.Lookup(ctx, e.p.Home, ref)
		e.conversations = event.Distinct(append(e.conversations, head.ID))
		return err
	}
	item, err := project.View(ctx, e.p, func(v *index.View) (event.Subject, error) { return findItem(v, ref) })
	e.order.Items = append(e.order.Items, item)
	return err
}

// preview says what erase would do, and writes nothing.
func (e eraser) preview(ctx context.Context) (Erased, error) {
	head, err := e.p.Store.Head()
	if err != nil {
		return Erased{}, err
	}
	before, err := e.p.Store.Files(ctx, head)
	if err != nil {
		return Erased{}, err
	}
	after, loss := erasure.Erase(before, e.order)
	result := e.account(after, loss)
	result.DryRun = true
	result.Unchanged = true
	err = e.eraseLocal(ctx, loss, &result)
	return result, err
}

func (e eraser) ask(ctx context.Context) error {
	would, err := e.preview(ctx)
	switch {
	case err != nil || !would.Found():
		return err
	case e.req.Ask != nil:
		return e.req.Ask(would)
	}
	return fault.Usage(fault.CodeUnconfirmed, "erasing cannot be undone, so it needs a yes; nothing has changed").
		Because(would.summary()...).WithHint("run it again with --yes")
}

func (e eraser) erase(ctx context.Context) (result Erased, err error) {
	p := e.p
	// A long catch-up should not keep other writers waiting.
	if err := p.CatchUp(ctx); err != nil {
		return result, err
	}
	err = p.Renewing(ctx, func() error {
		return p.Store.Write(ctx, func(w *gitstore.Writer) (err error) {
			result, err = e.renew(ctx, w)
			return err
		})
	})
	if err == nil {
		e.send(ctx, &result)
	}
	return result, err
}

// renew writes the new generation. This machine's state goes first, because
// nothing remembers the words once the store has lost them.
func (e eraser) renew(ctx context.Context, w *gitstore.Writer) (Erased, error) {
	p := e.p
	before, err := p.Store.Files(ctx, w.Head())
	if err != nil {
		return Erased{}, err
	}
	after, loss := erasure.Erase(before, e.order)
	result := e.account(after, loss)
	if err := e.eraseLocal(ctx, loss, &result); err != nil {
		return result, err
	}
	if err := p.Scrub(loss); err != nil || len(loss.Edits) == 0 {
		return result, err
	}

	id := project.NewID()
	lines, err := e.record(ctx, id, loss)
	if err != nil {
		return result, err
	}
	renewal := gitstore.Renewal{Before: before, After: after, Lines: lines, Keeper: gitstore.Keeper{Cursors: p.Home.Cursors}}
	if err := w.Renew(ctx, renewal, p.EventTime()); err != nil {
		return result, err
	}
	p.MarkWritten()
	result.Erasure = &id
	return result, nil
}

// record returns the event that tells of the erasure. The words may be the eraser's own name.
func (e eraser) record(ctx context.Context, id string, loss erasure.Loss) ([]event.Encoded, error) {
	changed := lists.Map(loss.Edits, func(edit erasure.Edit) string { return edit.Event.ID })
	draft := event.Draft{
		Subject: event.About(erasure.SubjectKind, id), Actor: e.order.Words.Replace(e.p.Actor),
		Payload: erasure.Erased{Reason: e.req.Reason, Events: lists.NonNil(event.Without(event.Distinct(changed), []string{""}))},
	}
	behalf := e.p.Behalf(ctx, e.p.Actor)
	behalf.For = e.order.Words.Replace(behalf.For)
	return project.View(ctx, e.p, func(v *index.View) ([]event.Encoded, error) {
		return e.p.EncodeDrafts(v, []event.Draft{draft}, behalf)
	})
}

// eraseLocal takes the text out of the quarantine and the conversations, or in a dry run counts where it is.
func (e eraser) eraseLocal(ctx context.Context, loss erasure.Loss, result *Erased) (err error) {
	changed := e.conversations
	if !result.DryRun {
		for _, id := range e.conversations {
			if _, err := conversationlog.Forget(ctx, e.p.Home, id); err != nil {
				return err
			}
		}
	}
	if replace := loss.Replacer(); replace != nil {
		scrubbed, err := conversationlog.Scrub(ctx, e.p.Home, replace, result.DryRun)
		if err != nil {
			return err
		}
		changed = event.Distinct(slices.Concat(changed, scrubbed))
	}
	result.Conversations = len(changed)
	result.Quarantined, err = quarantine.Erase(e.p, e.order, result.DryRun)
	return err
}

// send replaces the remote's history now, however long that takes.
func (e eraser) send(ctx context.Context, result *Erased) {
	r, err := e.p.Remote()
	if err != nil || e.p.Sync.Offline || !e.p.Ahead(e.p.SyncRecord(r)) {
		result.Remote = remoteState(e.p)
		return
	}
	outcome, err := e.p.Exchange(ctx, r, project.ExchangeOptions{Send: true, Progress: e.req.Progress})
	e.p.WarnOf(outcome)
	result.Remote = remoteState(e.p)
	if err != nil {
		failure := fault.From(err)
		e.p.Warnf("the remote still holds the text: %s (%s)", failure.Message, failure.Hint)
	}
}
