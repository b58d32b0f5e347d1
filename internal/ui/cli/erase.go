package cli

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sync"
)

func quarantineCommand(e *env) *cobra.Command {
	return noun("quarantine", "See or destroy text that another machine has erased", quarantineShow(e), quarantineConfirm(e))
}

func keyCommand(e *env) *cobra.Command {
	return noun("key", "The key of an encrypted remote", keyShow(e))
}

// textFrom adds a flag whose file, or standard input, gives a text that must stay out of shell history.
func (c *command) textFrom(flag, usage string, into **string) {
	var name string
	c.Flags().StringVar(&name, flag, "", usage)
	c.then(func([]string) error {
		if !c.Flags().Changed(flag) {
			return nil
		}
		data, err := input.ReadFile(name, c.env.stdin, "the text of --"+flag, input.MaxText)
		if err != nil {
			return err
		}
		content, err := input.Text(data)
		*into = &content
		return inFile(name, err)
	})
}

func erase(e *env) *cobra.Command {
	var req memory.EraseRequest
	c := e.command("erase [REF...]", `Remove text for good, here, on the remote and on other machines

A REF, such as note:ID, progress:ID, card:CARD, library:NAME or conversation:ID,
loses all its text. --text-from gives words instead, one phrase on each line;
they go wherever they stand, in any case, and inside longer words too.

It shows what it will change and asks first. It cannot be undone. To hide a
mistake that is no secret, use "dipper note retract".`,
		`dipper erase note:3f9c2a1b --reason "held a password"`,
		`dipper erase --text-from names.txt --reason "a customer asked" --dry-run`).writes(&req.Authored)
	c.textFrom("text-from", "read the words from a `FILE`, or - for standard input", &req.Words)
	c.Flags().StringVar(&req.Reason, "reason", "", "say why, in `TEXT` that everyone who has the project will see")
	c.Flags().BoolVar(&req.Yes, "yes", false, "erase without asking")
	c.Flags().BoolVar(&req.DryRun, "dry-run", false, "show what would change, and write nothing")
	c.then(func(args []string) error {
		req.Refs = args
		if e.interactive() {
			req.Ask = func(would memory.Erased) error { return e.askToErase(c.Context(), would) }
		}
		return nil
	})
	return runTransfer(c, &req, &req.Transfer, orPersonal(c, "erase from your personal memory", memory.Erase), (*printer).erased)
}

func (e *env) askToErase(ctx context.Context, would memory.Erased) error {
	p := e.printer(e.stderr)
	p.erasedPlaces("This will erase", would)
	if err := p.flush(); err != nil {
		return err
	}
	answer, _ := e.prompt(ctx, bufio.NewScanner(e.stdin), "It cannot be undone. Erase? [y/N]") // No answer is a no.
	if strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes") {
		return nil
	}
	return fault.No(fault.CodeUnconfirmed, "nothing was erased").WithHint("answer yes, or pass --yes")
}

func (p *printer) erasedPlaces(verb string, r memory.Erased) {
	var places []string
	if r.Total > 0 {
		places = append(places, text.Count(r.Total, "event"))
	}
	if r.Conversations > 0 {
		places = append(places, text.Count(r.Conversations, "conversation"))
	}
	if r.Quarantined > 0 {
		places = append(places, "the quarantine")
	}
	p.line("%s text in %s.", verb, strings.Join(places, " and "))
	for _, c := range r.Changes {
		p.line("- %s  %s %s", p.cyan(text.Line(c.Ref, 80)), p.dim(c.Key+":"), c.Text)
	}
	if more := r.Total - len(r.Changes); more > 0 {
		p.line("%s", p.dim(fmt.Sprintf("(and %d more)", more)))
	}
}

func (p *printer) erased(r memory.Erased) {
	switch {
	case !r.Found():
		p.line("Nothing to erase: no text in this project matches.")
	case r.DryRun:
		p.erasedPlaces("This would erase", r)
	default:
		p.erasedPlaces("Erased", r)
	}
	if r.Remaining > 0 {
		p.line("%s", p.yellow("The words stay in the structure of "+text.Count(r.Remaining, "event")+", such as in an id or a status."))
	}
	for _, other := range r.Elsewhere {
		p.line("%s", p.yellow(fmt.Sprintf("The words also stand in %s outside this project: run `%s` with them too.",
			text.Count(other.Events, "event"), other.Command)))
	}
	if !r.Found() {
		return
	}
	switch {
	case r.DryRun || r.Total == 0:
	case r.Remote == memory.RemoteCurrent:
		p.line("The remote's history is replaced.")
	case r.Remote == memory.RemotePending:
		p.line("%s", p.yellow("The remote still holds the text, until `dipper sync` succeeds."))
	}
	p.heading("What erasing cannot do")
	for _, limit := range r.Limits {
		p.line("- %s", limit)
	}
}

const personalQuarantine = "use the quarantine of your personal memory"

func quarantineShow(e *env) *cobra.Command {
	var req memory.QuarantineRequest
	c := e.command("show [ID]", `Print the text that another machine has erased

Anyone who can push can erase, so this machine keeps the original for 14 days,
apart from memory. If the erasure was wrong, copy the text from here and write
it again.`, "dipper quarantine show").args(&req.ID)
	return run(c, &req, orPersonal(c, personalQuarantine, memory.ShowQuarantine), func(p *printer, r memory.Quarantine) {
		if len(r.Entries) == 0 {
			p.line("The quarantine is empty.")
		}
		for _, entry := range r.Entries {
			p.heading(entry.ID + ", kept until " + entry.Until.Format("2 Jan 2006"))
			for _, by := range entry.Erasures {
				p.line("Erased by %s %s: %s", text.Line(by.Actor, 60), p.ago(by.Time), text.Line(by.Reason, 400))
			}
			for _, t := range entry.Texts {
				p.line("%s  %s", p.cyan(text.Line(t.Ref, 80)), p.dim(text.Line(t.Key, 80)))
				for line := range strings.Lines(t.Text) {
					p.line("  %s", text.Safe(strings.TrimSuffix(line, "\n")))
				}
			}
		}
	})
}

func quarantineConfirm(e *env) *cobra.Command {
	var req memory.QuarantineRequest
	c := e.command("confirm [ID]", "Agree with an erasure, or with all, and destroy this machine's copy of the text", "dipper quarantine confirm").args(&req.ID)
	return run(c, &req, orPersonal(c, personalQuarantine, memory.ConfirmQuarantine), func(p *printer, r memory.QuarantineConfirmed) {
		if len(r.Confirmed) == 0 {
			p.line("The quarantine is empty.")
			return
		}
		p.line("Destroyed %s.", text.Count(r.Texts, "text"))
	})
}

func keyShow(e *env) *cobra.Command {
	c := e.command("show", `Print the key of this machine's encrypted remote, and nothing else

Keep it in a password manager. Another machine gives it with
"dipper connect REMOTE --key-from FILE", or in DIPPER_KEY.`, "dipper key show")
	return run(c, &struct{}{}, sync.ShowKey, func(p *printer, k sync.Key) { p.line("%s", k.Key) })
}
