//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// inOwnRoot returns a project of so many cards, shared with a remote on the same
// disk. It has a root to itself, since a root has one remote.
func inOwnRoot(l *lab, name string, cards int, connectFlags ...string) (*project, func(args ...string) call) {
	p := newProject(l, name, tasks(cards), 0)
	root := filepath.Join(l.dir, name+"-root")
	home := filepath.Dir(p.store)
	moved := filepath.Join(root, "projects", filepath.Base(home))
	l.check(os.MkdirAll(filepath.Dir(moved), 0o700))
	l.check(os.Rename(home, moved))
	p.store = filepath.Join(moved, filepath.Base(p.store))
	dipper := func(args ...string) call {
		c := p.dipper(args...)
		c.env = []string{"DIPPER_ROOT=" + root, "DIPPER_OFFLINE=1"}
		return c
	}
	l.run(dipper("cache", "prune"))
	l.run(dipper(append([]string{"connect", filepath.Join(l.dir, name+"-memory.git"), "--create"}, connectFlags...)...))
	l.run(dipper("share"))
	return p, dipper
}

// measurePrivacy times an encrypted sync beside a plain one, and erasing beside a rebuild of the index.
func measurePrivacy(l *lab, cards int, w io.Writer) {
	p, plain := inOwnRoot(l, "plain", cards)
	_, encrypted := inOwnRoot(l, "encrypted", cards, "--encrypt")
	syncOne := func(dipper func(...string) call) *trial {
		return &trial{call: func(int) call {
			l.run(dipper("note", "add", fmt.Sprint("A new note ", time.Now().UnixNano())))
			return dipper("sync")
		}}
	}
	plainSync, encryptedSync := syncOne(plain), syncOne(encrypted)
	l.race("syncing one event", l.rounds, plainSync, encryptedSync)

	rebuild := &trial{call: func(int) call {
		l.check(os.RemoveAll(filepath.Join(p.store, "..", "cache")))
		return plain("card", "list", "--limit", "1")
	}}
	// An erasure leaves one commit, so each round has a fresh copy of the whole history.
	// The rest of the project goes back too, or its index would erase the copy at once.
	home := filepath.Dir(p.store)
	kept := filepath.Join(l.dir, "before-erasing")
	l.check(os.CopyFS(kept, os.DirFS(home)))
	erase := &trial{call: func(int) call {
		l.check(os.RemoveAll(home))
		l.check(os.CopyFS(home, os.DirFS(kept)))
		if found, _ := l.run(plain("search", rareWord)); !strings.Contains(found, rareWord) {
			l.check(errors.New("the word to erase is not in the store"))
		}
		// Erasing discards the index, so the list that has to build it again is timed too.
		both := plain()
		both.args = []string{"sh", "-c", `"$0" erase --text-from - --reason "To time it" --yes && "$0" card list --limit 1`, l.dipper}
		return both.reading([]byte(rareWord))
	}}
	l.race("erasing", 3, rebuild, erase)
	if l.err != nil {
		return
	}

	fmt.Fprintf(w, "\n| At %d events | ms | against | ms | ratio | target |\n|---|--:|---|--:|--:|--:|\n", p.events)
	row := func(name string, t *trial, against string, base *trial, target float64) {
		fmt.Fprintf(w, "| %s | %s | %s | %s | %s | %g |\n",
			name, ms(t.median()), against, ms(base.median()), within(t.median(), base.median(), target), target)
	}
	row("`sync` of one event, encrypted", encryptedSync, "plain", plainSync, 1.5)
	row("`erase` of a word, offline, and a first list", erase, "a rebuild of the index", rebuild, 2)
}
