package session

import (
	"fmt"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
)

// A Situation is all that a card's brief draws on.
type Situation struct {
	Now  time.Time
	Card card.Card
	// Standing says in a line how the reader stands to the card.
	Standing string
	// Leads open the brief, whole or as a required read: news that changes what
	// the reader should do. Each opens with words of ours.
	Leads []string
	// Doubts are reasons not to rely on the card's proof, a sentence each.
	Doubts []string
	// History quotes a conversation that left work with no handoff.
	History History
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
	// Rules are the standing instructions that apply.
	Rules    Rules
	Personal Personal
	// DeadEnds bear on the card. OtherDeadEnds counts the project's others, and
	// has the newest few that are project-wide.
	DeadEnds, OtherDeadEnds Lines
	// FinishedDependencies and FinishedSiblings tell how those cards were left, and
	// EarlierWork does so for other cards, done or retired, that had the same paths.
	FinishedDependencies, FinishedSiblings, EarlierWork Lines
	// Evidence is the latest result of each command.
	Evidence     Lines
	Changes      Lines
	Dependencies Lines
	Children     Lines
	Decisions    Lines
	// Notes are questions, assumptions and observations.
	Notes   Lines
	Sources []Source
	// Reserved is how many of the brief's bytes are kept free for other text.
	Reserved int
}

// Lines are the first of Total items, most relevant first.
type Lines struct {
	Items []string
	Total int
	// Yielding counts those, at the end of Items, that are not the card's own.
	Yielding int
}

// Section returns the lines as a part of a brief.
func (l Lines) Section(title, ref string, clip int) Section {
	return Section{Title: title, Items: l.Items, Unlisted: max(0, l.Total-len(l.Items)), Yielding: l.Yielding, Ref: ref, Clip: clip}
}

// Brief fits the situation into a brief, between sections of the caller's.
// Those that come after it yield to it.
func (s Situation) Brief(before, after []Section) Brief {
	b := Compose(slices.Concat(before, s.Sections(), lists.Map(after, Section.Last)), BriefSize-s.Reserved)
	for _, source := range s.Sources[:min(len(s.Sources), mostSources)] {
		b.Reads = append(b.Reads, source.read())
	}
	return b
}

// Sections returns the parts of the card's brief, in order of priority.
func (s Situation) Sections() []Section {
	content := s.Card.Content()
	changes := s.Changes.Section("Changed by others", "", 160)
	changes.Rest = func(int) string { return "dipper card history " + s.Card.Callsign() }
	return []Section{
		s.heading(content),
		s.leads(),
		s.problems(),
		s.doubts(),
		s.next(),
		s.about(content),
		{Title: "Acceptance", Items: content.Acceptance, Ref: s.ref("acceptance"), Must: "how to tell that the card is done"},
		{Title: "Constraints", Items: s.constraints(content), Ref: s.ref("constraints"), Must: "what must not break"},
		s.Rules.Section(s.ref("rules")).Last(),
		s.deadEnds(),
		s.handoff(),
		s.checkpoint(),
		s.History.Section(),
		s.Evidence.Section("Evidence", s.ref("evidence"), 200),
		changes.Last(),
		s.Dependencies.Section("Waiting on", s.ref("dependencies"), 120),
		s.Children.Section("Unfinished children", s.ref("children"), 120),
		s.decisions(),
		s.FinishedDependencies.Section("Finished dependencies", s.ref("finished"), 300).Last(),
		s.FinishedSiblings.Section("Finished siblings", s.ref("finished"), 200).Last(),
		s.EarlierWork.Section("Earlier work on these paths", s.ref("finished"), 200).Last(),
		s.sources(),
		s.Notes.Section("Notes", s.ref("notes"), 200).Last(),
		s.Personal.Section(),
		s.otherDeadEnds(),
		s.Rules.Elsewhere(),
	}
}

func (s Situation) ref(part string) string { return part + ":" + s.Card.Callsign() }

func (s Situation) heading(content card.Content) Section {
	title := fmt.Sprintf("# %s: %s", s.Card.Callsign(), text.Line(content.Title, 4*500))
	return Section{Items: []string{title, s.Standing}, Ref: "card:" + s.Card.Callsign(), Clip: 240, Apart: true}
}
