//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A task is one card, as every tool is given it.
type task struct {
	id             string
	title, purpose string
	acceptance     []string
	comments       []string
	priority       int
	done           bool
	// after is the index of the task that it depends on, or -1.
	after int
}

// Searches look for a word of one card in a hundred, and for one that about a
// quarter of all cards and notes hold.
const (
	rareWord   = "lighthouse"
	commonWord = "cache"
	// plainQuestion has the rare word, and four that are as common as the other.
	plainQuestion = "why does the lighthouse worker retry an upload after a timeout"
)

const vocabulary = "account adapter archive backend backoff batch billing buffer bundle cache client cluster codec column config cookie " +
	"cursor dashboard deadline decoder deploy endpoint export filter gateway handler header import invoice journal layout ledger " +
	"listener locale metric migration module network parser payload pipeline plugin profile queue quota replica report request " +
	"retry router schema session shard socket storage stream tenant timeout token upload webhook worker"

func prose(r *rand.Rand, words int) string {
	all := strings.Fields(vocabulary)
	picked := make([]string, words)
	for i := range picked {
		picked[i] = all[r.IntN(len(all))]
	}
	return strings.Join(picked, " ")
}

// tasks returns the same n tasks every time. Two in five are done, and two in
// three depend on an earlier one.
func tasks(n int) []task {
	r := rand.New(rand.NewPCG(1, 2))
	list := make([]task, n)
	for i := range list {
		t := task{
			id:    fmt.Sprintf("%016x%016x", r.Uint64(), r.Uint64()),
			title: "Rework the " + prose(r, 4), purpose: prose(r, 25), acceptance: []string{prose(r, 8), prose(r, 8)},
			priority: r.IntN(5), done: i%5 < 2, after: -1,
		}
		if i%100 == 7 {
			t.title += " " + rareWord
		}
		if i%3 != 0 {
			t.after = r.IntN(i)
		}
		for range 4 {
			t.comments = append(t.comments, prose(r, 15))
		}
		list[i] = t
	}
	return list
}
