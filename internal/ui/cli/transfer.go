package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/exporters"
	"github.com/dipper/dipper/internal/ui/schema"
	"github.com/dipper/dipper/memory"
)

func exportCommand(e *env) *cobra.Command {
	var req memory.ExportRequest
	c := e.command("export", `Write the whole project out: as a backup, as Markdown, or for Beads

The default format is the backup: every event, as JSON Lines, which
"dipper import" restores byte for byte. Markdown is a folder to read.`,
		"dipper export -o memory.jsonl", "dipper export --format markdown -o ../memory", "dipper export --format beads > issues.jsonl")
	choose(c, &req.Format, "format", "the `FORMAT`, the first by default")
	c.Flags().StringVarP(&req.Output, "output", "o", "", "write to this `PATH`, not to standard output")
	return c.do(func(ctx context.Context, m *memory.Memory) error {
		result, err := memory.Export(ctx, m, req)
		if err != nil {
			return err
		}
		if result.Path == "" && !e.json && !isTerminal(e.stdout) {
			return exporters.WriteLines(e.stdout, result.Lines)
		}
		return show(e, result, (*printer).exported)
	})
}

func (p *printer) exported(r memory.Exported) {
	for _, line := range r.Lines {
		p.body(string(line))
	}
	if r.Path != "" {
		unit := map[memory.ExportFormat]string{memory.ExportDipper: "event", memory.ExportMarkdown: "file", memory.ExportBeads: "record"}
		p.line("Wrote %s to %s", text.Count(r.Total, unit[r.Format]), r.Path)
	}
}

func schemaCommand(e *env) *cobra.Command {
	var req schema.Request
	var example bool
	c := e.command("schema [NAME]", `Print the JSON Schema and an example of an input

Without a NAME, it lists the inputs and the commands that read them.`,
		"dipper schema tranche", "dipper schema card --example > card.json").args(&req.Name)
	c.Flags().BoolVar(&example, "example", false, "print the example alone")
	c.ValidArgsFunction = func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
		for _, in := range schema.Inputs() {
			names = append(names, in.Name)
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
	return c.do(func(ctx context.Context, m *memory.Memory) error {
		if req.Name == "" && !example {
			return show(e, inputList{schema.Inputs(), len(schema.Inputs())}, (*printer).inputs)
		}
		in, err := schema.Describe(ctx, m, req)
		if err != nil {
			return err
		}
		whole := in.Example
		if !example {
			whole, err = json.Marshal(in)
			if err != nil {
				return fmt.Errorf("encode the schema: %w", err)
			}
		}
		return show(e, whole, (*printer).indented)
	})
}

type inputList struct {
	Inputs []schema.Input `json:"inputs"`
	Total  int            `json:"total"`
}

func (p *printer) inputs(l inputList) {
	table(p, l.Inputs, func(in schema.Input) []span { return []span{p.cyan(in.Name), plain(in.ReadBy)} })
}

func (p *printer) indented(value json.RawMessage) {
	var b bytes.Buffer
	_ = json.Indent(&b, value, "", "  ") // It was encoded a moment ago.
	p.body(b.String())
}
