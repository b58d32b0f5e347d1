package app

import (
	"cmp"
	"context"
	"strings"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/input"
	"github.com/dipper/dipper/internal/stars/jury"
)

// A JuryText is a question's template, or a reader's prompt.
type JuryText struct {
	Text   string   `json:"text"`
	Labels []string `json:"labels"`
}

// NewQuestionRequest asks for a template, with one decision for each label.
type NewQuestionRequest struct {
	Labels []string `json:"labels,omitempty" limit:"title"`
}

// NewQuestion returns a question to fill in. It needs no project.
func (a *App) NewQuestion(_ context.Context, req NewQuestionRequest) (JuryText, error) {
	labels := each(splitCommas(req.Labels), strings.ToUpper)
	template := jury.Template(labels)
	if len(jury.MatchLabels(template, labels)) > 0 {
		return JuryText{}, fault.Usage("invalid-input", "a label is a letter and a number, and is given once").WithHint("pass --label Q1 --label Q2")
	}
	return JuryText{template, labels}, nil
}

// splitCommas lets one value stand for several: "Q1,Q2".
func splitCommas(values []string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(values, " "), ",", " "))
}

// JuryBriefRequest is a question with each of its labels.
type JuryBriefRequest struct {
	Question string   `json:"question" need:""`
	Labels   []string `json:"labels,omitempty" limit:"title"`
}

// labels returns the question's labels if the request gives each of them once.
func (r JuryBriefRequest) labels() ([]string, error) {
	labels, hint := jury.Labels(r.Question), "the question has no labelled headings, so leave --label out"
	if labels[0] == "" {
		labels = []string{}
	} else {
		hint = "pass --label " + strings.Join(labels, " --label ")
	}
	return labels, fault.Invalid(jury.MatchLabels(r.Question, splitCommas(r.Labels)), hint)
}

// JuryBrief returns the prompt of a question's reader. It needs no project.
func (a *App) JuryBrief(_ context.Context, req JuryBriefRequest) (JuryText, error) {
	if err := input.Check(&req, true); err != nil {
		return JuryText{}, err
	}
	labels, err := req.labels()
	if err != nil {
		return JuryText{}, err
	}
	matters, _ := jury.Parse(req.Question, jury.Sentinel) // The sentinel and the options are the run's to insist on.
	a.warnOfLeans(req.Question, matters)
	return JuryText{jury.Brief(req.Question), labels}, nil
}

func (a *App) warnOfLeans(question string, matters []jury.Matter) []string {
	warnings := jury.Warnings(question, matters)
	for _, w := range warnings {
		a.warn("%s", w)
	}
	return listed(warnings)
}

// RecordReadRequest is a reader's answer to a question's brief.
type RecordReadRequest struct {
	JuryBriefRequest
	AuthorFamily string `json:"authorFamily" need:"" limit:"title"`
	ReaderFamily string `json:"readerFamily" need:"" limit:"title"`
	Reply        string `json:"reply" need:""`
}

// A CheckResult is the record of a read, and whether it allows a dispatch.
type CheckResult struct {
	Standing jury.Standing `json:"standing"`
	// Reasons say why it has not passed.
	Reasons []string   `json:"reasons"`
	Check   jury.Check `json:"check"`
}

// ExitCode is 0 only if dispatch is allowed.
func (r CheckResult) ExitCode() int { return exitCode(r.Standing == jury.Passed) }

func verifyCheck(c jury.Check, question string) CheckResult {
	standing, reasons := c.Verify(question)
	return CheckResult{standing, listed(reasons), c}
}

// RecordRead makes the record of a read. It needs no project, and stores nothing.
func (a *App) RecordRead(_ context.Context, req RecordReadRequest) (CheckResult, error) {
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
		return CheckResult{}, fault.Usage("same-family", "the reader and the author are both of the family %s", author).
			WithHint("have a model of another family read the question")
	}
	outcomes, err := jury.ParseRead(req.Question, req.Reply)
	if err != nil {
		return CheckResult{}, fault.Usage("malformed-read", "the reader's answer is malformed: %w", err).
			WithHint("ask a fresh reader with the same prompt, and leave its answer as it is")
	}
	return verifyCheck(jury.Check{
		ID: newID(), QuestionHash: jury.Hash(req.Question), AuthorFamily: author, ReaderFamily: reader, Outcomes: outcomes, Reply: req.Reply,
	}, req.Question), nil
}

func familyOf(name string) (string, error) {
	if family := jury.Family(name); family != "" {
		return family, nil
	}
	return "", fault.Usage("invalid-input", "%q is no model family", name).WithHint("name one such as anthropic, openai or google")
}

// VerifyReadRequest is a question and the record of a read.
type VerifyReadRequest struct {
	Question string     `json:"question"`
	Check    jury.Check `json:"check"`
}

// VerifyRead says whether a record allows a question to be dispatched. It needs
// no project, and so cannot tell whether the record has served a dispatch.
func (a *App) VerifyRead(_ context.Context, req VerifyReadRequest) (CheckResult, error) {
	if err := input.Check(&req, true); err != nil {
		return CheckResult{}, err
	}
	return verifyCheck(req.Check, req.Question), nil
}
