package card

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// forms holds a card's fields in each of the four forms that they take. Every
// step from one form to another is a loop over fields, so that no step can
// leave a field out.
type forms struct {
	// card is the fold of the events, with every concurrent value.
	card *Card
	// content has the one value that is shown.
	content Content
	// change is the event that edits the card.
	change Updated
	// patch is what a caller asks for.
	patch Patch
}

// fields declares each authored field of a card, in the order in which a change
// is described. A field with no place in the patch is set only by a manifest or an import.
func (f *forms) fields() []field {
	card, content, change, patch := f.card, &f.content, &f.change, &f.patch
	return []field{
		textField("title", &card.Title, &content.Title, &change.Title, patch.Title, quoted),
		listField{"acceptance", &card.Acceptance, &content.Acceptance, &change.Acceptance, patch.Acceptance, quoted},
		listField{"constraints", &card.Constraints, &content.Constraints, &change.Constraints, patch.Constraints, quoted},
		textField("purpose", &card.Purpose, &content.Purpose, &change.Purpose, patch.Purpose, quoted),
		textField("whyNow", &card.WhyNow, &content.WhyNow, &change.WhyNow, patch.WhyNow, quoted),
		textField("parent", &card.Parent, &content.Parent, &change.Parent, patch.Parent, Callsign),
		listField{"dependsOn", &card.DependsOn, &content.DependsOn, &change.DependsOn, patch.DependsOn, Callsign},
		listField{"paths", &card.Paths, &content.Paths, &change.Paths, patch.Paths, quoted},
		listField{"checks", &card.Checks, &content.Checks, &change.Checks, patch.Checks, quoted},
		textField("tier", &card.Tier, &content.Tier, &change.Tier, patch.Tier, quoted),
		textField("integration", &card.Integration, &content.Integration, &change.Integration, patch.Integration, quoted),
		singleField[int]{"priority", &card.Priority, &content.Priority, &change.Priority, patch.Priority, strconv.Itoa, strconv.Itoa},
		listField{"labels", &card.Labels, &content.Labels, &change.Labels, patch.Labels, quoted},
		listField{"sources", &card.Sources, &content.Sources, &change.Sources, patch.Sources, quoted},
		listField{"aliases", &card.Aliases, &content.Aliases, &change.Aliases, nil, quoted},
		textField("manifestRevision", &card.ManifestRevision, &content.ManifestRevision, &change.ManifestRevision, nil, quoted),
		keyedField[SourceRole]{"sourceRoles", &card.SourceRoles, &content.SourceRoles, &change.SourceRoles, SourceRole.line, "role of "},
		keyedField[string]{"extra", &card.Extra, &content.Extra, &change.Extra, nil, ""},
	}
}

func quoted(s string) string { return `"` + text.Line(s, 200) + `"` }

func (r SourceRole) line() string { return strings.TrimSpace(string(r.Role) + " " + r.Why) }

// A field points at one key of a card in each of its forms.
type field interface {
	// show sets the content from the card.
	show()
	// overwrite sets the content from the patch, if that mentions the field.
	overwrite()
	// compare sets the change that takes the card to the content. It also rewrites
	// a field in conflict that the patch mentions, which is how a conflict is settled.
	compare()
	// apply folds the change, which e made, into the card.
	apply(e event.Event, saw event.Saw)
	// describe says what the change does, or "" if nothing.
	describe() string
	conflicts() []event.Conflict
}

// A singleField holds one value.
type singleField[T comparable] struct {
	name     string
	register *event.Register[T]
	value    *T
	change   **T
	patch    *T
	// inHistory and inConflict put a value into words.
	inHistory, inConflict func(T) string
}

func textField(name string, register *event.Register[string], value *string, change **string, patch *string, show func(string) string) field {
	return singleField[string]{name, register, value, change, patch, show, event.Verbatim[string]}
}

func (f singleField[T]) show() { *f.value = f.register.Value() }

