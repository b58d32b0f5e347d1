// Package editor is a text field. It is Bubbles' textarea with two things
// added: undo, and the promise that text comes back byte for byte.
package editor

import (
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/internal/ui/tui/paint"
)

const (
	// mostUndone is how many steps can be taken back.
	mostUndone = 50
	// A textarea lays out all of its text for every key. Past these sizes, typing would lag.
	mostLines, mostBytes = 1000, 64 << 10
)

// A snapshot is a text, split at the cursor.
type snapshot struct{ before, after string }

// An Editor is a text with a cursor.
type Editor struct {
	area    textarea.Model
	oneLine bool
	// held is the text while the textarea cannot take it. It can be replaced, but not typed in.
	held string
	past []snapshot
	// typing is true while one word is being typed, which is undone as a whole.
	typing bool
}

// New returns an empty editor. One of one line refuses line breaks, and still wraps.
func New(placeholder string, oneLine bool) *Editor {
	area := textarea.New()
	area.Placeholder = placeholder
	area.Prompt = ""
	area.ShowLineNumbers = false
	area.MaxHeight = 0
	area.KeyMap.InsertNewline.SetKeys("enter", "ctrl+j")
	area.KeyMap.InsertNewline.SetEnabled(!oneLine)
	area.SetVirtualCursor(false)
	area.SetStyles(textarea.Styles{Focused: textarea.StyleState{
		Placeholder: paint.Style{Ink: paint.Ghost, Italic: true}.Lipgloss(),
		Selection:   paint.Style{}.Lipgloss().Reverse(true),
	}})
	area.Focus()
	return &Editor{area: area, oneLine: oneLine}
}

// Text returns the text.
func (e *Editor) Text() string {
	if e.held != "" {
		return e.held
	}
	return decode(e.area.Value())
}

func (e *Editor) snapshot() snapshot {
	if e.held != "" {
		return snapshot{before: e.held}
	}
	lines := strings.SplitAfter(e.Text(), "\n")
	row := e.area.Line()
	line := []rune(lines[row])
	return snapshot{
		before: strings.Join(lines[:row], "") + string(line[:e.area.Column()]),
		after:  string(line[e.area.Column():]) + strings.Join(lines[row+1:], ""),
	}
}

func (e *Editor) restore(s snapshot) {
	e.typing = false
	e.held = ""
	whole := s.before + s.after
	if len(whole) > mostBytes || strings.Count(whole, "\n") > mostLines || decode(encode(whole)) != whole {
		e.held = whole
		s = snapshot{}
	}
	e.area.SetValue(encode(s.after))
	e.area.MoveToBegin()
	e.area.InsertString(encode(s.before))
	e.scrollToCursor()
}

// scrollToCursor is needed after a change that was no message, since a textarea scrolls only in Update.
func (e *Editor) scrollToCursor() { e.area, _ = e.area.Update(nil) }

func (e *Editor) remember(s snapshot) {
	e.past = append(e.past[max(len(e.past)+1-mostUndone, 0):], s)
}

// Reset replaces the text, with the cursor at its end, and forgets the past.
func (e *Editor) Reset(text string) {
	e.past = nil
	e.restore(snapshot{before: text})
}

// Replace replaces the text as a step that can be undone.
func (e *Editor) Replace(text string) {
	if text != e.Text() {
		e.remember(e.snapshot())
		e.restore(snapshot{before: text})
	}
}

// ToStart puts the cursor before the text.
func (e *Editor) ToStart() { e.area.MoveToBegin() }

// Paste puts text at the cursor. Terminals paste a line break as a carriage return.
func (e *Editor) Paste(s string) {
	if e.held != "" {
		return
	}
	s = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s)
	if e.oneLine {
		s = strings.ReplaceAll(strings.Trim(s, "\n"), "\n", " ")
	}
	e.remember(e.snapshot())
	e.area.DeleteSelection()
	now := e.snapshot()
	e.restore(snapshot{now.before + s, now.after})
}

