package herdr

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
)

// A pane is what Herdr knows of one.
type pane struct {
	ID         string `json:"pane_id"`
	Terminal   string `json:"terminal_id"`
	Agent      string `json:"agent"`
	Status     string `json:"agent_status"`
	Dir        string `json:"cwd"`
	Foreground string `json:"foreground_cwd"`
}

// folder is where the pane's program works, which need not be where its shell is.
func (p pane) folder() string { return cmp.Or(p.Foreground, p.Dir) }

func (h Host) look(ctx context.Context) (pane, error) {
	if h.pane == "" || strings.HasPrefix(h.pane, "-") {
		return pane{}, fault.No(fault.CodeNoPane, "no pane had the focus").WithHint("open the picker from the agent's pane")
	}
	out, err := h.run(ctx, "pane", "get", h.pane)
	if err != nil {
		return pane{}, err
	}
	var said reply
	if json.Unmarshal([]byte(out), &said) != nil || said.Result == nil || said.Result.Pane.ID == "" {
		return pane{}, trouble("Herdr's account of the pane cannot be read")
	}
	return said.Result.Pane, nil
}

// A Draft is the unsent prompt in the pane that had the focus.
type Draft struct {
	host Host
	// opened is the pane as it was when the picker opened.
	opened pane
}

// Focused returns the draft of the pane that had the focus, and that pane's
// folder if it is known. If Herdr cannot tell of the pane, the draft says so when it is looked at.
func (h Host) Focused(ctx context.Context) (d Draft, dir string) {
	opened, _ := h.look(ctx)
	return Draft{h, opened}, cmp.Or(opened.folder(), h.dir)
}

// Look names the agent if its draft can take a paste just now, and otherwise says why not.
func (d Draft) Look(ctx context.Context) (string, error) {
	now, err := d.host.look(ctx)
	if err != nil {
		return "", err
	}
	no := func(hint, format string, args ...any) (string, error) {
		return "", fault.No(fault.CodeNotIdle, format, args...).WithHint("nothing was inserted; %s", hint)
	}
	agent := map[string]string{"claude": "Claude Code", "codex": "Codex"}[now.Agent]
	switch {
	case now.Terminal != d.opened.Terminal || now.folder() != d.opened.folder():
		return no("open the picker again", "the pane has changed since the picker opened")
	case agent == "":
		return no("copy a callsign with y instead", "the pane runs %s, not Codex or Claude Code", cmp.Or(text.Line(now.Agent, 40), "no agent"))
	case now.Status == "idle" || now.Status == "done": // Done is idle, and not yet looked at.
		return agent, nil
	case now.Status == "working":
		return no("try again when it is idle", "%s is working", agent)
	case now.Status == "blocked":
		return no("answer it first", "%s has a dialog open", agent)
	}
	return no("try again when it is idle", "Herdr cannot tell whether %s is idle", agent)
}

// Insert pastes briefs into the draft, if a look just beforehand allows it.
func (d Draft) Insert(ctx context.Context, briefs []string) error {
	pasted := pasteOf(briefs)
	if _, err := d.Look(ctx); err != nil {
		return err
	}
	return d.host.paste(ctx, pasted)
}

// mostPasted is the bytes in the longest paste.
const mostPasted = 10 << 10

// pasteOf puts briefs on one line with no control character. Where a program
// has not asked for pastes to be marked, Herdr sends them as keys, and a line
// break would be Enter. The words that open it keep stored text from being
// taken for a slash command or a shell escape, and the space that ends it
// closes any completion.
func pasteOf(briefs []string) string {
	parts := []string{"Context from Dipper (`dipper card show CARD` has the rest; `dipper start CARD` claims a card):"}
	for _, brief := range briefs {
		var lines []string
		for line := range strings.Lines(brief) {
			lines = append(lines, text.Line(line, mostPasted))
		}
		parts = append(parts, "[ "+text.Join(" | ", lines...)+" ]")
	}
	return text.Clip(strings.Join(parts, " "), mostPasted-1) + " "
}