func (f singleField[T]) overwrite() {
	if f.patch != nil {
		*f.value = *f.patch
	}
}

func (f singleField[T]) compare() {
	settles := f.patch != nil && f.register.Conflicted()
	if settles || f.register.Value() != *f.value {
		*f.change = new(*f.value)
	}
}

func (f singleField[T]) apply(e event.Event, saw event.Saw) {
	if *f.change != nil {
		f.register.Set(e, saw, **f.change)
	}
}

func (f singleField[T]) describe() string {
	value := *f.change
	switch {
	case value == nil:
		return ""
	case f.inConflict(*value) == "":
		return f.name + " cleared"
	}
	return f.name + ": " + f.inHistory(*value)
}

func (f singleField[T]) conflicts() []event.Conflict {
	return f.register.Conflict(f.name, f.inConflict)
}

// A listField holds an ordered set. It merges member by member, and so has no conflicts.
type listField struct {
	name      string
	list      *event.List
	values    *[]string
	change    **event.ListChange
	patch     *[]string
	inHistory func(string) string
}

func (f listField) show() { *f.values = f.list.Values() }

func (f listField) overwrite() {
	if f.patch != nil {
		*f.values = event.Distinct(*f.patch)
	}
}

func (f listField) compare() { *f.change = f.list.ChangeTo(*f.values) }

func (f listField) apply(e event.Event, saw event.Saw) { f.list.Apply(e, saw, *f.change) }

func (f listField) describe() string {
	change := *f.change
	if change == nil {
		return ""
	}
	said := f.name
	for _, value := range change.Add {
		said += " +" + f.inHistory(value)
	}
	for _, value := range change.Remove {
		said += " -" + f.inHistory(value)
	}
	if len(change.Order) > 0 {
		said += " reordered"
	}
	return said
}

func (listField) conflicts() []event.Conflict { return nil }

// A keyedField holds one value under each of any number of keys. The zero value clears a key.
type keyedField[T comparable] struct {
	name      string
	registers *map[string]event.Register[T]
	values    *map[string]T
	change    *map[string]T
	// inConflict puts a value into words. It is nil if conflicts are not reported.
	inConflict func(T) string
	// keyPrefix goes before a key in the card's history.
	keyPrefix string
}

func (f keyedField[T]) shown() map[string]T {
	var cleared T
	values := make(map[string]T, len(*f.registers))
	for key, register := range *f.registers {
		if register.Value() != cleared {
			values[key] = register.Value()
		}
	}
	return values
}

func (f keyedField[T]) show() { *f.values = f.shown() }

// overwrite does nothing: a patch merges source roles by rules of their own.
func (keyedField[T]) overwrite() {}

func (f keyedField[T]) compare() {
	have, want := f.shown(), *f.values
	changes := map[string]T{}
	for _, keys := range []map[string]T{have, want} {
		for key := range keys {
			if have[key] != want[key] {
				changes[key] = want[key]
			}
		}
	}
	if len(changes) > 0 {
		*f.change = changes
	}
}

func (f keyedField[T]) apply(e event.Event, saw event.Saw) {
	for key, value := range *f.change {
		if *f.registers == nil {
			*f.registers = map[string]event.Register[T]{}
		}
		register := (*f.registers)[key]
		register.Set(e, saw, value)
		(*f.registers)[key] = register
	}
}

func (f keyedField[T]) describe() string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(*f.change)) {
		parts = append(parts, f.keyPrefix+key)
	}
	return text.Join("; ", parts...)
}

func (f keyedField[T]) conflicts() []event.Conflict {
	if f.inConflict == nil || len(*f.registers) == 0 {
		return nil
	}
	var conflicts []event.Conflict
	for _, key := range slices.Sorted(maps.Keys(*f.registers)) {
		conflicts = append(conflicts, (*f.registers)[key].Conflict(f.name+"."+key, f.inConflict)...)
	}
	return conflicts
}
