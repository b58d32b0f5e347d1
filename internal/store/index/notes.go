package index

import (
	"path"
	"slices"

	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/note"
)

// Notes is the notes, tagged with their kind.
func Notes() Kind[note.Note] {
	return Kind[note.Note]{note.SubjectKind, (*note.Note).Apply, noteEntry, note.Describe}
}

func noteEntry(n note.Note) entry {
	e := entry{card: n.Card, tag: string(n.Kind), live: n.Live()}
	if !n.Live() {
		return e
	}
	e.keys = append(scopeKeys(n.Paths), RetryKey(n.Digest()))
	if n.Card == "" {
		for _, p := range n.Paths {
			e.keys = append(e.keys, pathKey(scope.Base(p)))
		}
	}
	parts := []string{n.Text}
	for _, a := range n.Answers {
		parts = append(parts, a.Text)
	}
	e.found = found{kind: "note", body: text.Join("\n", append(parts, n.Paths...)...)}
	if n.Open() {
		e.waiting = []Waiting{{Kind: WaitQuestion, Text: n.Text, Hint: "dipper note answer " + note.Short(n.ID) + " TEXT"}}
	}
	return e
}

// pathKey files a project-wide note under a file or folder that it is about.
func pathKey(base string) string {
	if base == "." {
		return "about:"
	}
	return "about:" + base + "/"
}

// NotesAbout returns, newest first, the project-wide notes whose paths overlap
// the given ones. It looks at no more than a page of candidates.
func (v *View) NotesAbout(paths []string, page Page) []note.Note {
	if len(paths) == 0 {
		return nil
	}
	var above, below []string
	for _, p := range paths {
		base := scope.Base(p)
		below = append(below, pathKey(base))
		for dir := path.Dir(base); dir != base; base, dir = dir, path.Dir(dir) {
			above = append(above, pathKey(dir))
		}
	}
	candidates := Notes().states(v, `SELECT state FROM subjects WHERE sid IN (
		SELECT sid FROM keys WHERE key IN (SELECT value FROM json_each(?1))
		UNION ALL SELECT sid FROM json_each(?2) j CROSS JOIN keys k WHERE k.key >= j.value AND k.key < j.value || ?3
	) ORDER BY clock DESC, id DESC`+page.sql(), string(encode(v, above)), string(encode(v, below)), lastRune)
	return slices.DeleteFunc(candidates, func(n note.Note) bool { return !scope.Overlap(n.Paths, paths) })
}
