package star

import (
	"encoding/json"
	"regexp"
	"testing"
)

const (
	yes        = "yes"
	no         = "no"
	unreadable = "unreadable"
)

var outputs = []struct {
	stdout string
	exit   int
	want   string
}{
	{"", 0, yes},
	{"", 1, no},
	{`{"met": true}`, 0, yes},
	{"\ufeff{\"weakest\": null, \"met\": true, \"why\": {\"met\": false}}\r\n", 0, yes},
	{"```json\n{\"met\": true}\n```\n", 0, yes},
	{`{"met": false, "weakest": "x"}`, 0, no},
	{`{"met": false}`, 1, no},
	{`{"met": true}`, 1, unreadable},
	{"\n", 0, unreadable},
	{"yes", 0, unreadable},
	{"true", 0, unreadable},
	{"null", 0, unreadable},
	{"{}", 0, unreadable},
	{`{"met": "true"}`, 0, unreadable},
	{`{"met": 1}`, 0, unreadable},
	{`{"met": null}`, 0, unreadable},
	{`{"MET": true}`, 0, unreadable},
	{`{"met": true, "Met": false}`, 0, unreadable},
	{`{"met": false, "met": true}`, 0, unreadable},
	{`{"met": false, "m\u0065t": true}`, 0, unreadable},
	{`{"met": true`, 0, unreadable},
	{`[{"met": true}]`, 0, unreadable},
	{`{"answer": {"met": true}}`, 0, unreadable},
	{`{"met": true}{"met": false}`, 0, unreadable},
	{"I cannot answer\n{\"met\": true}", 0, unreadable},
}

func TestJudgeOutput(t *testing.T) {
	for _, c := range outputs {
		o, err := Example().ReadOpinion(c.stdout, c.exit)
		got := map[bool]string{true: yes, false: no}[o.Met]
		if err != nil && !o.Met {
			got = unreadable
		}
		if got != c.want {
			t.Errorf("%q with exit %d is %s, want %s", c.stdout, c.exit, got, c.want)
		}
	}
}

func TestAJudgeMayNameTheWeakestInSeveralWays(t *testing.T) {
	for weakest, want := range map[string]int{
		`"Every 429 carries a Retry-After header"`: 2, `"every 429 carries a retry-after header."`: 2, `2`: 2, `"r3"`: 3,
		`"Requirement 3"`: 3, `"I doubt that every 429 carries a Retry-After header, frankly"`: 2, `"4"`: 0, `"the docs"`: 0, `null`: 0,
	} {
		if o, err := Example().ReadOpinion(`{"met": false, "weakest": `+weakest+`}`, 0); err != nil || o.Weakest != want {
			t.Errorf("%s names %d (%v), want %d", weakest, o.Weakest, err, want)
		}
	}
}

// FuzzJudgeOutput holds the whole gate to a second, plainer reading of the protocol.
func FuzzJudgeOutput(f *testing.F) {
	for _, c := range outputs {
		f.Add(c.stdout, c.exit)
	}
	wrapping := regexp.MustCompile("(?s)^\ufeff?\\s*(?:```(?:json)?(.*)```|(.*?))\\s*$")
	f.Fuzz(func(t *testing.T, stdout string, exit int) {
		s := Example()
		d := Gate{Star: s, State: "done", Judge: func(Dossier) (Opinion, error) { return s.ReadOpinion(stdout, exit) }}.Decide()
		if stdout == "" || d.Outcome != Met {
			return
		}
		var object map[string]json.RawMessage
		err := json.Unmarshal([]byte(wrapping.ReplaceAllString(stdout, "$1$2")), &object)
		if err != nil || string(object["met"]) != "true" || exit != 0 {
			t.Fatalf("%q with exit %d met the star (%v)", stdout, exit, err)
		}
	})
}
