//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// The work that is timed.
const (
	workShow       = "`card show`"
	workReady      = "`card list --ready`"
	workSearch     = "`search`"
	workCommon     = "`search`, a very common word"
	workRecall     = "`recall`"
	workPrompt     = "`hook prompt`"
	workTool       = "`hook tool`, nothing to say"
	workCreate     = "`card create`"
	workNote       = "`note add`"
	workOrient     = "`orient`"
	workHook       = "`hook start`"
	workStart      = "`start`"
	workCheckpoint = "`checkpoint`"
	workHandoff    = "`handoff`"
	workUnlinked   = "a hook, unlinked"
)

// A suite is Dipper's trials on one project, in the order of a working day.
type suite []*trial

func (s suite) named(name string) *trial {
	if i := slices.IndexFunc(s, func(t *trial) bool { return t.name == name }); i >= 0 {
		return s[i]
	}
	return nil
}

// suite returns the trials of a project. Each works on its last card. With
// prepare, that call comes before each of them.
func (p *project) suite(prepare ...call) suite {
	card := p.tasks[len(p.tasks)-1].id
	var s suite
	add := func(name string, args ...string) {
		s = append(s, &trial{name: name, call: func(int) call {
			for _, c := range prepare {
				p.lab.run(c)
			}
			// Each write is new, so that none is taken for a retry.
			args := slices.Clone(args)
			for i := range args {
				args[i] = strings.ReplaceAll(args[i], "#", fmt.Sprint(time.Now().UnixNano()))
			}
			c := p.dipper(args...)
			if name == workUnlinked {
				c.dir = p.lab.dir
			}
			if args[0] == "hook" {
				c.stdin = strings.NewReader(hookPayload(args[1], c.dir))
			}
			return c
		}})
	}
	add(workShow, "card", "show", card)
	add(workReady, "card", "list", "--ready")
	add(workSearch, "search", rareWord)
	add(workCommon, "search", commonWord)
	add(workRecall, "recall", plainQuestion)
	add(workPrompt, "hook", "prompt", "--harness", "claude")
	add(workTool, "hook", "tool", "--harness", "claude")
	add(workCreate, "card", "create", "A new card #")
	add(workNote, "note", "add", "A new note #", "--card", card)
	add(workStart, "start", card)
	add(workCheckpoint, "checkpoint", "Progress #", "--next", "Go on")
	add(workOrient, "orient")
	add(workHook, "hook", "start", "--harness", "claude")
	add(workHandoff, "handoff", "Left off #", "--next", "Go on")
	add(workUnlinked, "hook", "start", "--harness", "claude")
	return s
}

// hookPayload is what Claude Code sends to a hook. Each is of a new conversation,
// which has been told nothing yet.
func hookPayload(hook, dir string) string {
	keys := `"hook_event_name":"SessionStart","source":"startup"`
	switch hook {
	case "prompt":
		keys = fmt.Sprintf(`"hook_event_name":"UserPromptSubmit","prompt":%q`, plainQuestion)
	case "tool":
		keys = fmt.Sprintf(`"hook_event_name":"PostToolUse","tool_name":"Read","tool_input":{"file_path":%q}`, dir+"/pkg0/file1.go")
	}
	return fmt.Sprintf(`{"session_id":"%d","cwd":%q,%s}`, time.Now().UnixNano(), dir, keys)
}

// results are all that one run measured.
type results struct {
	options
	floor *trial
	// busy has 5,000 events on the card that is worked; packed has had upkeep
	// before each command; wide is in the large checkout.
	small, large, busy, packed, wide suite
	packedFloor, gitStatus           *trial
	peers                            []*peer
	// taskwarrior is the peer that holds the large set, if it was run.
	taskwarrior *peer
	// intakes ends with the large set, comments and all.
	intakes                    []intake
	rebuildSmall, rebuildLarge time.Duration
	overhead                   int
}

const busyEvents = 5000

func measure(l *lab, o options) *results {
	r := &results{options: o}
	floor := func() *trial { return &trial{call: func(int) call { return call{args: []string{l.floor}} }} }
	small := newProject(l, "small", tasks(o.small), 0)
	large := newProject(l, "large", tasks(o.large), 0)
	busy := newProject(l, "busy", small.tasks, busyEvents)
	small.loosen()
	for _, p := range []*project{small, large, busy} {
		l.run(p.dipper("cache", "prune"))
	}
	r.overhead = small.overhead()
	r.rebuildSmall = small.rebuild()
	r.rebuildLarge = large.rebuild()
	busy.rebuild()

	r.floor = floor()
	r.small = small.suite()
	r.large = large.suite()
	r.busy = busy.suite()
	l.race("Dipper", l.rounds, slices.Concat(suite{r.floor}, r.small, r.large, r.busy)...)
	r.packedFloor, r.packed = floor(), large.suite(large.dipper("cache", "prune"))
	l.race("Dipper, right after upkeep", l.rounds/4+1, append(suite{r.packedFloor}, r.packed...)...)

	withTaskwarrior := o.peers && l.has("task")
	if withTaskwarrior {
		r.taskwarrior = taskwarrior(l, large.tasks)
		r.peers = append(r.peers, taskwarrior(l, small.tasks), r.taskwarrior)
	}
	if o.peers && l.has("backlog") {
		r.peers = append(r.peers, backlog(l, small.tasks))
	}
	for _, p := range r.peers {
		l.race(p.name, 3, p.trials[workShow], p.trials[workReady], p.trials[workSearch], p.trials[workCreate], p.trials[workNote])
	}

	r.intakes = []intake{
		measureIntake(l, ", no comments", withoutComments(large.tasks), withTaskwarrior),
		measureIntake(l, ", 4 comments each", small.tasks, withTaskwarrior),
		measureIntake(l, ", 4 comments each", large.tasks, withTaskwarrior),
	}

	if o.files > 0 {
		large.commitFiles(o.files)
		all := large.suite()
		r.wide = suite{all.named(workStart), all.named(workCheckpoint), all.named(workHandoff)}
		r.gitStatus = &trial{call: func(int) call { return large.git("status", "--porcelain") }}
		l.race("Dipper in a large checkout", l.rounds/4+1, append(suite{r.gitStatus}, r.wide...)...)
	}
	return r
}