// Key acts on a key. It reports false if the key is not an editor's, or would
// take the cursor up or down out of the text.
func (e *Editor) Key(pressed tea.KeyPressMsg) bool {
	switch name := pressed.String(); {
	case name == "ctrl+z":
		e.undo()
		return true
	case name == "up":
		return e.Move(-1)
	case name == "down":
		return e.Move(1)
	case pressed.Text == "" && !key.Matches(pressed, e.bindings()...):
		return false
	case e.held != "":
		return true
	}
	was := e.snapshot()
	e.area, _ = e.area.Update(pressed)
	letter := strings.TrimSpace(pressed.Text) != ""
	if e.Text() != was.before+was.after && (!letter || !e.typing) {
		e.remember(was)
	}
	e.typing = letter
	return true
}

// bindings lists the textarea's keys, without those that would run a clipboard program.
func (e *Editor) bindings() []key.Binding {
	k := e.area.KeyMap
	return []key.Binding{
		k.CharacterBackward, k.CharacterForward, k.WordBackward, k.WordForward,
		k.LineStart, k.LineEnd, k.PageUp, k.PageDown, k.InputBegin, k.InputEnd,
		k.DeleteCharacterBackward, k.DeleteCharacterForward, k.DeleteWordBackward, k.DeleteWordForward,
		k.DeleteBeforeCursor, k.DeleteAfterCursor, k.InsertNewline, k.TransposeCharacterBackward,
		k.SelectCharacterBackward, k.SelectCharacterForward, k.SelectWordBackward, k.SelectWordForward,
		k.SelectLineUp, k.SelectLineDown, k.SelectAll,
	}
}

func (e *Editor) undo() {
	if last := len(e.past) - 1; last >= 0 {
		e.restore(e.past[last])
		e.past = e.past[:last]
	}
}

// Move moves the cursor n rows down, or up, and reports whether it moved.
func (e *Editor) Move(n int) (moved bool) {
	e.typing = false
	e.area.ClearSelection()
	for ; n < 0 && (e.area.Line() > 0 || e.area.LineInfo().RowOffset > 0); n++ {
		e.area.CursorUp()
		moved = true
	}
	for ; n > 0 && !e.onLastRow(); n-- {
		e.area.CursorDown()
		moved = true
	}
	return moved
}

func (e *Editor) onLastRow() bool {
	info := e.area.LineInfo()
	return e.area.Line() == e.area.LineCount()-1 && info.RowOffset == info.Height-1
}

// Click puts the cursor at a cell of what View last returned.
func (e *Editor) Click(x, y int) {
	e.typing = false
	e.area.BeginSelection(x, y)
	e.area.EndSelection()
}

// Height returns how many rows the text takes at a width, up to most.
func (e *Editor) Height(width, most int) int {
	if e.held != "" {
		return min(len(e.heldNotice(width)), most)
	}
	if e.area.LineCount() >= most {
		return most
	}
	// A textarea tells this only by sizing itself. A maximum left set would limit its text.
	e.area.DynamicHeight = true
	e.area.MaxHeight = most
	e.area.SetWidth(width)
	e.area.DynamicHeight = false
	e.area.MaxHeight = 0
	return e.area.Height()
}

func (e *Editor) heldNotice(width int) []paint.Line {
	return paint.Yellow.Wrap("This text is too long or unusual to edit here, and is kept whole. Ctrl-O opens it in your editor.", width)
}

// View returns the rows around the cursor, and the cursor's cell among them.
func (e *Editor) View(width, height int) (lines []paint.Line, x, y int) {
	if e.held != "" {
		return e.heldNotice(width), 0, 0
	}
	if width != e.area.Width() || height != e.area.Height() {
		e.area.SetWidth(width)
		e.area.SetHeight(height)
		e.scrollToCursor()
	}
	lines = paint.Split(visible(e.area.View()))
	cursor := e.area.Cursor()
	return lines, max(min(cursor.X, width-1), 0), max(min(cursor.Y, height-1), 0)
}
