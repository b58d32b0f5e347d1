//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

// An intake is the trials of importing one set of cards into an empty project.
type intake struct {
	name string
	// Each import is followed at once by a list of the cards that are ready,
	// which waits for whatever work the import has left.
	dipper, dipperList           *trial
	taskwarrior, taskwarriorList *trial
}

func measureIntake(l *lab, name string, list []task, withTaskwarrior bool) intake {
	in := intake{name: fmt.Sprint(len(list), " cards", name)}
	p := &project{lab: l}
	beads := beadsRecords(l, list)
	in.dipper = &trial{call: func(int) call {
		var err error
		p.checkout, err = os.MkdirTemp(l.dir, "import-")
		l.check(err)
		l.run(p.git("init", "--quiet"))
		l.run(p.dipper("init"))
		return p.dipper("import", "-").reading(beads)
	}}
	in.dipperList = &trial{call: func(int) call { return p.dipper("card", "list", "--ready") }}
	trials := []*trial{in.dipper, in.dipperList}
	if withTaskwarrior {
		records := taskwarriorRecords(l, list)
		var run func(args ...string) call
		in.taskwarrior = &trial{call: func(int) call {
			run = emptyTaskwarrior(l)
			return run("import").reading(records)
		}}
		in.taskwarriorList = &trial{call: func(int) call { return run(taskwarriorReady()...) }}
		trials = append(trials, in.taskwarrior, in.taskwarriorList)
	}
	l.race("the import of "+in.name, 3, trials...)
	return in
}

func withoutComments(list []task) []task {
	list = slices.Clone(list)
	for i := range list {
		list[i].comments = nil
	}
	return list
}

// beadsRecords returns the tasks as `bd export` writes them.
func beadsRecords(l *lab, list []task) []byte {
	type comment struct {
		ID      int    `json:"id"`
		Author  string `json:"author"`
		Text    string `json:"text"`
		Created string `json:"created_at"`
	}
	type dependency struct {
		Issue string `json:"issue_id"`
		On    string `json:"depends_on_id"`
		Type  string `json:"type"`
	}
	type record struct {
		ID           string       `json:"id"`
		Title        string       `json:"title"`
		Description  string       `json:"description"`
		Acceptance   string       `json:"acceptance_criteria"`
		Status       string       `json:"status"`
		Priority     int          `json:"priority"`
		Type         string       `json:"issue_type"`
		Created      string       `json:"created_at"`
		Updated      string       `json:"updated_at"`
		Closed       string       `json:"closed_at,omitempty"`
		Dependencies []dependency `json:"dependencies,omitempty"`
		Comments     []comment    `json:"comments,omitempty"`
	}
	const made, changed = "2025-01-01T00:00:00Z", "2025-01-02T00:00:00Z"
	var records bytes.Buffer
	for i, t := range list {
		r := record{
			ID: fmt.Sprint("bd-", i), Title: t.title, Description: t.purpose, Acceptance: fmt.Sprintf("- %s\n- %s", t.acceptance[0], t.acceptance[1]),
			Status: "open", Priority: t.priority, Type: "task", Created: made, Updated: changed,
		}
		if t.done {
			r.Status, r.Closed = "closed", changed
		}
		if t.after >= 0 {
			r.Dependencies = []dependency{{r.ID, fmt.Sprint("bd-", t.after), "blocks"}}
		}
		for j, text := range t.comments {
			r.Comments = append(r.Comments, comment{i*len(t.comments) + j + 1, "codex", text, made})
		}
		l.check(json.NewEncoder(&records).Encode(r))
	}
	return records.Bytes()
}
