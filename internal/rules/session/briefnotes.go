package session

import "fmt"

// Rules are standing instructions, as one brief has them.
type Rules struct {
	// Items are those that apply, oldest first.
	Items []string
	// ForPaths counts the rules for particular paths, if the brief has no paths to
	// tell by whether they apply.
	ForPaths int
}

// Section returns the rules as a part of a brief. Each is whole there, or ref is a required read.
func (r Rules) Section(ref string) Section {
	return Section{Title: "Rules", Items: r.Items, Ref: ref, Must: "the standing instructions"}
}

// Elsewhere returns the line that counts the rules for particular paths, if there are any.
func (r Rules) Elsewhere() Section {
	return countLine("Rules for particular paths", r.ForPaths, "dipper recall --path PATH, or dipper note list --kind rule")
}

// Personal is what a brief takes from the owner's personal memory, besides rules.
type Personal struct {
	Notes Lines
	// Problems say what of it could not be read.
	Problems []string
}

// Section returns the notes as a part of a brief.
func (p Personal) Section() Section {
	section := p.Notes.Section("The owner's personal notes", "", 200).Last()
	section.Rest = func(int) string { return "dipper note list --personal" }
	return section
}

// countLine is a section that only says how many there are of something, and how to see them.
func countLine(what string, count int, command string) Section {
	if count == 0 {
		return Section{}
	}
	return Section{Items: []string{fmt.Sprintf("%s: %d (%s)", what, count, command)}, Apart: true}
}

func (s Situation) deadEnds() Section {
	section := s.DeadEnds.Section("Dead ends", s.ref("dead-ends"), 0)
	section.Must = "what has already failed"
	section.Most = 1200
	return section
}

func (s Situation) decisions() Section {
	section := s.Decisions.Section("Decisions", s.ref("decisions"), 280)
	section.Most = 1200
	return section
}

func (s Situation) otherDeadEnds() Section {
	const title, way = "Other dead ends", "dipper recall QUESTION, or dipper note list --kind dead-end"
	if len(s.OtherDeadEnds.Items) == 0 {
		return countLine(title, s.OtherDeadEnds.Total, way)
	}
	section := s.OtherDeadEnds.Section(title, "", 200).Last()
	section.Rest = func(int) string { return way }
	return section
}
