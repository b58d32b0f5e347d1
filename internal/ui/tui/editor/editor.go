// Package editor is a text field. It keeps its text byte for byte, tabs and
// line ends included, and lays out only the rows that are shown, so a document
// of a megabyte costs no more than a title.
package editor

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// mostUndone is how many steps can be taken back.
const mostUndone = 50

// A state is a text and the offset of the cursor in it.
type state struct {
	text string
	at   int
}

// An Editor is a text with a cursor. Its zero value is an empty one of many lines.
type Editor struct {
	// OneLine refuses line breaks.
	OneLine bool

	state
	past []state
	// typing is true while one word is being typed, which is undone as a whole.
	typing bool
	// top is the offset of the first row shown, and width and height the room it last had.
	top, width, height int
}

// Text returns the text.
func (e *Editor) Text() string { return e.text }

// Reset replaces the text, with the cursor at its end, and forgets the past.
func (e *Editor) Reset(text string) {
	e.state = state{text, len(text)}
	e.past = nil
	e.top = 0
}

// Replace replaces the text as a step that can be undone.
func (e *Editor) Replace(text string) { e.splice(0, len(e.text), text) }

// Insert puts typed or pasted text at the cursor. Terminals paste a line break
// as a carriage return.
func (e *Editor) Insert(s string) {
	s = strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
	if e.OneLine {
		s = strings.ReplaceAll(strings.Trim(s, "\n"), "\n", " ")
	}
	letter := utf8.RuneCountInString(s) == 1 && strings.TrimSpace(s) != ""
	if letter && e.typing {
		e.state = state{e.text[:e.at] + s + e.text[e.at:], e.at + len(s)}
		return
	}
	e.splice(e.at, e.at, s)
	e.typing = letter
}

func (e *Editor) splice(from, to int, s string) {
	e.typing = false
	if e.text[from:to] != s {
		e.past = append(e.past[max(len(e.past)+1-mostUndone, 0):], e.state)
		e.state = state{e.text[:from] + s + e.text[to:], from + len(s)}
	}
}

// Key acts on a key, named as Bubble Tea names it. It reports false if the key
// is not an editor's, or would take the cursor up or down out of the text.
func (e *Editor) Key(key string) bool {
	e.typing = false
	switch key {
	case "left", "ctrl+b":
		e.at = e.before(e.at)
	case "right", "ctrl+f":
		e.at = e.after(e.at)
	case "ctrl+left", "alt+left", "alt+b":
		e.at = e.wordBefore()
	case "ctrl+right", "alt+right", "alt+f":
		e.at = e.wordAfter()
	case "home", "ctrl+a":
		e.at = e.lineStart(e.at)
	case "end", "ctrl+e":
		e.at = e.lineEnd(e.at)
	case "ctrl+home":
		e.at = 0
	case "ctrl+end":
		e.at = len(e.text)
	case "up":
		return e.Climb(-1)
	case "down":
		return e.Climb(1)
	case "pgup":
		return e.Climb(-e.height)
	case "pgdown":
		return e.Climb(e.height)
	case "backspace", "shift+backspace", "ctrl+h":
		e.splice(e.before(e.at), e.at, "")
	case "delete", "ctrl+d":
		e.splice(e.at, e.after(e.at), "")
	case "ctrl+w", "alt+backspace", "ctrl+backspace":
		e.splice(e.wordBefore(), e.at, "")
	case "ctrl+u":
		e.splice(e.lineStart(e.at), e.at, "")
	case "ctrl+k":
		e.splice(e.at, max(e.lineEnd(e.at), e.after(e.at)), "")
	case "ctrl+z":
		if last := len(e.past) - 1; last >= 0 {
			e.state, e.past = e.past[last], e.past[:last]
		}
	case "enter", "ctrl+j":
		if e.OneLine {
			return false
		}
		e.Insert("\n")
	default:
		return false
	}
	return true
}

func (e *Editor) lineStart(at int) int { return strings.LastIndexByte(e.text[:at], '\n') + 1 }

func (e *Editor) lineEnd(at int) int {
	line, _, broken := strings.Cut(e.text[at:], "\n")
	if broken {
		line = strings.TrimSuffix(line, "\r")
	}
	return at + len(line)
}

func (e *Editor) after(at int) int { return at + len(paint.Cluster(e.text[at:])) }

func (e *Editor) before(at int) int {
	i := e.lineStart(max(at-1, 0))
	for next := e.after(i); next < at; next = e.after(i) {
		i = next
	}
	return i
}

func inWord(r rune) bool { return !unicode.IsSpace(r) }

func (e *Editor) wordBefore() int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(e.text[:e.at], unicode.IsSpace), inWord))
}

func (e *Editor) wordAfter() int {
	return len(e.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(e.text[e.at:], unicode.IsSpace), inWord))
}
