package scope

import "testing"

func TestOverlap(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"api", "api/server.go", true},
		{"api/", "api2", false},
		{".", "docs", true},
		{"api/*.go", "api/server.go", true},
		{"api/*.go", "api/README.md", false},
		{"api/*.go", "api/*.md", false},
		{"api/a*.go", "api/*_test.go", true},
		{"**/*.go", "docs", true},
		{"api/**", "store/**", false},
		{"{api,store}/x", "store/x", true},
		{"{api/v1,store}", "api", true},
		{"pages/[id].tsx", "pages/[id].tsx", true},
	} {
		a := []string{c.a}
		b := []string{c.b}
		union := NewUnion()
		union.Add(a)
		if Overlap(a, b) != c.want || Overlap(b, a) != c.want || union.Overlaps(b) != c.want {
			t.Errorf("%s and %s overlap: want %v", c.a, c.b, c.want)
		}
	}
}

func TestCovers(t *testing.T) {
	for pattern, want := range map[string]bool{
		"pages": true, "pages/": true, "page": false, "pages/[id].tsx": true, "**/*.tsx": true, "*.tsx": false, "p*": true, ".": true,
	} {
		if Covers(pattern, "pages/[id].tsx") != want {
			t.Errorf("%s covers it: want %v", pattern, want)
		}
	}
}

func TestAReferenceLosesItsLine(t *testing.T) {
	for reference, want := range map[string]string{
		"a/b.go:12": "a/b.go", "b.go:12:5": "b.go", "b.go:3-9": "b.go", "b.go#L3-L9": "b.go", "b.go": "b.go", "a:b/c": "a:b/c", "c#/d.cs": "c#/d.cs",
	} {
		if got := WithoutLine(reference); got != want {
			t.Errorf("%s gives %s, want %s", reference, got, want)
		}
	}
}
