package session

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
)

// A Situation is all that a card's brief draws on.
type Situation struct {
	Now  time.Time
	Card card.Card
	// Standing says in a line how the reader stands to the card.
	Standing string
	// Problems are what is wrong besides the card's own conflicts.
	Problems []string
	// Ancestors run from the parent upwards.
	Ancestors []card.Card
	// Next is the latest progress that named a next step.
	Next Progress
	// Checkpoint and Handoff are the latest of each, or zero.
	Checkpoint, Handoff Progress
	// Withheld is true if that handoff did not get the status it asked for.
	Withheld bool
	// Interruptions tell of work sessions that have not handed off.
	Interruptions []Interruption
	DeadEnds      Lines
	// Evidence is the latest result of each command.
	Evidence     Lines
	Changes      Lines
	Dependencies Lines
	Children     Lines
	Decisions    Lines
	// Notes are questions, assumptions and observations.
	Notes   Lines
	Sources []Source
}

// Lines are the first of Total items, most relevant first.
type Lines struct {
	Items []string
	Total int
}

// Section returns the lines as a part of a brief.
func (l Lines) Section(title, ref string, clip int) Section {
	return Section{Title: title, Items: l.Items, Unlisted: max(0, l.Total-len(l.Items)), Ref: ref, Clip: clip}
}

// An Interruption is what happened in a worktree after the last word of a work
// session. Only the machine it ran on can tell.
type Interruption struct {
	Actor string
	// Worktree is where it ran, if that is not where the reader is.
	Worktree string
	Commits  []string
	Files    []string
}

// A Source is a Library document that a card requires.
type Source struct {
	Name, Why, Text string
}

// mostSources is how many documents are named as reads of their own. The rest
// are bound into one, so that the list of reads stays bounded.
const mostSources = 20

func (s Source) read() Read {
	why := text.Line(s.Why, 200)
	if why == "" {
		why = "a source of this card"
	}
	return Read{"library:" + s.Name, why, len(text.Pages(s.Text, PageSize))}
}

// Brief fits the situation into a brief, between sections of the caller's.
func (s Situation) Brief(before, after []Section) Brief {
	b := Compose(slices.Concat(before, s.Sections(), after), BriefSize)
	for _, source := range s.Sources[:min(len(s.Sources), mostSources)] {
		b.Reads = append(b.Reads, source.read())
	}
	return b
}

// Sections returns the parts of the card's brief, in order of priority.
func (s Situation) Sections() []Section {
	content := s.Card.Content()
	deadEnds := s.DeadEnds.Section("Dead ends", s.ref("dead-ends"), 0)
	deadEnds.Must = "what has already failed"
	changes := s.Changes.Section("Changed by others", "", 160)
	changes.Rest = func(int) string { return "dipper card history " + s.Card.Callsign() }
	return []Section{
		s.heading(content),
		s.problems(),
		s.next(),
		s.about(content),
		{Title: "Acceptance", Items: content.Acceptance, Ref: s.ref("acceptance"), Must: "how to tell that the card is done"},
		{Title: "Constraints", Items: s.constraints(content), Ref: s.ref("constraints"), Must: "what must not break"},
		deadEnds,
		s.handoff(),
		s.checkpoint(),
		s.Evidence.Section("Evidence", s.ref("evidence"), 200),
		changes,
		s.Dependencies.Section("Waiting on", s.ref("dependencies"), 120),
		s.Children.Section("Unfinished children", s.ref("children"), 120),
		s.Decisions.Section("Decisions", s.ref("decisions"), 280),
		s.sources(),
		s.Notes.Section("Notes", s.ref("notes"), 200),
	}
}

func (s Situation) ref(part string) string { return part + ":" + s.Card.Callsign() }

func (s Situation) heading(content card.Content) Section {
	title := fmt.Sprintf("# %s: %s", s.Card.Callsign(), text.Line(content.Title, 4*500))
	return Section{Items: []string{title, s.Standing}, Ref: "card:" + s.Card.Callsign(), Clip: 240, Apart: true}
}

func (s Situation) problems() Section {
	var items []string
	if s.Card.IsRetired() {
		items = append(items, "Retired: "+s.Card.Retired.Reason)
	}
	if s.Card.Status() == card.Blocked {
		items = append(items, text.Join(": ", "Blocked", s.Card.LastStatus.Reason))
	}
	if s.Card.Drifted() {
		items = append(items, "The card's contract changed after it was marked "+string(s.Card.Status())+".")
	}
	if n := len(s.Card.Waivers); n > 0 {
		items = append(items, "Waiver: "+s.Card.Waivers[n-1].String())
	}
	for _, d := range s.Card.DroppedChecks {
		if !d.Accepted {
			items = append(items, "The "+d.String()+".")
		}
	}
	for _, c := range s.Card.Conflicts() {
		items = append(items, fmt.Sprintf("Conflict in %s: %s. Settle it: %s", c.Field, Sides(c), s.Card.Settle(c.Field)))
	}
	return Section{Title: "Problems", Items: append(items, s.Problems...), Ref: s.ref("problems"), Clip: 280}
}

