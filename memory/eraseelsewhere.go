package memory

import (
	"context"

	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/personal"
	"github.com/dipper/dipper/internal/rules/erasure"
)

// WordsElsewhere is another project, or the personal memory, that holds the words.
type WordsElsewhere struct {
	// ProjectID is "personal" for the personal memory.
	ProjectID string `json:"projectId"`
	Events    int    `json:"events"`
	// Command erases there, given the same words and a reason.
	Command string `json:"command"`
}

// holdersElsewhere looks for the words in the other stores under p's root. It
// erases nothing there, since each may be shared with other people.
func holdersElsewhere(ctx context.Context, p *project.Project, words erasure.Words) []WordsElsewhere {
	if len(words.Phrases()) == 0 {
		return nil
	}
	ids, err := project.IDs(p.Memory)
	if err != nil {
		p.Warnf("other projects may hold the words too: %v", err)
	}
	if personal.Exists(p.Memory) {
		ids = append(ids, project.PersonalID)
	}
	var holders []WordsElsewhere
	for _, id := range ids {
		if id == p.ID {
			continue
		}
		events, err := countHolding(ctx, p.Memory, id, words)
		if err != nil {
			p.Warnf("project %s may hold the words too: %v", id, err)
		}
		if events > 0 {
			holders = append(holders, WordsElsewhere{ProjectID: id, Events: events, Command: eraseCommand(id)})
		}
	}
	return holders
}

func eraseCommand(id string) string {
	if id == project.PersonalID {
		return "dipper erase --personal"
	}
	return project.Named{ProjectID: id}.FromAnywhere("dipper erase")
}

func countHolding(ctx context.Context, m *Memory, id string, words erasure.Words) (int, error) {
	p, err := project.OpenAt(m, project.HomeOf(m, id), id, checkout.Checkout{})
	if err != nil {
		return 0, err
	}
	defer p.Close()
	head, err := p.Store.Head()
	if err != nil {
		return 0, err
	}
	files, err := p.Store.Files(ctx, head)
	return files.CountHolding(words), err
}
