package starview

import (
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
)

// OpenCards describes the cards of s that are not done, and the names that find no one card.
func OpenCards(v *index.View, s star.Star) (open, unknown []string) {
	for i, name := range s.Cards {
		switch c, err := project.FindCard(v, name); {
		case err != nil:
			unknown = append(unknown, fmt.Sprintf("cards[%d]: %s", i, fault.From(err).Message))
		case len(c.Conflicts()) > 0:
			open = append(open, fmt.Sprintf("%s (in conflict): %s", c.Callsign(), c.Title.Value()))
		case c.Status() != card.Done:
			open = append(open, fmt.Sprintf("%s (%s): %s", c.Callsign(), c.Status(), c.Title.Value()))
		}
	}
	return open, unknown
}

// StarProblems lists what keeps a stored star from driving a run. What came by
// sync or import was not checked on this machine.
func StarProblems(v *index.View, r star.Record) []string {
	_, unknown := OpenCards(v, r.Star())
	problems := append(r.Star().Problems(), unknown...)
	for _, c := range r.Conflicts() {
		problems = append(problems, "it was set on two machines at once, as "+session.Sides(c))
	}
	return problems
}

// Undrivable is the error for a star with problems. It is nil for none.
func Undrivable(name string, problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	return fault.Usage(fault.CodeNotDrivable, "star %s is not drivable", name).Because(problems...).
		WithHint("get its file with `dipper star show %[1]s --raw`, and save the right one with `dipper star set %[1]s --from FILE`", name)
}

// EvidenceOfStar selects a star's evidence, oldest first.
func EvidenceOfStar(name string) index.Filter { return index.Filter{Tag: name, OldestFirst: true} }

// A Snapshot is a drivable star as it stood at one time.
type Snapshot struct {
	Name     string    `json:"name"`
	Revision string    `json:"revision"`
	Star     star.Star `json:"star"`
	// Untrusted lists its commands that this machine had not approved.
	Untrusted []string `json:"untrusted"`
}

// SnapshotStar returns a star as it stands, or the reasons why it cannot drive a run.
func SnapshotStar(p *project.Project, v *index.View, name string) (Snapshot, error) {
	r, err := FindStar(v, name)
	if err != nil {
		return Snapshot{}, err
	}
	return Snapshot{Name: r.Name, Revision: r.Revision(), Star: r.Star(), Untrusted: UntrustedOf(p, r.Star())}, Undrivable(r.Name, StarProblems(v, r))
}

// UntrustedOf lists a star's commands that this machine has not approved.
func UntrustedOf(p *project.Project, s star.Star) []string {
	waiting := []string{}
	for _, command := range s.Commands() {
		if !p.Trusted(command) {
			waiting = append(waiting, command)
		}
	}
	return waiting
}

// FindAnyStar returns the star of that name, even if it was removed.
func FindAnyStar(v *index.View, name string) (star.Record, error) {
	r, ok := index.Stars().Get(v, strings.ToLower(strings.TrimSpace(name)))
	if !ok {
		return r, fault.Usage(fault.CodeUnknownStar, "there is no star %q", text.Clip(name, 80)).
			WithHint("list them with `dipper star list`, or write one with `dipper star set NAME --from FILE`")
	}
	return r, nil
}

// FindStar returns the star of that name, unless it was removed.
func FindStar(v *index.View, name string) (star.Record, error) {
	r, err := FindAnyStar(v, name)
	if err == nil && !r.Live() {
		err = fault.Usage(fault.CodeUnknownStar, "there is no star %q: %s removed it", r.Name, text.Line(r.Updated.Actor, 80)).
			WithHint("see its revisions with `dipper star history %s`, or write it again with `dipper star set`", r.Name)
	}
	return r, err
}
