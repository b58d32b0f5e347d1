package jev

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/star"
)

// The names of the questions, besides one for each requirement.
const (
	askMet      = "met"
	askProgress = "progress"
	askWeakest  = "weakest"
	noneWeakest = "none"
)

func nameOf(r star.Standing) string { return "r" + strconv.Itoa(r.Number) }

// levels are the steps of progress, from 0.
var levels = [...]string{"not started", "partly done", "mostly done", "done"}

type (
	request struct {
		Model     string              `json:"model"`
		State     state               `json:"state"`
		Questions map[string]question `json:"questions"`
	}
	state struct {
		Goal         string   `json:"goal"`
		ForWhom      string   `json:"for_whom"`
		Requirements []string `json:"requirements"`
		GroundTruth  []string `json:"ground_truth,omitempty"`
		OutOfScope   []string `json:"out_of_scope,omitempty"`
		Evidence     string   `json:"evidence"`
	}
	question struct {
		Type         string `json:"type"`
		Instructions string `json:"instructions"`
		// Criteria is a list for a score, and a map for a choice.
		Criteria any `json:"criteria,omitempty"`
	}
)

const standard = " Count only results that the evidence reports as observed; a plan, a bare claim or an accepted request shows nothing."

func (c *Client) request(s star.Star, open []star.Standing) request {
	r := request{Model: c.model, State: state{Goal: s.Goal, ForWhom: s.ForWhom, GroundTruth: s.GroundTruth, OutOfScope: s.OutOfScope}}
	choices := map[string]string{noneWeakest: "None of them: the evidence shows that each one holds"}
	r.Questions = map[string]question{
		askMet:      {"noul", "Does the evidence show that every requirement holds?" + standard, nil},
		askProgress: {"score", "Going by the evidence, how far along is the work on the requirements?", levels},
		askWeakest:  {"choice", "Which requirement does the evidence leave furthest from holding?", choices},
	}
	for _, o := range open {
		stated := fmt.Sprintf("%d. %s (check: %s)", o.Number, o.Requirement, o.Check)
		r.State.Requirements = append(r.State.Requirements, stated)
		choices[nameOf(o)] = o.Requirement
		r.Questions[nameOf(o)] = question{"noul", "Does the evidence show that this requirement holds? " + stated + "\n" + standard, nil}
	}
	return r
}

// Jev takes 32k tokens for the state with the longest question, and 64k in all.
// Its tokenizer is not public, so sizes are weighed on the safe side: a token is
// two units, an ASCII byte one, and any other byte two.
const (
	stateLimit   = 2 * 30_000
	requestLimit = 2 * 60_000
	// leastRoom is the room below which a judgement would mean nothing.
	leastRoom = 2000
)

func weight(s string) int {
	units := len(s)
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			units++
		}
	}
	return units
}

func weigh[T any](v T) int {
	data, _ := event.Marshal(v) // Text always encodes.
	return weight(string(data))
}

// fill puts as much of d into r as Jev will take, and says what was left out.
func (r *request) fill(d star.Dossier) (leftOut string, err error) {
	r.State.Evidence = star.Dossier{Standings: d.Standings}.String()
	longest := 0
	for _, q := range r.Questions {
		longest = max(longest, weigh(q))
	}
	const notices = 500
	room := min(stateLimit-weigh(r.State)-longest, requestLimit-weigh(r)) - notices
	if room < leastRoom {
		return "", errors.New("the star alone is over Jev's size limit; shorten its requirements and checks")
	}

	// The newest evidence comes first, but leaves the state up to half of the room.
	var evidence []string
	var shortened int
	budget := room - min(weigh(d.State), room/2)
	for i := len(d.Evidence) - 1; i >= 0; i-- {
		line := d.Evidence[i]
		if weigh(line) > budget && budget > leastRoom/2 {
			line, _ = squeeze(line, budget/2)
		}
		size := weigh(line) + len(`\n- `)
		if size > budget {
			break
		}
		if line != d.Evidence[i] {
			shortened++
		}
		evidence = append(evidence, line)
		budget -= size
		room -= size
	}
	var lost []string
	if n := len(d.Evidence) - len(evidence); n > 0 {
		lost = append(lost, "the oldest "+text.Count(n, "line")+" of evidence")
	}
	if shortened > 0 {
		lost = append(lost, "the middle of "+text.Count(shortened, "long line")+" of evidence")
	}
	slices.Reverse(evidence)
	d.Evidence = evidence
	var cut int
	d.State, cut = squeeze(d.State, room)
	if cut > 0 {
		lost = append(lost, text.Count(cut, "byte")+" from the middle of the state")
	}

	r.State.Evidence = d.String()
	if len(lost) > 0 {
		leftOut = strings.Join(lost, ", and ")
		r.State.Evidence += "\n\nLeft out for size: " + leftOut + "."
	}
	return leftOut, nil
}

// squeeze drops the middle of s until it weighs at most room, and returns how many bytes went.
func squeeze(s string, room int) (string, int) {
	kept, cut := s, 0
	for keep := min(len(s), room) / 2; weigh(kept) > room && cut < len(s); keep = keep * 9 / 10 {
		head := strings.ToValidUTF8(s[:keep], "")
		tail := strings.ToValidUTF8(s[len(s)-keep:], "")
		cut = len(s) - len(head) - len(tail)
		kept = fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, cut, tail)
	}
	return kept, cut
}
