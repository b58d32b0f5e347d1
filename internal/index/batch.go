package index

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/dipper/dipper/internal/memory"
	"github.com/dipper/dipper/internal/memory/event"
)

// A batch is the parsed content of some files.
type batch struct {
	events   []Stored
	problems []Problem
	size     int
}

const (
	// batchSize is how many bytes of events are folded at a time.
	batchSize = 2 << 20
	// mostProblems is how many damaged lines of one file are reported.
	mostProblems = 20
)

func (b *batch) add(f memory.File) {
	if f.Problem != nil {
		b.problems = append(b.problems, Problem{Path: f.Path, Message: f.Problem.Error()})
		return
	}
	problems := 0
	for line, raw := range f.Lines() {
		e, err := event.Parse(raw)
		if err == nil {
			b.events = append(b.events, Stored{Event: e, Path: f.Path, Line: line, Raw: raw})
		} else if problems++; problems <= mostProblems {
			b.problems = append(b.problems, Problem{Path: f.Path, Line: line, Message: err.Error()})
		}
	}
	b.size += len(f.Content)
}

// readAhead hands files to take in batches. Each is read and parsed while the
// one before it is being taken, so take must not use the store.
func readAhead(ctx context.Context, store *memory.Store, files []memory.File, take func(batch) error) error {
	var taking errgroup.Group
	var b batch
	err := store.Read(ctx, files, func(f memory.File) error {
		if b.add(f); b.size < batchSize {
			return nil
		}
		if err := taking.Wait(); err != nil {
			return err
		}
		full := b
		b = batch{}
		taking.Go(func() error { return take(full) })
		return nil
	})
	if takeErr := taking.Wait(); takeErr != nil {
		return takeErr
	}
	if err != nil {
		return err
	}
	return take(b)
}
