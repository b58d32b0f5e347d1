//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
)

// A project is a checkout and its store, filled with tasks.
type project struct {
	lab             *lab
	checkout, store string
	tasks           []task
	events          int
	// text counts the bytes that people wrote in those events.
	text int
}

func (p *project) dipper(args ...string) call {
	return call{dir: p.checkout, args: append([]string{p.lab.dipper}, args...)}
}

func (p *project) git(args ...string) call {
	return call{dir: p.checkout, args: append([]string{"git"}, args...)}
}

// newProject makes a store with ten events for each task, and extra more on
// the last, each in a commit of its own. Git's fast-import writes them in the
// documented format, since 100,000 commands would take half an hour.
func newProject(l *lab, name string, list []task, extra int) *project {
	log.Printf("building the store %q", name)
	p := &project{lab: l, checkout: filepath.Join(l.dir, name), tasks: list}
	p.commitFiles(20)
	out, _ := l.run(p.dipper("init", "--json"))
	var created struct{ Store string }
	l.check(json.Unmarshal([]byte(out), &created))
	p.store = created.Store

	h := history{project: p, last: map[event.Subject]string{}}
	for i, t := range list {
		h.task(t, i)
	}
	for i := range extra {
		h.remark(list[len(list)-1], i)
	}
	l.run(call{dir: p.store, args: []string{"git", "fast-import", "--quiet"}, stdin: &h.stream})
	return p
}

// commitFiles commits n small files, a hundred to a folder.
func (p *project) commitFiles(n int) {
	for i := range n {
		p.lab.write(filepath.Join(p.checkout, fmt.Sprintf("pkg%d/file%d.go", i/100, i)), fmt.Sprintf("package pkg // %d\n", i))
	}
	p.lab.run(p.git("init", "--quiet"))
	p.lab.run(p.git("add", "--all"))
	p.lab.run(p.git("commit", "--quiet", "--message", "Add files"))
	// Until a second has passed and git has noted it, git reads every file again.
	time.Sleep(1100 * time.Millisecond)
	p.lab.run(p.git("status"))
}

// A history is the input of fast-import.
type history struct {
	*project
	stream bytes.Buffer
	last   map[event.Subject]string
}

func randomID(seed ...string) string { return digest.Of(seed) + digest.Of(append(seed, "more")) }

func (h *history) add(d event.Draft, work string, text ...string) {
	h.events++
	h.text += len(strings.Join(text, ""))
	clock := int64(h.events + 1)
	e := event.Event{
		ID: randomID("event", fmt.Sprint(clock)), Type: d.Payload.EventType(), Subject: d.Subject, Card: d.Card,
		Actor: "codex", Work: work, Time: time.UnixMilli(1.7e12 + clock*61_001).UTC(), Clock: clock,
	}
	if before := h.last[d.Subject]; before != "" {
		e.After = []string{before}
	}
	h.last[d.Subject] = e.ID
	line, err := e.Line(d.Payload)
	h.lab.check(err)

	fmt.Fprintf(&h.stream, "commit refs/heads/main\ncommitter Dipper <dipper@localhost> %d +0000\ndata %d\n%s\n", e.Time.Unix(), len(e.Type), e.Type)
	if h.events == 1 {
		h.stream.WriteString("from refs/heads/main^0\n")
	}
	fmt.Fprintf(&h.stream, "M 100644 inline events-%04d/%02d/%08d-%s.jsonl\ndata %d\n%s\n\n", clock/10000, clock/100%100, clock, e.ID[:16], len(line)+1, line)
}

func (h *history) task(t task, i int) {
	c := card.Card{ID: t.id}
	work := randomID("work", t.id)
	content := card.Content{Title: t.title, Purpose: t.purpose, Acceptance: t.acceptance, Priority: t.priority}
	if t.after >= 0 {
		content.DependsOn = []string{h.tasks[t.after].id}
	}
	h.add(c.Draft(card.Created{Content: content}), "", append([]string{t.title, t.purpose}, t.acceptance...)...)
	h.add(c.Draft(card.Updated{Labels: &event.ListChange{Add: []string{fmt.Sprint("area-", i%20)}}}), "")
	h.add(c.Draft(card.WorkStarted{Place: "elsewhere"}), work)
	for j, kind := range []note.Kind{note.Observation, note.Decision, note.DeadEnd} {
		h.add(note.Note{ID: randomID(t.id, string(kind)), Kind: kind, Text: t.comments[j], Card: t.id}.Add(), work, t.comments[j])
	}
	said := session.Checkpoint{Summary: t.comments[3], Next: "Go on", Digest: digest.Of(t.id)}
	h.add(event.Draft{Subject: event.About(session.ProgressKind, randomID(t.id, "checkpoint")), Card: t.id, Payload: said}, work, said.Summary)
	said.Summary = "Left off here"
	h.add(event.Draft{
		Subject: event.About(session.ProgressKind, randomID(t.id, "handoff")), Card: t.id,
		Payload: session.Handoff{Checkpoint: said, Status: session.Partial, Code: session.Code{Branch: "main"}},
	}, work, said.Summary)
	status := card.Planned
	if t.done {
		status = card.Done
	}
	h.add(c.Draft(card.StatusChanged{Status: status}), work)
	h.add(c.Draft(card.WorkEnded{}), work)
}

// remark adds one of a long run of edits, notes and checkpoints.
func (h *history) remark(t task, i int) {
	said := fmt.Sprint(t.comments[i%4], " ", i)
	id := randomID(t.id, fmt.Sprint(i))
	h.add([]event.Draft{
		card.Card{ID: t.id}.Draft(card.Updated{WhyNow: &said}),
		note.Note{ID: id, Kind: note.Observation, Text: said, Card: t.id}.Add(),
		note.Note{ID: id, Kind: note.Decision, Text: said, Card: t.id}.Add(),
		{Subject: event.About(session.ProgressKind, id), Card: t.id, Payload: session.Checkpoint{Summary: said, Next: "Go on"}},
	}[i%4], "", said)
}

// loosen unpacks the store, so that it is as its writes would have left it.
func (p *project) loosen() {
	packs, err := filepath.Glob(filepath.Join(p.store, "objects", "pack", "*.pack"))
	p.lab.check(err)
	for _, pack := range packs {
		data, err := os.ReadFile(pack)
		p.lab.check(err)
		p.lab.check(os.Remove(pack))
		p.lab.check(os.Remove(strings.TrimSuffix(pack, "pack") + "idx"))
		p.lab.run(call{dir: p.store, args: []string{"git", "-c", "core.fsync=none", "unpack-objects", "-q"}}.reading(data))
	}
}

// overhead returns the store's bytes for each event, beyond the event's text.
func (p *project) overhead() int {
	size := 0
	p.lab.check(filepath.WalkDir(p.store, func(_ string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		info, err := d.Info()
		if err == nil {
			size += int(info.Size())
		}
		return err
	}))
	return (size - p.text) / p.events
}

// rebuild returns how long a first read takes with no index.
func (p *project) rebuild() time.Duration {
	p.lab.check(os.RemoveAll(filepath.Join(p.store, "..", "cache")))
	_, took := p.lab.run(p.dipper("card", "list", "--limit", "1"))
	return took
}
