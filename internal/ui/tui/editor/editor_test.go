package editor

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// press gives e a key such as "ctrl+w", "left" or "x".
func press(e *Editor, name string) bool {
	var key tea.KeyPressMsg
	name, ctrl := strings.CutPrefix(name, "ctrl+")
	key.Code = map[string]rune{
		"left": tea.KeyLeft, "right": tea.KeyRight, "up": tea.KeyUp, "down": tea.KeyDown, "home": tea.KeyHome, "end": tea.KeyEnd,
		"pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown, "backspace": tea.KeyBackspace, "delete": tea.KeyDelete, "enter": tea.KeyEnter,
	}[name]
	if key.Code == 0 {
		key.Code = rune(name[0])
		key.Text = name
	}
	if ctrl {
		key.Mod = tea.ModCtrl
		key.Text = ""
	}
	return e.Key(key)
}

func TestKeysKeepTheRestOfTheTextAndCanBeUndone(t *testing.T) {
	for _, c := range []struct{ text, keys, want string }{
		{"a\tb\r\n\x1b\u202e\ufffd", "x", "a\tb\r\n\x1b\u202e\ufffdx|"},
		{"a👨‍👩‍👧", "left", "a|👨‍👩‍👧"},
		{"one\ntwo", "up ctrl+u ctrl+z", "one|\ntwo"},
		{"one ", "t w o ctrl+z", "one |"},
		{"a long line that wraps", "up up", "a lon|g line that wraps"},
	} {
		e := New("", false)
		e.Reset(c.text)
		e.View(11, 5)
		for key := range strings.FieldsSeq(c.keys) {
			press(e, key)
		}
		s := e.snapshot()
		if got := s.before + "|" + s.after; got != c.want {
			t.Errorf("%q after %s is %q, want %q", c.text, c.keys, got, c.want)
		}
	}
}

func TestOneLineTakesAPasteOfSeveral(t *testing.T) {
	e := New("", true)
	e.Paste("one\r\ntwo\r")
	if e.Text() != "one two" || press(e, "enter") {
		t.Errorf("the text is %q", e.Text())
	}
}

func TestTextThatCannotBeEditedIsKeptWhole(t *testing.T) {
	for name, whole := range map[string]string{
		"many lines": strings.Repeat("a\n", 20000),
		"many bytes": strings.Repeat("a", mostBytes+1),
		"a stand-in": "a" + encode("\t"),
	} {
		e := New("", false)
		e.Paste(whole)
		press(e, "backspace")
		lines, _, _ := e.View(200, 5)
		if e.Text() != whole || !strings.Contains(lines[0].Unstyled(), "Ctrl-O") {
			t.Errorf("with %s it keeps %d of %d bytes, and shows %q", name, len(e.Text()), len(whole), lines)
		}
		press(e, "ctrl+z")
		if e.Text() != "" {
			t.Errorf("the paste of %s was not undone", name)
		}
	}
}

func TestViewIsSafeAndUndoRestoresEveryByte(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "word", " ", "漢", "e\u0301", "\t", "\n", "\r\n", "\x1b", "\u202e"})
	keys := rapid.SampledFrom(strings.Fields("x left right up down pgup pgdown home end backspace delete ctrl+w ctrl+k ctrl+u ctrl+g ctrl+t enter"))
	rapid.Check(t, func(t *rapid.T) {
		const steps = 12
		e := New("", false)
		first := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		e.Reset(first)
		for range steps {
			height := rapid.IntRange(1, 4).Draw(t, "height")
			lines, _, _ := e.View(rapid.IntRange(6, 20).Draw(t, "width"), height)
			if strings.ContainsFunc(paint.Join(lines...).Unstyled(), text.Dangerous) {
				t.Fatalf("it shows %q", lines)
			}
			switch rapid.IntRange(0, 3).Draw(t, "act") {
			case 0:
				e.Paste(pieces.Draw(t, "pasted"))
			case 1:
				e.Click(rapid.IntRange(-2, 22).Draw(t, "x"), rapid.IntRange(0, 5).Draw(t, "y"))
			default:
				press(e, keys.Draw(t, "key"))
			}
		}
		for range steps {
			press(e, "ctrl+z")
		}
		if e.Text() != first {
			t.Fatalf("undone to %q", e.Text())
		}
	})
}

// BenchmarkTypingInTheLongestText measures one key and its frame.
func BenchmarkTypingInTheLongestText(b *testing.B) {
	e := New("", false)
	e.Reset(strings.Repeat("A line of a long document, as people write them.\n", mostLines))
	for i := 0; b.Loop(); i++ {
		press(e, []string{"x", "backspace"}[i%2])
		e.View(80, 40)
	}
}
