package editor

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestKeysEditWholeCharacters(t *testing.T) {
	for _, c := range []struct{ text, keys, want string }{
		{"cafe\u0301", "backspace", "caf|"},
		{"a👨‍👩‍👧", "left", "a|👨‍👩‍👧"},
		{"a\r\nb", "left backspace", "a|b"},
		{"a\r\nb", "ctrl+home end", "a|\r\nb"},
		{"one two  ", "ctrl+w", "one |"},
		{"one\ntwo", "ctrl+home ctrl+k ctrl+k", "|two"},
		{"one\ntwo", "ctrl+u ctrl+z", "one\ntwo|"},
		{"漢字漢\nabcd", "up", "漢字|漢\nabcd"},
		{"a long line that wraps", "up up", "a lon|g line that wraps"},
	} {
		var e Editor
		e.Reset(c.text)
		e.View(11, 5)
		for key := range strings.FieldsSeq(c.keys) {
			e.Key(key)
		}
		if got := e.text[:e.at] + "|" + e.text[e.at:]; got != c.want {
			t.Errorf("%q after %s is %q, want %q", c.text, c.keys, got, c.want)
		}
	}
}

func TestOneLineTakesAPasteOfSeveral(t *testing.T) {
	e := Editor{OneLine: true}
	e.Insert("one\r\ntwo\r")
	if e.Text() != "one two" || e.Key("enter") {
		t.Errorf("the text is %q", e.Text())
	}
}

func TestCursorStaysInViewAndUndoRestoresEveryByte(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "word", " ", "漢", "e\u0301", "\t", "\n", "\r\n", "\x1b"})
	keys := rapid.SampledFrom(strings.Fields("left right up down pgup pgdown home end backspace delete ctrl+w ctrl+k ctrl+u alt+f alt+b enter"))
	rapid.Check(t, func(t *rapid.T) {
		var e Editor
		first := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		e.Reset(first)
		for range mostUndone {
			width := rapid.IntRange(6, 20).Draw(t, "width")
			height := rapid.IntRange(1, 4).Draw(t, "height")
			lines, x, y := e.View(width, height)
			if len(lines) > height || y >= len(lines) || x >= width || !utf8.ValidString(e.text[:e.at]) {
				t.Fatalf("the cursor is at %d,%d of %q", x, y, lines)
			}
			switch rapid.IntRange(0, 3).Draw(t, "act") {
			case 0:
				e.Insert(pieces.Draw(t, "typed"))
			case 1:
				e.Click(rapid.IntRange(-2, 22).Draw(t, "x"), rapid.IntRange(0, 5).Draw(t, "y"))
			default:
				e.Key(keys.Draw(t, "key"))
			}
		}
		for range mostUndone {
			e.Key("ctrl+z")
		}
		if e.Text() != first {
			t.Fatalf("undone to %q", e.Text())
		}
	})
}

func BenchmarkTypingInAMegabyte(b *testing.B) {
	var e Editor
	e.Reset(strings.Repeat("A line of a long document, as people write them.\n", 21000))
	for b.Loop() {
		e.Insert("x")
		e.Key("backspace")
		e.View(80, 40)
	}
}