// Sides writes the values of a conflict, shortened, each with its author.
func Sides(c event.Conflict) string {
	sides := make([]string, len(c.Values))
	for i, w := range c.Values {
		sides[i] = fmt.Sprintf(`"%s" (%s)`, text.Line(w.Value, 60), text.Line(w.Actor, 40))
	}
	return strings.Join(sides, " or ")
}

func (s Situation) next() Section {
	next := Section{Title: "Next step", Ref: s.ref("next"), Must: "the next step"}
	if s.Next.Next == "" || s.Card.Status().Finishes() {
		return next
	}
	if s.Next.Clock < max(s.Checkpoint.Clock, s.Handoff.Clock) {
		next.Title += " (named before the latest progress)"
	}
	next.Items = []string{s.Next.Next}
	return next
}

func (s Situation) about(content card.Content) Section {
	var items []string
	add := func(label, value string) {
		if value != "" {
			items = append(items, label+": "+value)
		}
	}
	add("Purpose", content.Purpose)
	add("Why now", content.WhyNow)
	add("Must bring together", content.Integration)
	if len(s.Ancestors) > 0 {
		add("Part of", s.Ancestors[0].Callsign()+" "+text.Line(s.Ancestors[0].Title.Value(), 100))
	}
	add("Paths", strings.Join(content.Paths, ", "))
	add("Checks", strings.Join(content.Checks, "; "))
	add("Tier", content.Tier)
	// However long, the card's own description must leave room for its contract.
	return Section{Title: "About", Items: items, Ref: s.ref("about"), Clip: max(120, 900/max(1, len(items)))}
}

func (s Situation) constraints(content card.Content) []string {
	items := content.Constraints
	stated := map[string]bool{}
	for _, c := range items {
		stated[c] = true
	}
	for _, a := range s.Ancestors {
		for _, c := range a.Constraints.Values() {
			if !stated[c] {
				items = append(items, c+" (from "+a.Callsign()+")")
				stated[c] = true
			}
		}
	}
	return items
}

func (s Situation) byline(p Progress) string {
	return text.Line(p.Actor, 40) + ", " + text.Ago(p.Time, s.Now)
}

func (s Situation) handoff() Section {
	h := s.Handoff
	section := Section{Ref: s.ref("handoff"), Clip: 600}
	if h.ID == "" {
		return section
	}
	outcome := string(h.Status)
	if s.Withheld {
		outcome += " was asked for, and not granted"
	}
	section.Title = fmt.Sprintf("Last handoff (%s, %s)", s.byline(h), outcome)
	section.Items = []string{h.Summary, "Code: " + h.Code.String()}
	if len(h.Commits) > 0 {
		short := make([]string, len(h.Commits))
		for i, c := range h.Commits {
			short[i] = fmt.Sprintf("%.8s", c)
		}
		section.Items = append(section.Items, "Commits: "+strings.Join(short, " "))
	}
	if h.Integration != "" {
		section.Items = append(section.Items, "Integration: "+h.Integration)
	}
	return section
}

func (s Situation) checkpoint() Section {
	section := Section{Ref: s.ref("checkpoint"), Clip: 500}
	if s.Checkpoint.Clock > s.Handoff.Clock {
		section.Title = fmt.Sprintf("Last checkpoint (%s, no handoff since)", s.byline(s.Checkpoint))
		section.Items = []string{s.Checkpoint.Summary}
	}
	for _, i := range s.Interruptions {
		if section.Title == "" {
			section.Title = fmt.Sprintf("Work by %s, with no checkpoint or handoff", text.Line(i.Actor, 40))
		}
		where := " since: "
		if i.Worktree != "" {
			where = " since, in " + i.Worktree + ": "
		}
		if len(i.Commits) > 0 {
			section.Items = append(section.Items, text.Count(len(i.Commits), "commit")+where+strings.Join(i.Commits, "; "))
		}
		if len(i.Files) > 0 {
			section.Items = append(section.Items, text.Count(len(i.Files), "file")+" changed"+where+strings.Join(i.Files, ", "))
		}
	}
	return section
}

func (s Situation) sources() Section {
	section := Section{Title: "Required reading", Ref: s.ref("sources"), Must: "the card's required sources"}
	var appendix strings.Builder
	for i, source := range s.Sources {
		r := source.read()
		item := "dipper read " + r.Ref
		if r.Pages > 1 {
			item += fmt.Sprintf(" (%d pages)", r.Pages)
		}
		section.Items = append(section.Items, text.Join(": ", item, source.Why))
		if i >= mostSources {
			fmt.Fprintf(&appendix, "\n## %s\n%s\n", r.Ref, source.Text)
		}
	}
	section.Appendix = appendix.String()
	return section
}
