package project

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/ledger"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// MostCandidates is how many matches of an ambiguous name are listed.
const MostCandidates = 10

// FindCard returns the one card that answers to name.
func FindCard(v *index.View, name string) (card.Card, error) {
	var found []card.Card
	name = strings.TrimSpace(name)
	if name != "" {
		found = v.Named(name, MostCandidates+1)
	}
	if name != "" && (len(found) != 1 || !isOwnName(found[0], name)) {
		if id := importedAsNote(v, name); id != "" {
			return card.Card{}, fault.Usage(fault.CodeUnknownCard, "%s was imported as a note, and is no card", text.Clip(name, 80)).
				WithHint("read it with `dipper read note:%s`", note.Short(id))
		}
	}
	return TheOne(found, name, "card", "list them with `dipper card list`, or look for one with `dipper card search WORDS`",
		func(c card.Card) string {
			return fmt.Sprintf("%s  %s  %s", c.Callsign(), c.ID, text.Line(c.Title.Value(), 80))
		})
}

// isOwnName reports whether a name can only mean c, unlike the start of an id from another tool.
func isOwnName(c card.Card, name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(c.ID, name) || strings.HasPrefix(c.Callsign(), name) ||
		slices.ContainsFunc(c.Aliases.Values(), func(alias string) bool { return strings.EqualFold(alias, name) })
}

// importedAsNote returns the id of the note that another tool's issue of this name became, or "".
func importedAsNote(v *index.View, name string) string {
	for _, l := range EveryOf(v, index.Ledgers()) {
		// Only the mark of a card has facts.
		if mark := l.Marks[strings.ToLower(name)]; mark.Facts == "" && mark.Notes[ledger.WholeText] != "" {
			return mark.Notes[ledger.WholeText]
		}
	}
	return ""
}

// FindCardID is FindCard for a name that may be left out.
func FindCardID(v *index.View, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	c, err := FindCard(v, name)
	return c.ID, err
}

// FindByID returns the one subject whose id starts with prefix. noun is what
// the user calls it, and also the command that lists them.
func FindByID[S any](v *index.View, kind index.Kind[S], prefix, noun string, show func(S) string) (S, error) {
	var found []S
	prefix = strings.TrimSpace(prefix)
	if prefix != "" {
		found = kind.Starting(v, strings.ToLower(prefix), MostCandidates+1)
	}
	return TheOne(found, prefix, noun, "list them with `dipper "+noun+" list`", show)
}

// TheOne returns the only thing that a name found. For none or several it returns the error that says so.
func TheOne[S any](found []S, name, noun, hint string, show func(S) string) (one S, err error) {
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		return one, fault.Usage(fault.Code("unknown-"+noun), "there is no %s %q", noun, text.Clip(name, 80)).WithHint("%s", hint)
	}
	return one, Ambiguous(name, noun, lists.Map(found, show))
}

// Ambiguous is the error for a name that finds several things.
func Ambiguous(name, noun string, candidates []string) error {
	if len(candidates) > MostCandidates {
		candidates = append(candidates[:MostCandidates], "and more")
	}
	return fault.Usage(fault.CodeAmbiguous, "%q names more than one %s", text.Clip(name, 80), noun).Because(candidates...).
		WithHint("name the one you mean in full")
}

// NarrowCards limits f to the family of the named card and to the named tranche. Either name may be empty.
func NarrowCards(v *index.View, f index.CardFilter, family, tranche string) (index.CardFilter, error) {
	if family != "" {
		member, err := FindCard(v, family)
		if err != nil {
			return f, err
		}
		listing, _ := v.Card(member.ID)
		f.Family = listing.Family
	}
	if tranche != "" {
		t, err := FindTranche(v, tranche)
		if err != nil {
			return f, err
		}
		f.Tranche = t.ID
	}
	return f, nil
}

// FindDocument returns the Library document of this name.
func FindDocument(v *index.View, name string) (library.Document, error) {
	d, ok := index.Documents().Get(v, strings.ToLower(strings.TrimSpace(name)))
	if !ok {
		return d, fault.Usage(fault.CodeUnknownDocument, "the Library has no document %q", text.Clip(name, 120)).
			WithHint("see what it has with `dipper library list`, or add one with `dipper library put NAME --file FILE`")
	}
	return d, nil
}

// FindNote returns the one note whose id starts with name.
func FindNote(v *index.View, name string) (note.Note, error) {
	return FindByID(v, index.Notes(), name, "note", func(n note.Note) string { return n.ID + "  " + text.Line(n.Text, 80) })
}

// RefOf returns the ref that reads a subject.
func RefOf(s event.Subject) string {
	switch s.Kind() {
	case card.SubjectKind:
		return "card:" + card.Callsign(s.ID())
	case library.SubjectKind:
		return "library:" + s.ID()
	case note.SubjectKind, session.ProgressKind, card.EvidenceKind:
		return s.Kind() + ":" + s.ID()[:min(len(s.ID()), 12)]
	}
	return string(s)
}

// FindTranche returns the tranche with this title, or whose id starts so.
func FindTranche(v *index.View, name string) (card.Tranche, error) {
	show := func(t card.Tranche) string { return t.ID + "  " + text.Line(t.Title, 80) }
	titled := index.Tranches().Keyed(v, index.TrancheKey(name), index.Page{Limit: MostCandidates + 1})
	if len(titled) > 0 {
		return TheOne(titled, name, "tranche", "", show)
	}
	return FindByID(v, index.Tranches(), name, "tranche", show)
}
