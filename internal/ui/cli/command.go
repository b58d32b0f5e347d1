package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/memory"
)

// A command is a cobra command that is being put together.
//
// Its usage line is also its rule for arguments: NAME is needed, [NAME] is not,
// and NAME... takes the rest. An argument called CARD completes to card names.
type command struct {
	*cobra.Command
	env *env
	// steps fill in the request, in order, once the flags are parsed.
	steps []func(args []string) error
}

// command starts a command. The first line of help is its summary.
func (e *env) command(use, help string, examples ...string) *command {
	short, _, _ := strings.Cut(help, "\n")
	c := &command{env: e, Command: &cobra.Command{
		Use: use, Short: short, Long: help, Example: "  " + strings.Join(examples, "\n  "),
	}}
	c.Args = func(_ *cobra.Command, args []string) error { return c.count(args) }
	c.ValidArgsFunction = c.complete
	return c
}

func (c *command) placeholders() []string { return strings.Fields(c.Use)[1:] }

func (c *command) count(args []string) error {
	names := c.placeholders()
	if len(args) > len(names) && !strings.Contains(c.Use, "...") {
		return c.surplus(args)
	}
	// With --from, the JSON may give what the arguments do not.
	if from := c.Flags().Lookup("from"); len(args) < len(names) && names[len(args)][0] != '[' && (from == nil || !from.Changed) {
		return c.misuse("%s is missing", strings.TrimSuffix(names[len(args)], "..."))
	}
	return c.dashForText(args)
}

func (c *command) misuse(format string, args ...any) error { return misuse(c.Command, format, args...) }

func misuse(cmd *cobra.Command, format string, args ...any) error {
	e := fault.Usage(fault.CodeUsage, format, args...).WithHint("run `%s --help`", cmd.CommandPath())
	if example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n"); example != "" {
		e.Hint = "for example `" + example + "`; " + e.Hint + " for more"
	}
	return e
}

// then adds a step.
func (c *command) then(step func(args []string) error) *command {
	c.steps = append(c.steps, step)
	return c
}

// args puts the arguments that were given into fields, in order.
func (c *command) args(fields ...*string) *command {
	return c.then(func(args []string) error {
		for i, arg := range args[:min(len(args), len(fields))] {
			*fields[i] = arg
		}
		return nil
	})
}

// from adds --from, which reads the request as JSON. Call it after args, so
// that arguments win over the file as flags do.
func from[Q any](c *command, req *Q) {
	var name string
	c.Flags().StringVar(&name, "from", "", "read the request from a JSON `FILE`, or - for standard input")
	c.then(func([]string) error {
		if !c.Flags().Changed("from") {
			return nil
		}
		return decodeFile(c.env, name, req)
	})
}

// decodeFile reads a JSON request from the named file, or from standard input for "-".
func decodeFile[Q any](e *env, name string, req *Q) error {
	data, err := input.ReadFile(name, e.stdin, "a request", input.MaxRequest)
	if err != nil {
		return err
	}
	return inFile(name, input.Decode(data, req))
}

// inFile says which file an error is about.
func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	f := fault.From(err)
	f.Message = input.Label(name) + ": " + f.Message
	return f
}

// writes adds the flags of a command that stores text.
func (c *command) writes(author *memory.Authored) *command {
	c.Flags().BoolVar(&author.AllowSecret, "allow-secret", false, "store text even if it looks like a credential")
	return c
}

// do finishes a command that runs its steps and then act.
func (c *command) do(act func(context.Context, *memory.Memory) error) *cobra.Command {
	c.RunE = func(cmd *cobra.Command, args []string) error {
		for i := range args {
			args[i] = strings.TrimPrefix(args[i], shield)
		}
		for _, step := range c.steps {
			if err := step(args); err != nil {
				return err
			}
		}
		m, err := c.env.chosenMemory(cmd.Context())
		if err != nil {
			return err
		}
		return act(cmd.Context(), m)
	}
	return c.Command
}

// run finishes a command that calls one use case and shows its result.
func run[Q, R any](c *command, req *Q, call func(context.Context, *memory.Memory, Q) (R, error), render func(*printer, R)) *cobra.Command {
	return c.do(calling(c, req, call, render))
}

// calling returns the act that calls a use case with req, as it is by then, and shows the result.
func calling[Q, R any](c *command, req *Q, call func(context.Context, *memory.Memory, Q) (R, error), render func(*printer, R)) func(context.Context, *memory.Memory) error {
	return func(ctx context.Context, m *memory.Memory) error {
		result, err := call(ctx, m, *req)
		if err != nil {
			return err
		}
		return show(c.env, result, render)
	}
}

// An answer is a result that may be a no: it is shown, and sets the exit code.
type answer interface {
	ExitCode() int
}

// A receipt is the result of a write.
type receipt interface {
	Unsent() int
}

// show prints a result, as JSON or for a reader.
func show[R any](e *env, result R, render func(*printer, R)) error {
	return e.show(result, func(p *printer) { render(p, result) })
}

// show is kept apart from the type of a result, so that the binary has it once and not once a command.
func (e *env) show(result any, render func(*printer)) error {
	var err error
	if e.json {
		err = writeJSON(e.stdout, result)
	} else {
		p := e.printer(e.stdout)
		render(p)
		err = p.flush()
		if r, ok := result.(receipt); ok && r.Unsent() > 0 {
			p = e.printer(e.stderr)
			p.line("%s", p.dim("unsynced: "+text.Count(r.Unsent(), "event")))
			_ = p.flush() // The write stands.
		}
	}
	if a, ok := result.(answer); ok && err == nil && a.ExitCode() != 0 {
		return exitCode(a.ExitCode())
	}
	return err
}

// noun returns a command that only holds verbs.
func noun(use, help string, verbs ...*cobra.Command) *cobra.Command {
	short, _, _ := strings.Cut(help, "\n")
	cmd := &cobra.Command{Use: use, Short: short, Long: help, Args: cobra.ArbitraryArgs, RunE: needVerb}
	cmd.FParseErrWhitelist.UnknownFlags = true // The mistyped verb is the news, not its flags.
	cmd.AddCommand(verbs...)
	if len(verbs) > 0 {
		cmd.Example, _, _ = strings.Cut(verbs[0].Example, "\n")
	}
	return cmd
}
