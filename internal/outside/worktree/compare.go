package worktree

import (
	"context"
	"fmt"
	"slices"

	"github.com/dipper/dipper/internal/rules/fingerprint"
)

// Check compares each of prints with the worktree as it is now. They share one
// listing of it, and if none can be compared nothing is read.
func (w Worktree) Check(ctx context.Context, outputs Outputs, prints ...fingerprint.Fingerprint) []fingerprint.Result {
	var scopes [][]string
	for _, f := range prints {
		if f.Flaw() == "" {
			scopes = append(scopes, f.Paths)
		}
	}
	s := w.Read(ctx, scopes...).Without(outputs)
	results := make([]fingerprint.Result, len(prints))
	for i, f := range prints {
		results[i] = s.Compare(f)
	}
	return results
}

// A memo is what a snapshot's comparisons have found, so that thousands of
// results about one large scope do not each go through its files.
type memo struct {
	// scopes is by paths, and results by paths and digest.
	scopes  map[string]standing
	results map[[2]string]fingerprint.Result
	// gaps is by paths.
	gaps map[string]string
}

// A standing is the digest that a scope has now, unless there is a reason why not.
type standing struct {
	digest, reason string
	files          int
}

func newMemo() *memo {
	return &memo{map[string]standing{}, map[[2]string]fingerprint.Result{}, map[string]string{}}
}

// Compare says whether f still names the content of its scope.
func (s Snapshot) Compare(f fingerprint.Fingerprint) fingerprint.Result {
	if flaw := f.Flaw(); flaw != "" {
		return fingerprint.Result{Reason: flaw}
	}
	if s.memo == nil {
		return fingerprint.Result{Reason: "its paths were not read"}
	}
	known, key := s.memo, fmt.Sprintf("%q", f.Paths)
	now, ok := known.scopes[key]
	if !ok {
		files, reason := s.content(f.Paths)
		now = standing{digestOf(encodeList(files)), reason, len(files)}
		known.scopes[key] = now
	}
	switch {
	case now.reason != "":
		return fingerprint.Result{Reason: now.reason}
	case f.LineEndings != s.settings.LineEndings:
		return fingerprint.Result{Reason: fmt.Sprintf("it was recorded with line endings %q, and this checkout has %q", f.LineEndings, s.settings.LineEndings)}
	case f.Sparse != s.settings.Sparse:
		return fingerprint.Result{Reason: "it was recorded under other sparse-checkout settings"}
	}
	r, ok := known.results[[2]string{key, f.Digest}]
	switch {
	case ok:
	case f.Digest != now.digest:
		r = s.difference(f)
	default:
		// A machine that has once seen a scope fresh can later name what changed.
		r.State = fingerprint.Fresh
		if now.files > mostInline && len(f.Paths) > 0 {
			files, _ := s.content(f.Paths)
			s.tree.keepList(f.Digest, encodeList(files))
		}
	}
	known.results[[2]string{key, f.Digest}] = r
	return r
}

// difference names the files by which a scope differs from f, where they are known.
func (s Snapshot) difference(f fingerprint.Fingerprint) fingerprint.Result {
	then, known := s.tree.listOf(f)
	if !known {
		return fingerprint.Result{State: fingerprint.Stale}
	}
	var changed []string
	// What counts as output may have changed since, so look at outputs too.
	differences(then, within(s.files, f.Paths), func(was, now file) {
		if !s.outputs.holds(now) {
			changed = append(changed, either(was, now))
		}
	})
	if len(changed) == 0 {
		return fingerprint.Result{State: fingerprint.Fresh}
	}
	shown := min(len(changed), fingerprint.MostChanged)
	return fingerprint.Result{State: fingerprint.Stale, Changed: slices.Clone(changed[:shown]), More: len(changed) - shown}
}
