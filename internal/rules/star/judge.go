package star

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/rules/event"
)

// An Opinion is a judge's answer. Its zero value is a no.
type Opinion struct {
	Met bool
	// Summary says in a line what the judge found, and Remark what else an agent should hear.
	Summary, Remark string
	// Weakest is the number of the requirement to work on, or 0.
	Weakest int
	// Statuses is filled by a judge that answers for each requirement, by number.
	Statuses map[int]Status
}

// Question returns what a judge command is sent on its standard input. The keys
// beside star are those that a judge written for the north-star tool reads.
func (s Star) Question(name, state string) []byte {
	line, _ := event.Marshal(struct { // Text always encodes.
		Name         string            `json:"name"`
		Goal         string            `json:"goal"`
		Requirements []string          `json:"requirements"`
		Checks       map[string]string `json:"checks"`
		Star         Star              `json:"star"`
		State        string            `json:"state"`
	}{name, s.Goal, s.Requirements, s.Checks, s.whole(), state})
	return append(line, '\n')
}

// ReadOpinion reads the standard output and exit code of a judge command that
// ran to its end. An error means that it gave no verdict.
//
// Output counts only if all of it is one JSON object, bare or in a Markdown
// fence. Picking an object out of other text could find a yes in a quotation.
func (s Star) ReadOpinion(stdout string, exitCode int) (Opinion, error) {
	met, weakest := exitCode == 0, ""
	if stdout != "" {
		var err error
		met, weakest, err = readVerdict(stdout)
		if err != nil {
			return Opinion{}, fmt.Errorf("it printed no readable verdict (%w): %s", err, quote(stdout))
		}
	}
	switch {
	case met && exitCode != 0:
		return Opinion{}, fmt.Errorf("it printed met: true but exited %d", exitCode)
	case met:
		return Opinion{Met: true, Summary: "the judge said yes"}, nil
	}
	o := Opinion{Summary: "the judge said no", Weakest: s.named(weakest)}
	if !blank(weakest) && (o.Weakest == 0 || plain(weakest) != plain(s.Requirements[o.Weakest-1])) {
		o.Remark = "The judge gave as weakest: " + weakest
	}
	return o, nil
}

func readVerdict(stdout string) (met bool, weakest string, err error) {
	body := unfenced(stdout)
	dec := json.NewDecoder(strings.NewReader(body))
	if open, _ := dec.Token(); open != json.Delim('{') || !json.Valid([]byte(body)) {
		return false, "", errors.New("it is not one JSON object")
	}
	// Decoding into a struct would let "MET", or a second "met", overrule the first.
	var said []string
	for dec.More() {
		var value json.RawMessage
		key, err := dec.Token()
		err = errors.Join(err, dec.Decode(&value))
		if err != nil {
			return false, "", err
		}
		switch name, _ := key.(string); {
		case name == "met":
			said = append(said, string(value))
		case strings.EqualFold(name, "met"):
			return false, "", errors.New("met is misspelled")
		case name == "weakest" && json.Unmarshal(value, &weakest) != nil:
			weakest = string(value)
		}
	}
	if len(said) != 1 || said[0] != "true" && said[0] != "false" {
		return false, "", errors.New("it must have met once, as true or false")
	}
	return said[0] == "true", weakest, nil
}

func unfenced(s string) string {
	s = strings.Trim(strings.TrimPrefix(s, "\ufeff"), " \t\r\n")
	if inner, opens := strings.CutPrefix(s, "```"); opens {
		if inner, closes := strings.CutSuffix(inner, "```"); closes {
			return strings.TrimPrefix(inner, "json")
		}
	}
	return s
}

// named returns the number of the requirement that a judge means, or 0. It may
// give the words, the number, or a sentence that quotes the words.
func (s Star) named(said string) int {
	said = plain(said)
	if i := slices.IndexFunc(s.Requirements, func(r string) bool { return plain(r) == said }); i >= 0 {
		return i + 1
	}
	if n, err := strconv.Atoi(strings.TrimLeft(strings.TrimPrefix(said, "requirement"), "r #")); err == nil && n >= 1 && n <= len(s.Requirements) {
		return n
	}
	best, longest := 0, 0
	for i, r := range s.Requirements {
		r = plain(r)
		if len(r) > longest && strings.Contains(" "+said+" ", " "+r+" ") {
			best, longest = i+1, len(r)
		}
	}
	return best
}
