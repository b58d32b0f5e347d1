package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/app"
	"github.com/dipper/dipper/internal/exporters"
	"github.com/dipper/dipper/internal/text"
)

func transferCommands(e *env) []*cobra.Command {
	return []*cobra.Command{importCommand(e), exportCommand(e), schemaCommand(e)}
}

func exportCommand(e *env) *cobra.Command {
	var req app.ExportRequest
	c := e.command("export", `Write the whole project out: as a backup, as Markdown, or for Beads

The default format is the backup: every event, as JSON Lines, which
"dipper import" restores byte for byte. Markdown is a folder to read.`,
		"dipper export -o memory.jsonl", "dipper export --format markdown -o ../memory", "dipper export --format beads > issues.jsonl")
	choose(c, &req.Format, "format", "the `FORMAT`, the first by default")
	c.Flags().StringVarP(&req.Output, "output", "o", "", "write to this `PATH`, not to standard output")
	return c.do(func(ctx context.Context, a *app.App) error {
		result, err := a.Export(ctx, req)
		if err != nil {
			return err
		}
		if result.Path == "" && !e.json && !isTerminal(e.stdout) {
			return exporters.WriteLines(e.stdout, result.Lines)
		}
		return show(e, result, (*printer).exported)
	})
}

func (p *printer) exported(r app.Exported) {
	for _, line := range r.Lines {
		p.body(string(line))
	}
	if r.Path != "" {
		unit := map[app.ExportFormat]string{app.ExportDipper: "event", app.ExportMarkdown: "file", app.ExportBeads: "record"}
		p.line("Wrote %s to %s", text.Count(r.Total, unit[r.Format]), r.Path)
	}
}

func schemaCommand(e *env) *cobra.Command {
	var req app.SchemaRequest
	var example bool
	c := e.command("schema [NAME]", `Print the JSON Schema and an example of an input

Without a NAME, it lists the inputs and the commands that read them.`,
		"dipper schema tranche", "dipper schema card --example > card.json").args(&req.Name)
	c.Flags().BoolVar(&example, "example", false, "print the example alone")
	c.ValidArgsFunction = func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
		for _, in := range app.Inputs() {
			names = append(names, in.Name)
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
	return c.do(func(ctx context.Context, a *app.App) error {
		if req.Name == "" && !example {
			return show(e, inputList{app.Inputs(), len(app.Inputs())}, (*printer).inputs)
		}
		in, err := a.Schema(ctx, req)
		if err != nil {
			return err
		}
		whole := in.Example
		if !example {
			if whole, err = json.Marshal(in); err != nil {
				return fmt.Errorf("encode the schema: %w", err)
			}
		}
		return show(e, whole, (*printer).indented)
	})
}

type inputList struct {
	Inputs []app.Input `json:"inputs"`
	Total  int         `json:"total"`
}

func (p *printer) inputs(l inputList) {
	table(p, l.Inputs, func(in app.Input) []span { return []span{p.cyan(in.Name), plain(in.ReadBy)} })
}

func (p *printer) indented(value json.RawMessage) {
	var b bytes.Buffer
	_ = json.Indent(&b, value, "", "  ") // It was encoded a moment ago.
	p.body(b.String())
}
