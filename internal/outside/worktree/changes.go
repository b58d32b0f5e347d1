package worktree

import (
	"cmp"
	"errors"
	"path"
)

// A Change is a file that differs between two snapshots.
type Change struct {
	Path string
	// Tracked is true if git tracked the file in either.
	Tracked bool
	// Added is true if the earlier snapshot lacks it.
	Added bool
	// Content stands for what it holds in the later one. It is empty if it is gone.
	Content string
}

// Since lists the files that were added, removed or written after an earlier
// snapshot of the same scopes. A file that was written counts even if its bytes
// are the same again, and is then in touched.
func (s Snapshot) Since(earlier Snapshot) (changed, touched []Change, err error) {
	if err := errors.Join(earlier.err, s.err); err != nil {
		return nil, nil, err
	}
	pairs(earlier.files, s.files, func(was, now file) {
		if was.same(now) && was.stat == now.stat {
			return
		}
		c := Change{Path: either(was, now), Tracked: was.tracked || now.tracked, Added: was.path == "", Content: now.content()}
		if was.same(now) {
			touched = append(touched, c)
		} else {
			changed = append(changed, c)
		}
	})
	return changed, touched, nil
}

// TrackedExtensions returns the extensions of the files that git tracks, such as ".go".
func (s Snapshot) TrackedExtensions() map[string]bool {
	extensions := map[string]bool{}
	for _, f := range s.files {
		if extension := path.Ext(f.path); f.tracked && extension != "" {
			extensions[extension] = true
		}
	}
	return extensions
}

// Unreadable lists the files and folders of a scope whose content is not known.
func (s Snapshot) Unreadable(paths []string) []Change {
	var list []Change
	for _, f := range within(s.files, paths) {
		if f.err != nil {
			list = append(list, Change{Path: f.path, Tracked: f.tracked})
		}
	}
	return list
}

// Outputs maps files that a command wrote to their Change's Content.
type Outputs map[string]string

// Without returns a snapshot in which outputs do not count. A file stops being
// an output when it is edited or git starts to track it, so no source file can
// hide among them for long.
func (s Snapshot) Without(outputs Outputs) Snapshot {
	s.outputs, s.memo = outputs, newMemo()
	return s
}

func (o Outputs) holds(f file) bool {
	if f.tracked {
		return false
	}
	content, ok := o[f.path]
	return ok && content == f.content()
}

// pairs visits each path of two ordered lists. Where one lacks it, its file is zero.
func pairs(a, b []file, visit func(a, b file)) {
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].path < b[0].path:
			visit(a[0], file{})
			a = a[1:]
		case len(a) == 0 || b[0].path < a[0].path:
			visit(file{}, b[0])
			b = b[1:]
		default:
			visit(a[0], b[0])
			a, b = a[1:], b[1:]
		}
	}
}

// differences is pairs for the paths whose content differs.
func differences(a, b []file, visit func(a, b file)) {
	pairs(a, b, func(a, b file) {
		if !a.same(b) {
			visit(a, b)
		}
	})
}

func either(a, b file) string { return cmp.Or(a.path, b.path) }
