package project

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/store/gitstore"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
)

// rejoinStrays merges the writes that the store's head lost when another copy
// of the root was laid over this one.
func (p *Project) rejoinStrays(ctx context.Context) {
	strays := append(p.Store.Strays(ctx), p.onlyIndexed(ctx)...)
	if len(strays) == 0 {
		return
	}
	const cause = "the store's head has gone back, as it does when a copy is laid over the root"
	if err := p.Rejoin(ctx, strays); err != nil {
		p.Warnf("%s, and the writes that it lost cannot be merged yet: %v", cause, Explain(p.Memory, err))
		return
	}
	p.Warnf("%s; the writes that it lost are merged again. Share a project with `dipper sync`, not by copying", cause)
}

// onlyIndexed returns a commit of the writes that the index has and the store
// lacks, if the store was replaced by an older copy.
func (p *Project) onlyIndexed(ctx context.Context) []string {
	if !p.Index.Ahead(ctx) {
		return nil
	}
	// A store that cannot be read is reported by the command that needs it.
	commit, _ := p.Store.Lacking(ctx, gitstore.Sources{ProjectID: p.ID, Files: p.Index.Files(ctx)}, p.Now())
	return strings.Fields(commit)
}

// Rejoin merges commits that lie in the store and that its head does not follow.
func (p *Project) Rejoin(ctx context.Context, commits []string) error {
	// One of them may be from before an erasure, or after one that the head lacks.
	return p.Renewing(ctx, func() error { return p.mergeEach(ctx, commits) })
}

func (p *Project) mergeEach(ctx context.Context, commits []string) error {
	for _, commit := range commits {
		arrival := gitstore.Arrival{Commit: commit, ProjectID: p.ID, Keeper: p.Keeper()}
		if _, err := p.Store.Merge(ctx, arrival, p.Now()); err != nil {
			return err
		}
		p.Store.ForgetHead(commit)
	}
	return nil
}

func indexAlone(home local.Home) *index.Index { return index.New(home.Cache("index"), nil) }

// storeMissing is the error for a link to a project that has no store under the root.
func storeMissing(m *Memory, id string) error {
	if indexAlone(HomeOf(m, id)).Exists() {
		return fault.Environment(fault.CodeStoreMissing, "the store of project %s is gone from %s", id, HomeOf(m, id)).
			WithHint("put it back, or run `dipper doctor --fix`, which restores its events from the index")
	}
	return fault.Environment(fault.CodeStoreMissing, "this checkout is linked to project %s, which is not under %s", id, m.Root).
		WithHint("point --root or DIPPER_ROOT at the folder that holds it, fetch it with `dipper attach %s`, "+
			"or start again with `dipper unlink` and `dipper init`", id)
}

// RestoreStore makes a project's store again from its index, if the store is
// gone and the index is not, and reports whether it did. Call it before putting
// any other store there: that would discard the last copy of unsent events.
func RestoreStore(ctx context.Context, m *Memory, id string) (bool, error) {
	home := HomeOf(m, id)
	if _, err := gitstore.Open(home.Store()); !errors.Is(err, gitstore.ErrNoStore) {
		return false, nil
	}
	files := indexAlone(home).Files(ctx)
	if err := ctx.Err(); err != nil || len(files) == 0 {
		return false, err
	}
	restore := func(into local.Home) error {
		return gitstore.Restore(ctx, into.Store(), gitstore.Sources{ProjectID: id, Files: files}, m.Now())
	}
	_, err := os.Stat(home.Store())
	if err == nil {
		err = restore(home) // Its folder is still there, perhaps with a part of it.
	} else {
		err = CreateHome(m, id, restore)
	}
	if err != nil {
		return false, Explain(m, err)
	}
	Warnf(m, "the store was gone; %s of events came back from the index", text.Count(len(files), "file"))
	return true, nil
}
