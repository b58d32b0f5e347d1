// Package jury holds the rules of a jury: one question is put, blind, to models
// of several families, and their picks lead to a ruling that is kept.
package jury

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/dipper/dipper/internal/base/text"
)

// Sentinel is the line that ends a reply, unless the convener names another.
const Sentinel = "END OF REPLY"

// mostMatters bounds a run, in which each decision repeats the shared context.
const mostMatters = 30

// A Matter is one of the decisions that a question asks for.
type Matter struct {
	// Label is empty in a question with one unlabelled decision.
	Label string `json:"label,omitempty"`
	Title string `json:"title"`
	// Context is the text before the options, and Asked the sentence that asks.
	Context string   `json:"context,omitempty"`
	Asked   string   `json:"asked"`
	Options []Option `json:"options"`
}

// An Option is something that a juror may pick.
type Option struct {
	Letter string `json:"letter"`
	Text   string `json:"text"`
	// ProposedBy names the juror whose new pick this is.
	ProposedBy string `json:"proposedBy,omitempty"`
}

// Hash names the exact bytes of a question.
func Hash(question string) string {
	sum := blake3.Sum256([]byte(question))
	return "blake3:" + hex.EncodeToString(sum[:])
}

var (
	labelStart = text.Pattern(`^([A-Za-z]{1,3}[0-9]{1,3})(?:[\s.:)—–]+(?:- )?|$)`)
	// lastAsking finds the last sentence of a paragraph that is a question and ends a line.
	lastAsking = text.Pattern(`(?s)^(?:.*[.!?]\s+)?(\S.*\?[*_]*)(?:\n|$)`)
)

// Labels returns the labels of a question's headings, or one empty label if it has none.
func Labels(question string) []string {
	_, sections := split(scan(question))
	labels := make([]string, len(sections))
	for i, s := range sections {
		labels[i] = s.label
	}
	return labels
}

// Parse returns the decisions that a question asks for, and all that keeps it
// from being put to a panel.
func Parse(question, sentinel string) (matters []Matter, problems []string) {
	if strings.TrimSpace(question) == "" {
		return nil, []string{"the question is empty"}
	}
	if !strings.Contains(oneLine(question), oneLine(sentinel)) {
		problems = append(problems, fmt.Sprintf("it never asks for the sentinel %q, so no reply could be told from a truncated one", sentinel))
	}
	shared, sections := split(scan(question))
	if len(sections) > mostMatters {
		return nil, append(problems, fmt.Sprintf("it has %d decisions, over the limit of %d", len(sections), mostMatters))
	}
	for i, s := range sections {
		start, options, wrong := findOptions(s.lines)
		if len(options) == 0 && len(wrong) == 0 {
			wrong = []string{`there are no options: write at least two, as lines "A. …" and "B. …"`}
		}
		if slices.ContainsFunc(sections[:i], func(o section) bool { return o.label == s.label }) {
			wrong = append(wrong, fmt.Sprintf("line %d: a second heading has this label", s.lines[0].number))
		}
		for _, problem := range wrong {
			problems = append(problems, text.Join(": ", s.label, problem))
		}
		matters = append(matters, matterOf(s.label, shared, s.lines[:start], options))
	}
	return matters, problems
}

// matterOf reads a decision from the lines that stand before its options.
func matterOf(label string, shared, own []line, options []Option) Matter {
	m := Matter{Label: label, Options: options}
	own = trimmed(own)
	if len(own) > 0 && own[0].heading != "" {
		m.Title = own[0].heading
		if label != "" {
			m.Title = labelStart().ReplaceAllString(m.Title, "")
		}
		own = own[1:]
	}
	// A last heading only announces the options, unless it asks.
	own = trimmed(own)
	if len(own) > 0 && own[len(own)-1].announces() {
		own = trimmed(own[:len(own)-1])
	}
	paragraphs := strings.Split(joined(own), "\n\n")
	m.Asked = cmp.Or(m.Title, paragraphs[len(paragraphs)-1])
	for i, paragraph := range slices.Backward(paragraphs) {
		found := lastAsking().FindStringSubmatch(paragraph)
		if found == nil {
			continue
		}
		// A last paragraph that only asks is the question, and no part of the context.
		onlyAsks := found[1] == paragraph && i == len(paragraphs)-1
		if onlyAsks {
			paragraphs = paragraphs[:i]
		}
		if onlyAsks || !strings.HasSuffix(m.Title, "?") {
			m.Asked = strings.TrimLeft(found[1], "# ")
		}
		break
	}
	m.Context = text.Join("\n\n", joined(trimmed(shared)), strings.Join(paragraphs, "\n\n"))
	m.Title = text.Line(cmp.Or(m.Title, m.Asked, label, "Untitled"), 200)
	return m
}

// A section is the lines of one decision.
type section struct {
	label string
	lines []line
}

// split cuts a question at its labelled headings. shared is what stands before
// the first of them.
func split(lines []line) (shared []line, sections []section) {
	var starts []int
	for i, l := range lines {
		if l.label() != "" {
			starts = append(starts, i)
		}
	}
	cut := func(starts []int) (cuts []section) {
		bounds := append(slices.Clone(starts), len(lines))
		for i, start := range starts {
			cuts = append(cuts, section{lines[start].label(), lines[start:bounds[i+1]]})
		}
		return cuts
	}

	// Headings such as "S3 costs" and "Q3 sales" look labelled too. A real label is
	// asked for by name, or is numbered as a question, or is one of several with
	// options that are not nested in each other.
	whole := strings.ToUpper(oneLine(joined(lines)))
	candidates := cut(starts)
	hasOptions := func(s section) bool {
		_, options, _ := findOptions(s.lines)
		return len(options) > 0
	}
	several := len(slices.DeleteFunc(slices.Clone(candidates), func(s section) bool { return !hasOptions(s) })) > 1
	numbered := several || !strings.Contains(whole, "PICK:") || slices.ContainsFunc(candidates, func(s section) bool { return s.label == "Q1" })
	var labelled []int
	for i, s := range candidates {
		series := strings.TrimRight(s.label, "0123456789")
		nested := len(labelled) > 0 && s.lines[0].depth > lines[labelled[0]].depth
		if strings.Contains(whole, "PICK "+s.label+":") || !nested && (numbered && (series == "Q" || series == "F") || several && hasOptions(s)) {
			labelled = append(labelled, starts[i])
		}
	}
	if len(labelled) == 0 {
		return nil, []section{{lines: lines}}
	}
	return lines[:labelled[0]], cut(labelled)
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
