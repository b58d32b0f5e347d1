package markdown

import (
	"fmt"
	"strings"
	"testing"
)

// outline writes elements as tag(children), with a link's address after its tag.
func outline(elements []Element) string {
	var b strings.Builder
	for _, e := range elements {
		if e.Tag == "" {
			b.WriteString(e.Text)
		} else {
			fmt.Fprintf(&b, "%s(%s%s)", strings.TrimSpace(e.Tag+" "+e.Href), e.Text, outline(e.Children))
		}
	}
	return b.String()
}

func TestElementsKeepStructureAndNothingThatRunsOrLoads(t *testing.T) {
	for source, want := range map[string]string{
		"# A *b* **c**":                       "h1(A em(b) strong(c))",
		"- a\n- `b &amp; \\*`":                "ul(li(a)li(code(b &amp; \\*)))",
		"a &amp; \\*b  \nc\nd":                "p(a & *bbr()c\nd)",
		"| a | b |\n|---|---|\n| `c` | d |":   "table(tr(th(a)th(b))tr(td(code(c))td(d)))",
		"[a](https://example.invalid/b)":      "p(a https://example.invalid/b(a))",
		"<me@example.invalid>":                "p(a mailto:me@example.invalid(me@example.invalid))",
		"![a](https://example.invalid/b.png)": "p(a https://example.invalid/b.png([image: a]))",
		"<script>\nrun()\n</script>":          "pre(<script>\nrun()\n</script>)",
		"a <img src=b onerror=run()>":         "p(a <img src=b onerror=run()>)",
		"[a](javascript:run())":               "p(a)",
		"[a](JaVa&#115;cript:run())":          "p(a)",
		"[a](java&#9;script:run())":           "p(a)",
		"<javascript:run()>":                  "p(javascript:run())",
		"[a](data:text/html,b)":               "p(a)",
		"[a](//example.invalid) [b](api/c)":   "p(a b)",
		"[a](http:api/b)":                     "p(a)",
	} {
		if got := outline(Elements(source)); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}

func TestDeepNestingKeepsItsText(t *testing.T) {
	got := outline(Elements(strings.Repeat(">", 500) + " core"))
	if depth := strings.Count(got, "("); depth != deepest+1 || !strings.Contains(got, "core") {
		t.Errorf("got depth %d: %s", depth, got)
	}
}
