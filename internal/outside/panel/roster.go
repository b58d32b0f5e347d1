// Package panel knows who sits on this machine's juries, and how to ask each of
// them blind.
package panel

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/jury"
)

// mostJurors bounds the processes that a run starts at once.
const mostJurors = 26

// A Roster is the jurors and readers of this machine.
type Roster struct {
	Jurors  []Member `json:"jurors"`
	Readers []Member `json:"readers"`
}

// A Member is a juror or a reader. It has either a Command or a Preset.
type Member struct {
	Name   string `json:"name" need:"" limit:"title"`
	Family string `json:"family" need:"" limit:"title"`
	// Command gets the question on standard input, and replies on standard output.
	Command []string `json:"command,omitempty"`
	Preset  Preset   `json:"preset,omitempty"`
	Model   string   `json:"model,omitempty" limit:"title"`
	// Args are added to a preset's own.
	Args []string `json:"args,omitempty"`
}

// Seat returns all of m that may be stored and synced.
func (m Member) Seat() jury.Seat { return jury.Seat{Name: m.Name, Family: m.Family} }

// Problems lists what is wrong with m.
func (m Member) Problems() (problems []string) {
	if strings.TrimSpace(m.Family) != "" && jury.Family(m.Family) == "" {
		problems = append(problems, "family needs a letter or a digit")
	}
	switch {
	case (len(m.Command) > 0) == (m.Preset != ""):
		return append(problems, "give either command or preset")
	case m.Preset == "" && (m.Model != "" || len(m.Args) > 0):
		return append(problems, "model and args go with a preset; a command carries its own")
	case m.Preset == "" && strings.TrimSpace(m.Command[0]) == "":
		return append(problems, "command starts with no program")
	case m.Preset == Ollama && (m.Model == "" || m.Model == defaultModel):
		return append(problems, "model is missing")
	case m.Preset != "" && strings.TrimSpace(m.Model) == "":
		return append(problems, fmt.Sprintf("model is missing; %q leaves it to the client", defaultModel))
	case strings.HasPrefix(m.Model, "-"):
		return append(problems, "model cannot start with a dash")
	}
	return problems
}

// Problems lists what is wrong with r as a whole.
func (r Roster) Problems() (problems []string) {
	if len(r.Jurors) > mostJurors {
		return []string{fmt.Sprintf("jurors has %d entries, over the limit of %d", len(r.Jurors), mostJurors)}
	}
	for i, m := range r.Jurors {
		if m.Name != "" && slices.ContainsFunc(r.Jurors[:i], m.sameName) {
			problems = append(problems, fmt.Sprintf("jurors[%d]: another juror is called %q", i, text.Clip(m.Name, 60)))
		}
	}
	return problems
}

func (m Member) sameName(o Member) bool {
	return strings.EqualFold(strings.TrimSpace(m.Name), strings.TrimSpace(o.Name))
}

// Load reads the roster at path. Families come back in canonical spelling, and
// a program named by a relative path is taken from the roster's folder.
func Load(path string) (Roster, error) {
	var r Roster
	data, err := input.ReadFile(path, nil, "a roster", input.MaxRequest)
	if err != nil {
		return r, fault.From(err).WithHint("give the path of a roster, or run `dipper jury roster` for a proposal")
	}
	err = input.Decode(data, &r)
	if err == nil {
		// A roster stays on this machine, so a command may hold a key.
		err = input.Check(&r, true)
	}
	if err != nil {
		f := fault.From(err).WithHint("mend the roster; `dipper jury roster --help` shows its form")
		f.Message = path + ": " + f.Message
		return r, f
	}
	settle := func(members []Member) []Member {
		for i, m := range members {
			members[i].Name, members[i].Family = text.Line(m.Name, 4*input.MaxTitle), jury.Family(m.Family)
			if len(m.Command) > 0 && !filepath.IsAbs(m.Command[0]) && filepath.Base(m.Command[0]) != m.Command[0] {
				m.Command[0] = filepath.Join(filepath.Dir(path), m.Command[0])
			}
		}
		return append([]Member{}, members...)
	}
	return Roster{settle(r.Jurors), settle(r.Readers)}, nil
}

// Reader returns the first reader who is neither of the author's family nor on the panel.
func (r Roster) Reader(authorFamily string) (Member, bool) {
	for _, m := range r.Readers {
		if m.Family != authorFamily && !slices.ContainsFunc(r.Jurors, m.sameName) {
			return m, true
		}
	}
	return Member{}, false
}

// Missing names what r lacks for a run. The author's family is empty if it is not known yet.
func (r Roster) Missing(authorFamily string, needReader bool) []string {
	missing := []string{}
	switch {
	case len(r.Jurors) == 0:
		missing = append(missing, "jurors from two families: it has no juror")
	case !slices.ContainsFunc(r.Jurors, func(m Member) bool { return m.Family != r.Jurors[0].Family }):
		missing = append(missing, "a juror from a second family: all are from "+r.Jurors[0].Family)
	}
	if _, ok := r.Reader(authorFamily); needReader && !ok {
		missing = append(missing, text.Join(" and not from the author's family, ", "a reader who is not on the panel", authorFamily))
	}
	return missing
}
