package cli

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	juryrules "github.com/dipper/dipper/internal/rules/jury"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/stars/jury"
)

// readExact returns a file's very bytes if it is UTF-8. UTF-16, which no model's
// client reads, is decoded.
func readExact(e *env, name, what string) (string, error) {
	// The text is measured once it is decoded.
	data, err := input.ReadFile(name, e.stdin, "a file that holds "+what+" of at most "+input.Size(input.MaxText), 4*input.MaxText)
	if err != nil {
		return "", err
	}
	decoded, err := input.Text(data)
	if exact := string(data); err == nil && utf8.ValidString(exact) && !strings.Contains(exact, "\x00") {
		return exact, nil
	}
	return decoded, inFile(name, err)
}

// question reads the file that the first argument names.
func (c *command) question(field *string) *command {
	return c.then(func(args []string) (err error) {
		*field, err = readExact(c.env, args[0], "a question")
		return err
	})
}

func readCheck(e *env, name string, check *juryrules.Check) error {
	err := decodeFile(e, name, check)
	if err == nil {
		err = inFile(name, input.Check(check, true))
	}
	if err != nil {
		return fault.From(err).WithHint("make the record again with `dipper jury record`")
	}
	return nil
}

// writeOutput puts content at path whole or not at all, and never over one of the command's inputs.
func writeOutput(path, content string, inputs ...string) error {
	existing, err := os.Stat(path)
	for _, name := range inputs {
		if in, inErr := os.Stat(name); err == nil && inErr == nil && os.SameFile(existing, in) {
			return fault.Usage(fault.CodeUsage, "the output would overwrite the input %s", name).WithHint("pass -o with another file")
		}
	}
	switch {
	case err == nil && !existing.Mode().IsRegular():
		// A device or a pipe is written to, not replaced.
		err = os.WriteFile(path, []byte(content), disk.FileMode)
	default:
		_, err = os.Stat(filepath.Dir(path))
		if err == nil {
			err = disk.Replace(path, []byte(content), true)
		}
	}
	if err != nil {
		return fault.Usage(fault.CodeUnwritableOutput, "cannot write %s: %w", path, err).WithHint("pass -o with a file in a folder that you can write to")
	}
	return nil
}

func juryNew(e *env) *cobra.Command {
	var req jury.NewQuestionRequest
	c := e.command("new", "Print the template of a question", "dipper jury new > question.md", "dipper jury new --label Q1 --label Q2")
	c.list(&req.Labels, "label", "add a decision with this `LABEL`")
	return run(c, &req, jury.NewQuestion, func(p *printer, r jury.Text) { p.body(r.Text) })
}

// labelled reads the question from the first argument, and adds --label and -o.
func (c *command) labelled(req *jury.BriefRequest, file *string, output string) *string {
	c.args(file).question(&req.Question).list(&req.Labels, "label", "each `LABEL` of the question, exactly once")
	return c.Flags().StringP("output", "o", "", output)
}

func juryBrief(e *env) *cobra.Command {
	var req jury.BriefRequest
	var file string
	c := e.command("brief QUESTION", `Write the prompt with which a reader checks a question for neutrality

"jury run" does this by itself; brief, record and verify are for a reader that
you ask in some other way. They need no linked project.`, "dipper jury brief question.md --label Q1 --label Q2 -o prompt.md")
	output := c.labelled(&req, &file, "write the prompt to this `FILE`, not to standard output")
	return c.do(func(ctx context.Context, m *memory.Memory) error {
		r, err := jury.Brief(ctx, m, req)
		if err != nil {
			return err
		}
		if *output == "" || *output == "-" {
			return show(e, r, func(p *printer, r jury.Text) { p.exactly(r.Text) })
		}
		if err := writeOutput(*output, r.Text, file); err != nil {
			return err
		}
		return show(e, r, func(p *printer, _ jury.Text) {
			p.line("Wrote %s. Give it to a fresh model of another family than the author's, then run `dipper jury record`.", *output)
		})
	})
}

func juryRecord(e *env) *cobra.Command {
	var req jury.RecordReadRequest
	var file, reply string
	c := e.command("record QUESTION", `Tie a reader's answer to the exact question that it read

Exit 0: every label passes. 1: one leans. 2: the input is invalid, the families
are equal or a file failed; an existing record is then left as it was.`,
		"dipper jury record question.md --author-family claude --reader-family gemini --reply reply.txt -o check.json")
	output := c.labelled(&req.BriefRequest, &file, "write the record to this `FILE`")
	c.text(&req.AuthorFamily, "author-family", "the `FAMILY` of the model that wrote the question")
	c.text(&req.ReaderFamily, "reader-family", "the `FAMILY` of the model that read it")
	c.text(&reply, "reply", "the `FILE` with the reader's untouched answer, or - for standard input")
	return c.needs("author-family", "reader-family", "reply", "output").do(func(ctx context.Context, m *memory.Memory) (err error) {
		req.Reply, err = readExact(e, reply, "an answer")
		if err != nil {
			return err
		}
		r, err := jury.RecordRead(ctx, m, req)
		if err != nil {
			return err
		}
		record, err := json.MarshalIndent(r.Check, "", "  ")
		if err != nil {
			return err
		}
		if *output == "-" {
			return show(e, r, func(p *printer, _ jury.CheckResult) { p.body(string(record)) })
		}
		if err := writeOutput(*output, string(record)+"\n", file, reply); err != nil {
			return err
		}
		return show(e, r, (*printer).neutrality)
	})
}

func juryVerify(e *env) *cobra.Command {
	var req jury.VerifyReadRequest
	c := e.command("verify QUESTION CHECK", `Say whether a record allows a question to be dispatched

Exit 0: it does. 1: it failed, is stale or is unusable. 2: it is malformed.`, "dipper jury verify question.md check.json").question(&req.Question)
	c.then(func(args []string) error { return readCheck(e, args[1], &req.Check) })
	return run(c, &req, jury.VerifyRead, (*printer).neutrality)
}

func (p *printer) neutrality(r jury.CheckResult) {
	if r.Standing == juryrules.Passed {
		p.line("%s a reader from %s found the question neutral; dispatch is allowed", p.green("passed:"), r.Check.ReaderFamily)
		return
	}
	p.line("%s dispatch is not allowed", p.red(string(r.Standing)+":"))
	for _, reason := range r.Reasons {
		p.line("- %s", reason)
	}
}
