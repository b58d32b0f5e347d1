package importers

import (
	"fmt"
	"strings"
	"testing"
)

// beadsFile returns n issues of a usual size. needs gives the issues that each depends on.
func beadsFile(n int, needs func(i int) []int) string {
	var file strings.Builder
	for i := range n {
		fmt.Fprintf(&file, `{"id":"b-%d","title":"Handle case %[1]d of the gateway","description":%q,"acceptance_criteria":"- it is tested\n- it is documented",`+
			`"priority":%d,"labels":["area-%d"],"issue_type":"task","created_by":"owner","created_at":"2026-01-02T03:04:05Z","updated_at":"2026-02-03T04:05:06Z",`,
			i, strings.Repeat("Each request must be counted once. ", 6), i%5, i%12)
		if i%3 == 2 {
			file.WriteString(`"status":"closed","closed_at":"2026-02-03T04:05:06Z",`)
		}
		if i%5 == 1 {
			file.WriteString(`"comments":[{"id":1,"author":"owner","text":"Seen again today","created_at":"2026-01-03T00:00:00Z"}],`)
		}
		var links []string
		if i%10 > 0 {
			links = append(links, fmt.Sprintf(`{"depends_on_id":"b-%d","type":"parent-child"}`, i/10*10))
		}
		for _, other := range needs(i) {
			links = append(links, fmt.Sprintf(`{"depends_on_id":"b-%d","type":"blocks"}`, other))
		}
		fmt.Fprintf(&file, `"dependencies":[%s]}`+"\n", strings.Join(links, ","))
	}
	return file.String()
}

// BenchmarkReadAndPlan times an import up to its events, for links of several shapes.
func BenchmarkReadAndPlan(b *testing.B) {
	for _, shape := range []struct {
		name  string
		needs func(i, n int) []int
	}{
		{"chain", func(i, _ int) []int { return []int{i - 1}[:min(1, max(0, i%10-1))] }},
		{"ring", func(i, n int) []int { return []int{(i + 10) % n} }},
		{"pairs", func(i, _ int) []int { return []int{i ^ 1} }},
		{"two-way", func(i, n int) []int { return []int{(i + 1) % n, (i + n - 1) % n} }},
		{"hub", func(i, n int) []int {
			if i > 0 {
				return []int{0}
			}
			all := make([]int, n)
			for j := range all {
				all[j] = j
			}
			return all
		}},
		{"tangle", func(i, n int) []int { return []int{(i*7919 + 1) % n, (i*i + 3) % n} }},
	} {
		for _, n := range []int{1000, 10000} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				file := beadsFile(n, func(i int) []int { return shape.needs(i, n) })
				for b.Loop() {
					if _, r := mustParse(b, Beads, file).Plan(newFolded(), func(int, int) {}); r.Created != n {
						b.Fatalf("created %d", r.Created)
					}
				}
			})
		}
	}
}
