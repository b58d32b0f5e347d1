//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/uuid"
)

// A peer is another tracker that holds the same cards.
type peer struct {
	name string
	// trials are by the name of Dipper's trial that does the same.
	trials map[string]*trial
}

func (l *lab) has(program string) bool {
	_, err := exec.LookPath(program)
	if err != nil {
		log.Printf("%s is not on PATH, so it is left out; docs/performance.md says how to install it", program)
	}
	return err == nil
}

func newPeer(l *lab, name string, cards int, run func(args ...string) call, commands map[string][]string) *peer {
	version, _ := l.run(run("--version"))
	p := &peer{name: fmt.Sprintf("%s %s, %d cards", name, strings.TrimSpace(version), cards), trials: map[string]*trial{}}
	for work, args := range commands {
		p.trials[work] = &trial{name: work, call: func(int) call { return run(args...) }}
	}
	return p
}

// taskwarriorRecords returns the tasks as `task import` reads them.
func taskwarriorRecords(l *lab, list []task) []byte {
	type annotation struct {
		Entry       string `json:"entry"`
		Description string `json:"description"`
	}
	type record struct {
		UUID        string       `json:"uuid"`
		Description string       `json:"description"`
		Status      string       `json:"status"`
		Entry       string       `json:"entry"`
		End         string       `json:"end,omitempty"`
		Priority    string       `json:"priority"`
		Depends     []string     `json:"depends,omitempty"`
		Annotations []annotation `json:"annotations"`
	}
	var records bytes.Buffer
	for _, t := range list {
		r := record{UUID: uuid.MustParse(t.id).String(), Description: t.title, Status: "pending", Entry: "20250101T000000Z", Priority: "HHMLL"[t.priority : t.priority+1]}
		if t.done {
			r.Status, r.End = "completed", "20250102T000000Z"
		}
		if t.after >= 0 {
			r.Depends = []string{uuid.MustParse(list[t.after].id).String()}
		}
		for i, text := range append([]string{t.purpose + " " + strings.Join(t.acceptance, " ")}, t.comments...) {
			r.Annotations = append(r.Annotations, annotation{fmt.Sprintf("20250101T0000%02dZ", i), text})
		}
		l.check(json.NewEncoder(&records).Encode(r))
	}
	return records.Bytes()
}

// emptyTaskwarrior returns a way to call Taskwarrior on a new, empty folder.
func emptyTaskwarrior(l *lab) func(args ...string) call {
	dir, err := os.MkdirTemp(l.dir, "taskwarrior-")
	l.check(err)
	l.write(filepath.Join(dir, "rc"), "data.location="+dir+"\nconfirmation=no\nverbose=nothing\nhooks=0\n")
	return func(args ...string) call {
		return call{env: []string{"TASKRC=" + filepath.Join(dir, "rc")}, args: append([]string{"task"}, args...)}
	}
}

func taskwarriorReady() []string { return []string{"ready", "limit:50"} }

func taskwarrior(l *lab, list []task) *peer {
	run := emptyTaskwarrior(l)
	one := uuid.MustParse(list[len(list)-1].id).String()
	p := newPeer(l, "Taskwarrior", len(list), run, map[string][]string{
		workReady: taskwarriorReady(), workShow: {one, "info"}, workSearch: {"/" + rareWord + "/", "all", "limit:20"},
		workCreate: {"add", "A new card"}, workNote: {one, "annotate", "A new note"},
	})
	l.run(run("import").reading(taskwarriorRecords(l, list)))
	return p
}

func backlog(l *lab, list []task) *peer {
	dir := filepath.Join(l.dir, fmt.Sprint("backlog-", len(list)))
	l.write(filepath.Join(dir, "backlog", "config.yml"), `project_name: "bench"
default_status: "To Do"
statuses: ["To Do", "In Progress", "Done"]
remote_operations: false
auto_commit: false
check_active_branches: false
task_prefix: "task"
`)
	for i, t := range list {
		status, after := "To Do", ""
		if t.done {
			status = "Done"
		}
		if t.after >= 0 {
			after = fmt.Sprint("TASK-", t.after+1)
		}
		l.write(filepath.Join(dir, "backlog", "tasks", fmt.Sprintf("task-%d - Card.md", i+1)), fmt.Sprintf(
			"---\nid: TASK-%d\ntitle: %s\nstatus: %s\nassignee: []\ncreated_date: '2025-01-01'\nlabels: []\ndependencies: [%s]\n---\n\n"+
				"## Description\n\n%s\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] #1 %s\n- [ ] #2 %s\n<!-- AC:END -->\n\n## Implementation Notes\n\n%s\n",
			i+1, t.title, status, after, t.purpose, t.acceptance[0], t.acceptance[1], strings.Join(t.comments, "\n")))
	}
	l.run(call{dir: dir, args: []string{"git", "init", "--quiet"}})
	run := func(args ...string) call { return call{dir: dir, args: append([]string{"backlog"}, args...)} }
	one := fmt.Sprint(len(list))
	return newPeer(l, "Backlog.md", len(list), run, map[string][]string{
		workReady: {"task", "list", "--status", "To Do", "--plain"}, workShow: {"task", "view", one, "--plain"},
		workSearch: {"search", rareWord, "--plain"}, workCreate: {"task", "create", "A new card", "--plain"},
		workNote: {"task", "edit", one, "--append-notes", "A new note", "--plain"},
	})
}
