package jury

import (
	"cmp"
	"context"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/project"
	juryrules "github.com/dipper/dipper/internal/rules/jury"
	"github.com/dipper/dipper/memory"
)

// A Text is a question's template, or a reader's prompt.
type Text struct {
	Text   string   `json:"text"`
	Labels []string `json:"labels"`
}

// NewQuestionRequest asks for a template, with one decision for each label.
type NewQuestionRequest struct {
	Labels []string `json:"labels,omitempty" limit:"title"`
}

// NewQuestion returns a question to fill in. It needs no project.
func NewQuestion(_ context.Context, _ *memory.Memory, req NewQuestionRequest) (Text, error) {
	labels := lists.Map(splitCommas(req.Labels), strings.ToUpper)
	template := juryrules.Template(labels)
	if len(juryrules.MatchLabels(template, labels)) > 0 {
		return Text{}, fault.Usage(fault.CodeInvalidInput, "a label is a letter and a number, and is given once").WithHint("pass --label Q1 --label Q2")
	}
	return Text{Text: template, Labels: labels}, nil
}

// splitCommas lets one value stand for several: "Q1,Q2".
func splitCommas(values []string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(values, " "), ",", " "))
}

// BriefRequest is a question with each of its labels.
type BriefRequest struct {
	Question string   `json:"question" need:""`
	Labels   []string `json:"labels,omitempty" limit:"title"`
}

// labels returns the question's labels if the request gives each of them once.
func (r BriefRequest) labels() ([]string, error) {
	labels := juryrules.Labels(r.Question)
	hint := "the question has no labelled headings, so leave --label out"
	if labels[0] == "" {
		labels = []string{}
	} else {
		hint = "pass --label " + strings.Join(labels, " --label ")
	}
	return labels, fault.Invalid(juryrules.MatchLabels(r.Question, splitCommas(r.Labels)), hint)
}

// Brief returns the prompt of a question's reader. It needs no project.
func Brief(_ context.Context, m *memory.Memory, req BriefRequest) (Text, error) {
	if err := input.Check(&req, true); err != nil {
		return Text{}, err
	}
	labels, err := req.labels()
	if err != nil {
		return Text{}, err
	}
	matters, _ := juryrules.Parse(req.Question, juryrules.Sentinel) // The sentinel and the options are the run's to insist on.
	warnOfLeans(m, req.Question, matters)
	return Text{Text: juryrules.Brief(req.Question), Labels: labels}, nil
}

func warnOfLeans(m *memory.Memory, question string, matters []juryrules.Matter) []string {
	warnings := juryrules.Warnings(question, matters)
	for _, w := range warnings {
		project.Warnf(m, "%s", w)
	}
	return lists.NonNil(warnings)
}

// RecordReadRequest is a reader's answer to a question's brief.
type RecordReadRequest struct {
	BriefRequest
	AuthorFamily string `json:"authorFamily" need:"" limit:"title"`
	ReaderFamily string `json:"readerFamily" need:"" limit:"title"`
	Reply        string `json:"reply" need:""`
}

// A CheckResult is the record of a read, and whether it allows a dispatch.
type CheckResult struct {
	Standing Standing `json:"standing"`
	// Reasons say why it has not passed.
	Reasons []string `json:"reasons"`
	Check   Check    `json:"check"`
}

// ExitCode is 0 only if dispatch is allowed.
func (r CheckResult) ExitCode() int { return project.ExitCode(r.Standing == juryrules.Passed) }

func verifyCheck(c juryrules.Check, question string) CheckResult {
	standing, reasons := c.Verify(question)
	return CheckResult{Standing: standing, Reasons: lists.NonNil(reasons), Check: c}
}

// RecordRead makes the record of a read. It needs no project, and stores nothing.
func RecordRead(_ context.Context, _ *memory.Memory, req RecordReadRequest) (CheckResult, error) {
	if err := input.Check(&req, true); err != nil {
		return CheckResult{}, err
	}
	if _, err := req.labels(); err != nil {
		return CheckResult{}, err
	}
	author, badAuthor := familyOf(req.AuthorFamily)
	reader, badReader := familyOf(req.ReaderFamily)
	if err := cmp.Or(badAuthor, badReader); err != nil {
		return CheckResult{}, err
	}
	if author == reader {
		return CheckResult{}, fault.Usage(fault.CodeSameFamily, "the reader and the author are both of the family %s", author).
			WithHint("have a model of another family read the question")
	}
	outcomes, err := juryrules.ParseRead(req.Question, req.Reply)
	if err != nil {
		return CheckResult{}, fault.Usage(fault.CodeMalformedRead, "the reader's answer is malformed: %w", err).
			WithHint("ask a fresh reader with the same prompt, and leave its answer as it is")
	}
	return verifyCheck(juryrules.Check{
		ID: project.NewID(), QuestionHash: juryrules.Hash(req.Question), AuthorFamily: author, ReaderFamily: reader, Outcomes: outcomes, Reply: req.Reply,
	}, req.Question), nil
}

func familyOf(name string) (string, error) {
	if family := juryrules.Family(name); family != "" {
		return family, nil
	}
	return "", fault.Usage(fault.CodeInvalidInput, "%q is no model family", name).WithHint("name one such as anthropic, openai or google")
}

// VerifyReadRequest is a question and the record of a read.
type VerifyReadRequest struct {
	Question string `json:"question"`
	Check    Check  `json:"check"`
}

// VerifyRead says whether a record allows a question to be dispatched. It needs
// no project, and so cannot tell whether the record has served a dispatch.
func VerifyRead(_ context.Context, _ *memory.Memory, req VerifyReadRequest) (CheckResult, error) {
	if err := input.Check(&req, true); err != nil {
		return CheckResult{}, err
	}
	return verifyCheck(req.Check, req.Question), nil
}
