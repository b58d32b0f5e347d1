package paint

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func awkwardText() *rapid.Generator[string] {
	pieces := []string{"a", "word", " ", "  ", "漢", "é", "e\u0301", "🎉", "❤️", "👨‍👩‍👧", "👍🏽", "\t", "\n", "\x1b[31m", "\u202e", "\xff", "\u200b", "-", "--flag"}
	return rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(list []string) string { return strings.Join(list, "") })
}

func TestWrapBreaksBetweenWordsWhereItCan(t *testing.T) {
	for s, want := range map[string][]string{
		"one two three":    {"one two", "three"},
		"abcdefghijk":      {"abcdefgh", "ijk"},
		"go 日本語の入力":        {"go", "日本語の", "入力"},
		"12345678   next":  {"12345678", "next"},
		"first\r\n\nthird": {"first", "", "third"},
	} {
		var got []string
		for _, l := range Plain.Wrap(s, 8) {
			got = append(got, l.Unstyled())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q wraps as %q, want %q", s, got, want)
		}
	}
}

func TestWrapAndClipKeepToTheirWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := Red.Text(awkwardText().Draw(t, "text"))
		width := rapid.IntRange(2, 20).Draw(t, "width")
		if got := l.Pad(width).Width(); got != width {
			t.Fatalf("padded to %d cells", got)
		}
		inked := func(l Line) string { return strings.ReplaceAll(l.Unstyled(), " ", "") }
		lines := l.Wrap(width)
		if slices.ContainsFunc(lines, func(l Line) bool { return l.Width() > width }) || inked(Join(lines...)) != inked(l) {
			t.Fatalf("wrapped as %q", lines)
		}
	})
}

// Text that is drawn over half of a wide character must not shift the rest of the row.
func TestEveryRowOfAFrameIsWholeAndSafe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := NewCanvas(12, 1)
		for range 3 {
			c.Put(Rect{X: rapid.IntRange(0, 13).Draw(t, "x"), W: rapid.IntRange(0, 14).Draw(t, "w")}, Red.Text(awkwardText().Draw(t, "text")))
		}
		c.PutRight(c.Rect, "|")
		row := strings.NewReplacer("\x1b[31m", "", "\x1b[m", "").Replace(c.Render(Palette{}))
		if ansi.StringWidthWc(row) != 12 || strings.ContainsFunc(row, unicode.IsControl) {
			t.Fatalf("the row is %q", row)
		}
	})
}
