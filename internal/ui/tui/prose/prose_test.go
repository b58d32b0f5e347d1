package prose

import (
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/base/text"
)

var samples = map[string]string{
	"# Title\r\nSome *soft*\r\nwrapped `a\\*b` text": "Title\n────────────────────────\n\nSome soft wrapped a\\*b\ntext",
	"- one\n  - two is long enough to wrap\n- three": "• one\n  • two is long enough\n    to wrap\n• three",
	"9. nine\n10. ten":                       "9. nine\n10. ten",
	"> quoted\\\n> twice":                    "▎ quoted\n▎ twice",
	"```go\nif x {\n\ty()\n}\n```":           " if x {\n     y()\n }",
	"[site][a] &amp; \\*\n\n[a]: http://x.y": "site (http://x.y) & *",
	"![plan](p.png) <b>x</b>":                "image: plan (p.png)\n<b>x</b>",
	"<script>\nalert(1)\n</script>":          "<script>\nalert(1)\n</script>",
	"&#27;[2J":                               `\x1b[2J`,
	"| Key | Use |\n|---|--:|\n| `a\\|b` | 漢字 and more words here |": "Key│Use\na|b│漢字 and more words\n   │here",
}

func TestRender(t *testing.T) {
	for source, want := range samples {
		var lines []string
		for _, l := range Render(source, 24) {
			lines = append(lines, strings.TrimRight(l.Unstyled(), " "))
		}
		if got := strings.Join(lines, "\n"); got != want {
			t.Errorf("%q is rendered as\n%s\nwant\n%s", source, got, want)
		}
	}
}

func FuzzRenderIsSafeAndFits(f *testing.F) {
	for source := range samples {
		f.Add(source, uint8(20))
	}
	f.Add(strings.Repeat("> - ", 200)+"deep", uint8(30))
	f.Add(strings.Repeat("|a", 40)+"\n"+strings.Repeat("|-", 40), uint8(30))
	f.Fuzz(func(t *testing.T, source string, room uint8) {
		width := int(room) + 12
		for _, l := range Render(source, width) {
			if l.Width() > width || strings.ContainsFunc(l.Unstyled(), text.Dangerous) {
				t.Fatalf("at width %d, a line is %q", width, l.Unstyled())
			}
		}
	})
}
