//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/base/lists"
	kernel "github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
)

// deepestRank is how many results are asked for.
const deepestRank = 10

// ranks holds, for each question, the rank of its first right answer, or 0.
type ranks []int

func (q question) rankIn(ids []string) int {
	return 1 + slices.IndexFunc(ids, func(id string) bool { return slices.Contains(q.Gold, id) })
}

// by returns the percentage of questions with a right answer by a rank.
func (r ranks) by(rank int) float64 {
	right := slices.DeleteFunc(slices.Clone(r), func(at int) bool { return at == 0 || at > rank })
	return 100 * float64(len(right)) / float64(len(r))
}

func (r ranks) String() string {
	if len(r) == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f, %.1f, %.1f", r.by(1), r.by(5), r.by(deepestRank))
}

// An exam is a project that holds a set's texts as cards, and is asked through
// the Go API. After one call fails, its answers mean nothing.
type exam struct {
	ctx    context.Context //nolint:containedctx // An exam lives for one call of scoreRetrieval.
	memory *memory.Memory
	set    questionSet
	// docs has the id of each card's text.
	docs map[string]string
	err  error
}

func (e *exam) check(err error) { e.err = cmp.Or(e.err, err) }

func newExam(ctx context.Context, dir string, set questionSet) *exam {
	m := &memory.Memory{Root: filepath.Join(dir, "root"), Dir: filepath.Join(dir, set.name), Caller: memory.Caller{Env: "owner"}, Now: time.Now}
	e := &exam{ctx: ctx, memory: m, set: set, docs: map[string]string{}}
	e.check(os.Mkdir(m.Dir, 0o700))
	_, err := gitcmd.Checkout(m.Dir).Run(ctx, "init", "--quiet")
	e.check(err)
	_, err = memory.Init(ctx, m, memory.InitRequest{})
	e.check(err)
	var drafts []event.Draft
	for _, d := range set.Docs {
		c := card.Card{ID: randomID(d.ID)}
		e.docs[c.ID] = d.ID
		drafts = append(drafts, c.Draft(card.Created{Content: card.Content{Title: d.Title, Purpose: d.Body}}))
	}
	e.write(drafts)
	return e
}

func (e *exam) write(drafts []event.Draft) {
	_, err := kernel.UseUnchecked(e.ctx, e.memory, func(p *kernel.Project) (struct{}, error) {
		p.Actor = "owner"
		return struct{}{}, p.Write(e.ctx, func(*index.View) ([]event.Draft, error) { return drafts, nil })
	})
	e.check(err)
}

func (e *exam) recall(q question, paths []string) int {
	r, err := memory.Recall(e.ctx, e.memory, memory.RecallRequest{Question: q.Q, Paths: paths, Limit: new(deepestRank)})
	e.check(err)
	return q.rankIn(lists.Map(r.Results, func(found memory.Recollection) string { return e.docs[found.Card] }))
}

func (e *exam) prompt(q question) string {
	r, err := sessions.PromptHook(e.ctx, e.memory, sessions.PromptRequest{Prompt: q.Q})
	e.check(err)
	return r.Text
}

// kept returns the percentage of the right answers in recall's first three that
// the prompt hook tells too.
func (e *exam) kept(byWords ranks) float64 {
	var told ranks
	for i, q := range e.set.Queries {
		if byWords[i] == 0 || byWords[i] > 3 {
			continue
		}
		said := e.prompt(q)
		told = append(told, 0)
		if slices.ContainsFunc(q.Gold, func(id string) bool { return strings.Contains(said, card.Callsign(randomID(id))) }) {
			told[len(told)-1] = 1
		}
	}
	return told.by(1)
}

// falseAlarms returns the percentage of the other sets' questions on which the prompt hook speaks.
func (e *exam) falseAlarms(sets []questionSet) float64 {
	var asked, spoke float64
	for _, other := range sets {
		if other.name == e.set.name {
			continue
		}
		for _, q := range other.Queries {
			asked++
			if e.prompt(q) != "" {
				spoke++
			}
		}
	}
	return 100 * spoke / asked
}

// givenFiles asks the questions in the order of time, with their files, and
// records each commit once it lies in the past.
func (e *exam) givenFiles() (found ranks) {
	commits := slices.SortedStableFunc(slices.Values(e.set.Commits), func(a, b commit) int { return cmp.Compare(a.Time, b.Time) })
	if len(commits) == 0 {
		return nil
	}
	recorded := 0
	for _, q := range slices.SortedStableFunc(slices.Values(e.set.Queries), func(a, b question) int { return cmp.Compare(a.Time, b.Time) }) {
		var drafts []event.Draft
		for ; recorded < len(commits) && commits[recorded].Time < q.Time; recorded++ {
			c := commits[recorded]
			record := journey.Record{ID: randomID("commit", fmt.Sprint(recorded)) + "00000000"}
			drafts = append(drafts, record.Draft(journey.Recorded{
				Version: journey.Version{Commit: record.ID, Change: journey.Change{Files: c.Files}},
				Cards:   &event.ListChange{Add: lists.Map(c.Docs, func(id string) string { return randomID(id) })},
			}))
		}
		e.write(drafts)
		found = append(found, e.recall(q, q.Files))
	}
	return found
}

// scoreRetrieval scores recall and the prompt hook on the sets in a folder, beside BM25.
func scoreRetrieval(ctx context.Context, w io.Writer, folder, dir string) error {
	sets, err := readSets(folder)
	if err != nil {
		return err
	}
	const leastKept, mostAlarms, leastGain = 90, 6, 3
	fmt.Fprintln(w, "| Right by rank 1, 5, 10 (%) | Questions | BM25 | `recall` | given the files | `hook prompt` keeps | speaks on others' |")
	fmt.Fprintln(w, "|---|--:|--:|--:|--:|--:|--:|")
	var gainAt1, gainAt5 float64
	for _, set := range sets {
		log.Printf("asking %s", set.name)
		baseline, err := set.bm25(ctx)
		if err != nil {
			return fmt.Errorf("score BM25 on %s: %w", set.name, err)
		}
		e := newExam(ctx, dir, set)
		byWords := ranks(lists.Map(set.Queries, func(q question) int { return e.recall(q, nil) }))
		kept := e.kept(byWords)
		alarms := ""
		if len(sets) > 1 {
			share := e.falseAlarms(sets)
			alarms = judged(share, share <= mostAlarms)
		}
		givenFiles := e.givenFiles()
		if e.err != nil {
			return fmt.Errorf("ask %s: %w", set.name, e.err)
		}
		fmt.Fprintf(w, "| `%s` | %d | %s | %s | %s | %s | %s |\n",
			set.name, len(set.Queries), baseline, byWords, givenFiles, judged(kept, kept >= leastKept), alarms)
		gainAt1 += (byWords.by(1) - baseline.by(1)) / float64(len(sets))
		gainAt5 += (byWords.by(5) - baseline.by(5)) / float64(len(sets))
	}
	_, err = fmt.Fprintf(w, "\nOn average `recall` is %s points over BM25 by rank 1, and %s by rank 5.\n",
		judged(gainAt1, gainAt1 >= leastGain), judged(gainAt5, gainAt5 >= leastGain))
	return err
}
