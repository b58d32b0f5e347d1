package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/memory/notes"
	"github.com/dipper/dipper/internal/stars/jury"
)

// A JuryUse is a card or a commit that was built on a ruling.
type JuryUse struct {
	Card     string       `json:"card,omitempty"`
	Callsign string       `json:"callsign,omitempty"`
	Title    string       `json:"title,omitempty"`
	Status   cards.Status `json:"status,omitempty"`
	Commit   string       `json:"commit,omitempty"`
	// Pick is the ruling that it was built on.
	Pick string `json:"pick"`
}

func juryUse(v *index.View, u jury.Use) JuryUse {
	use := JuryUse{Card: u.Card, Commit: u.Commit, Pick: u.Pick}
	if c, ok := index.Cards().Get(v, u.Card); ok {
		use.Callsign, use.Title, use.Status = c.Callsign(), c.Title.Value(), c.Status()
	}
	return use
}

// String names the work, and the pick that it rests on.
func (u JuryUse) String() string {
	if u.Commit != "" {
		return fmt.Sprintf("commit %.8s, on %s", u.Commit, u.Pick)
	}
	return fmt.Sprintf("%s [%s], on %s", cards.Callsign(u.Card), u.Status, u.Pick)
}

// UseRequest records work that was built on a ruling. Without a label, it was
// built on every ruling of the run.
type UseRequest struct {
	JuryTarget
	Card   string `json:"card,omitempty"`
	Commit string `json:"commit,omitempty"`
	Authored
}

// Problems lists what is wrong with r.
func (r UseRequest) Problems() []string {
	if strings.TrimSpace(r.Card+r.Commit) == "" {
		return []string{"give --card or --commit"}
	}
	return nil
}

// UseJury records that a card or a commit was built on a ruling, which then
// stands in its brief and in `why` as a decision.
func (a *App) UseJury(ctx context.Context, req UseRequest) (JuryChange, error) {
	return command(ctx, a, &req, func(p *project) (JuryChange, error) {
		var commit string
		var record func(*index.View) []event.Draft
		if req.Commit != "" {
			var err error
			if commit, record, err = p.recordCommit(ctx, req.Commit); err != nil {
				return JuryChange{}, err
			}
		}
		return p.changeJury(ctx, req.Run, func(a *amendment) error {
			card, badCard := findCardID(a.view, req.Card)
			decisions, badRuling := a.run.Usable(req.Label)
			if err := cmp.Or(badCard, badRuling); err != nil {
				return err
			}
			for _, d := range decisions {
				if err := a.use(d, card, commit); err != nil {
					return err
				}
			}
			// A record lets `why` follow the commit through a rebase.
			if record != nil {
				a.drafts = append(a.drafts, record(a.view)...)
			}
			return nil
		})
	})
}

// use records that a card, a commit or both were built on a decision.
func (a *amendment) use(d jury.Decision, card, commit string) error {
	for _, used := range []jury.Used{{Card: card}, {Commit: commit}} {
		used.Label, used.Pick = d.Label, d.Pick()
		if used.Card+used.Commit == "" || slices.ContainsFunc(d.Uses, func(u jury.Use) bool { return u.Used == used }) {
			continue
		}
		if err := a.add(used); err != nil {
			return err
		}
	}
	return a.relay(d.Label)
}

// commitRulings returns, as decisions, the rulings that some commits were built
// on. They are no stored notes: the ID of each is that of its run.
func commitRulings(v *index.View, commits ...string) (rulings []notes.Note) {
	for _, commit := range commits {
		for _, r := range index.Juries().Keyed(v, index.RulingKey(commit), index.Page{}) {
			for _, d := range r.Decisions() {
				at := slices.IndexFunc(d.Uses, func(u jury.Use) bool { return u.Commit == commit })
				if at < 0 {
					continue
				}
				n := notes.Note{ID: r.ID, Kind: notes.Decision, Text: d.Line(), Added: d.Uses[at].Stamp}
				if built := d.Uses[at].Pick; built != d.Pick() {
					n.Text = "Built on " + built + ", since overturned: " + n.Text
				}
				if !slices.ContainsFunc(rulings, func(o notes.Note) bool { return o.Text == n.Text }) {
					rulings = append(rulings, n)
				}
			}
		}
	}
	return rulings
}
