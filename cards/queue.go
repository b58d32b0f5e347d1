package cards

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// A Queue is the unfinished cards in the owner's order.
type Queue struct {
	Cards     []CardSummary     `json:"cards"`
	Conflicts []memory.Conflict `json:"conflicts"`
	memory.Paged
}

// A QueueResult is the queue as a write has left it.
type QueueResult struct {
	Queue
	memory.Receipt
}

func queueOf(p *project.Project, v *index.View, paging memory.Paging) Queue {
	q, _ := index.Queues().Get(v, card.QueueID)
	open := slices.DeleteFunc(q.Cards(), func(id string) bool { return !v.Graph().Node(id).Open() })
	return Queue{Cards: p.SummariesOf(v, project.Cut(open, paging)), Conflicts: lists.NonNil(q.Conflicts()), Paged: project.PagedAt(paging, len(open))}
}

// ShowQueue returns the queue.
func ShowQueue(ctx context.Context, m *memory.Memory, req memory.Paging) (Queue, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (Queue, error) { return queueOf(p, v, req), nil })
}

// QueueHistory lists the changes to the queue.
func QueueHistory(ctx context.Context, m *memory.Memory, req memory.Paging) (memory.History, error) {
	return project.Query(ctx, m, &req, func(p *project.Project, v *index.View) (memory.History, error) {
		return p.History(v, event.About(card.QueueKind, card.QueueID), req), nil
	})
}

// QueueRequest names cards, in order.
type QueueRequest struct {
	Cards []string `json:"cards" need:""`
	memory.Authored
}

// SetQueue makes the given cards the whole queue.
func SetQueue(ctx context.Context, m *memory.Memory, req QueueRequest) (QueueResult, error) {
	return changeQueue(ctx, m, req, card.Queue.Set)
}

// AddToQueue puts cards at the end of the queue.
func AddToQueue(ctx context.Context, m *memory.Memory, req QueueRequest) (QueueResult, error) {
	return changeQueue(ctx, m, req, card.Queue.Add)
}

// RemoveFromQueue takes cards out of the queue.
func RemoveFromQueue(ctx context.Context, m *memory.Memory, req QueueRequest) (QueueResult, error) {
	return changeQueue(ctx, m, req, func(q card.Queue, ids []string) []event.Draft { return q.Set(event.Without(q.Cards(), ids)) })
}

func changeQueue(ctx context.Context, m *memory.Memory, req QueueRequest, change func(card.Queue, []string) []event.Draft) (QueueResult, error) {
	return project.Command(ctx, m, &req, func(p *project.Project) (QueueResult, error) {
		var ids []string
		err := p.Write(ctx, func(v *index.View) ([]event.Draft, error) {
			ids = nil
			for _, name := range req.Cards {
				c, err := project.FindCard(v, name)
				if err != nil {
					return nil, err
				}
				ids = append(ids, c.ID)
			}
			q, _ := index.Queues().Get(v, card.QueueID)
			return change(q, ids), nil
		})
		if err != nil {
			return QueueResult{}, err
		}
		var hidden []string
		result, err := project.View(ctx, p, func(v *index.View) (QueueResult, error) {
			q, _ := index.Queues().Get(v, card.QueueID)
			removed := event.Without(ids, q.Cards())
			hidden = slices.DeleteFunc(event.Without(ids, removed), func(id string) bool { return v.Graph().Node(id).Open() })
			return QueueResult{Queue: queueOf(p, v, memory.Paging{})}, nil
		})
		if len(hidden) > 0 {
			p.Warnf("done or retired, and so not shown in the queue until reopened: %s", text.Clip(card.Callsigns(hidden), 200))
		}
		return result, err
	})
}
