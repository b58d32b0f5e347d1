package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/ui/tui/editor"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/memory"
)

// A shape is the kind of text that a field holds.
type shape int

const (
	oneLine shape = iota
	manyLines
	// members is a list, with one member on a line.
	members
)

// A field is one labelled text of a form.
type field struct {
	*editor.Editor
	label string
	shape shape
	// base is the stored value that the person started from.
	base string
	// theirs is another writer's value, kept in sight while the person works it in.
	theirs *side
}

func newField(label string, s shape, value, placeholder string) *field {
	f := &field{Editor: editor.New(placeholder, s == oneLine), label: label, shape: s, base: value}
	f.Reset(value)
	return f
}

func (f *field) changed() bool { return f.Text() != f.base }

// An entry is a form's content at the moment that it is saved.
type entry struct {
	values  []string
	changed []bool
	// revision is the one that the person has seen.
	revision string
	author   memory.Authored
}

// A form is a dialog in which something is written. Nothing that was typed is
// lost until it is stored, or the person says so.
type form struct {
	title string
	// intro is text to read above the fields.
	intro  string
	fields []*field
	// verb names the button that saves.
	verb string
	// tall gives the last field all the room that there is.
	tall bool
	// save stores an entry, and returns what to do next.
	save func(context.Context, entry) (effect, error)
	// revision is that of what is being edited, and latest reads it anew.
	revision string
	latest   func(context.Context, entry) (version, error)

	focus, top int
	saving     bool
	err        error
}

func (f *form) entry() entry {
	e := entry{revision: f.revision}
	for _, field := range f.fields {
		e.values = append(e.values, field.Text())
		e.changed = append(e.changed, field.changed())
	}
	return e
}

func (f *form) buttons(m *model) []button {
	buttons := []button{{"ctrl+s", f.verb, func() { f.submit(m, false) }}, {"esc", "Cancel", func() { f.leave(m) }}}
	if f.fields[f.focus].shape != oneLine {
		buttons = append(buttons, button{"ctrl+o", "$EDITOR", func() { m.editOutside(f, f.fields[f.focus]) }})
	}
	return buttons
}

func (f *form) key(m *model, key tea.KeyPressMsg) {
	name := bindingName(key)
	switch {
	case name == "ctrl+c" && f.saving:
		m.quit()
	case f.saving, pressed(f.buttons(m), name), edit(f.fields[f.focus].Editor, key):
	case name == "ctrl+c":
		f.leave(m)
	case name == "f1":
		f.showInFull(m)
	case name == "enter":
		f.submit(m, false)
	case name == "tab":
		f.focus = (f.focus + 1) % len(f.fields)
	case name == "shift+tab":
		f.focus = (f.focus + len(f.fields) - 1) % len(f.fields)
	case name == "down":
		f.focus = min(f.focus+1, len(f.fields)-1)
	case name == "up":
		f.focus = max(f.focus-1, 0)
	}
}

// showInFull shows the texts around the fields, which the form may have had to cut.
func (f *form) showInFull(m *model) {
	m.open(&sheet{title: f.title, width: 96, body: func(width int) []paint.Line {
		p := m.page(width)
		p.add(paint.Plain.Wrap(f.intro, width)...)
		if f.err != nil {
			p.gap()
			p.add(errorLines(f.err, width)...)
		}
		for _, field := range f.fields {
			if field.theirs != nil {
				p.heading(field.label, field.theirs.title)
				p.add(paint.Plain.Wrap(field.theirs.text, width)...)
			}
		}
		p.gap()
		p.add(paint.Muted.Wrap("Tab goes to the next field, Ctrl-Z undoes, and Shift with an arrow selects.", width)...)
		return p.lines
	}})
}

// leave closes the form, asking first if that would lose text.
func (f *form) leave(m *model) {
	if !slices.ContainsFunc(f.fields, (*field).changed) {
		m.close(f)
		return
	}
	m.open(&sheet{
		title: "Unsaved text", width: 60, leave: "Keep editing",
		body: func(width int) []paint.Line { return paint.Plain.Wrap("What you typed is not saved yet.", width) },
		buttons: []button{
			{"ctrl+s", f.verb, func() { f.submit(m, false) }},
			{"d", "Discard", func() { m.close(f) }},
		},
	})
}

func (f *form) submit(m *model, allowSecret bool) {
	if f.saving {
		return
	}
	e := f.entry()
	e.author.AllowSecret = allowSecret
	f.saving = true
	f.err = nil
	m.awaited++
	write(m, func(ctx context.Context) (effect, error) { return f.save(ctx, e) }, func(next effect, err error) {
		f.saving = false
		m.awaited--
		if err != nil {
			m.held = nil
		}
		switch {
		case err == nil:
			m.close(f)
			next()
		case fault.Is(err, fault.CodeStaleRevision) && f.latest != nil:
			await(m, func(ctx context.Context) (version, error) { return f.latest(ctx, e) }, func(v version) { f.showConflict(m, v) })
		case fault.Is(err, fault.CodeSecret):
			m.open(&sheet{
				title: "This looks like a credential", leave: "Keep editing",
				body:    func(width int) []paint.Line { return errorLines(err, width) },
				buttons: []button{{"!", "It is none; store it", func() { f.submit(m, true) }}},
			})
		default:
			f.err = err
		}
	})
}
