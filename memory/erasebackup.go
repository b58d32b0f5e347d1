package memory

import (
	"bytes"
	"context"

	"github.com/dipper/dipper/internal/outside/importers"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/erasure"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/gitstore"
)

// backupPath stands for a backup among the store's files.
const backupPath = "backup"

// followErasures makes a backup and the store agree on what is erased, as two
// replicas would. It returns the backup without what the store has erased. If
// the backup has been through an erasure that the store has not, it also returns
// the renewal by which the store follows.
func followErasures(ctx context.Context, p *project.Project, head string, b *importers.Backup) (*importers.Backup, *gitstore.Renewal, error) {
	header, err := p.Store.Header(ctx, head)
	if err != nil {
		return nil, nil, err
	}
	var content []byte
	for _, line := range b.Lines {
		content = append(append(content, line.JSON...), '\n')
	}
	theirs := erasure.Files{backupPath: content}
	generation := theirs.Generation()
	if len(header.Erasures)+len(generation) == 0 {
		return b, nil, nil
	}
	ours, err := p.Store.Files(ctx, head)
	if err != nil {
		return nil, nil, err
	}
	joined, loss := erasure.Join(ours, theirs)
	erased := *b
	erased.Lines = make([]event.Encoded, len(b.Lines))
	for i, raw := range bytes.Split(joined[backupPath], []byte("\n"))[:len(b.Lines)] {
		erased.Lines[i] = event.Encoded{Clock: b.Lines[i].Clock, JSON: raw}
	}
	if header.Erasures.Covers(generation) && len(loss.Edits) == 0 {
		return &erased, nil, nil
	}
	delete(joined, backupPath)
	return &erased, &gitstore.Renewal{Before: ours, After: joined, Loss: loss, Keeper: p.Keeper()}, nil
}
