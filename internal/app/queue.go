package app

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/text"
)

// A Queue is the unfinished cards in the owner's order.
type Queue struct {
	Cards     []CardSummary    `json:"cards"`
	Conflicts []event.Conflict `json:"conflicts"`
	Paged
}

// A QueueResult is the queue as a write has left it.
type QueueResult struct {
	Queue
	Receipt
}

func (p *project) queue(v *index.View, paging Paging) Queue {
	q, _ := index.Queues().Get(v, cards.QueueID)
	open := slices.DeleteFunc(q.Cards(), func(id string) bool { return !v.Graph().Node(id).Open() })
	return Queue{p.summariesOf(v, pageOf(open, paging)), listed(q.Conflicts()), paging.of(len(open))}
}

// ShowQueue returns the queue.
func (a *App) ShowQueue(ctx context.Context, req Paging) (Queue, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (Queue, error) { return p.queue(v, req), nil })
}

// QueueHistory lists the changes to the queue.
func (a *App) QueueHistory(ctx context.Context, req Paging) (History, error) {
	return query(ctx, a, &req, func(p *project, v *index.View) (History, error) {
		return p.history(v, event.About(cards.QueueKind, cards.QueueID), req), nil
	})
}

// QueueRequest names cards, in order.
type QueueRequest struct {
	Cards []string `json:"cards" need:""`
	Authored
}

// SetQueue makes the given cards the whole queue.
func (a *App) SetQueue(ctx context.Context, req QueueRequest) (QueueResult, error) {
	return a.changeQueue(ctx, req, cards.Queue.Set)
}

// AddToQueue puts cards at the end of the queue.
func (a *App) AddToQueue(ctx context.Context, req QueueRequest) (QueueResult, error) {
	return a.changeQueue(ctx, req, cards.Queue.Add)
}

// RemoveFromQueue takes cards out of the queue.
func (a *App) RemoveFromQueue(ctx context.Context, req QueueRequest) (QueueResult, error) {
	return a.changeQueue(ctx, req, func(q cards.Queue, ids []string) []event.Draft { return q.Set(event.Without(q.Cards(), ids)) })
}

func (a *App) changeQueue(ctx context.Context, req QueueRequest, change func(cards.Queue, []string) []event.Draft) (QueueResult, error) {
	return command(ctx, a, &req, func(p *project) (QueueResult, error) {
		var ids []string
		err := p.write(ctx, func(v *index.View) ([]event.Draft, error) {
			ids = nil
			for _, name := range req.Cards {
				c, err := findCard(v, name)
				if err != nil {
					return nil, err
				}
				ids = append(ids, c.ID)
			}
			q, _ := index.Queues().Get(v, cards.QueueID)
			return change(q, ids), nil
		})
		if err != nil {
			return QueueResult{}, err
		}
		var hidden []string
		result, err := view(ctx, p, func(v *index.View) (QueueResult, error) {
			q, _ := index.Queues().Get(v, cards.QueueID)
			removed := event.Without(ids, q.Cards())
			hidden = slices.DeleteFunc(event.Without(ids, removed), func(id string) bool { return v.Graph().Node(id).Open() })
			return QueueResult{Queue: p.queue(v, Paging{})}, nil
		})
		if len(hidden) > 0 {
			p.warn("done or retired, and so not shown in the queue until reopened: %s", text.Clip(cards.Callsigns(hidden), 200))
		}
		return result, err
	})
}
