package conversation

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// told numbers records, and puts them a second apart.
func told(records ...Record) []Record {
	for i := range records {
		records[i].Key, records[i].At = fmt.Sprint(i), int64(i+1)*1000
	}
	return records
}

func ran(line string) Record { return Record{Kind: Command, Text: line, Outcome: Worked} }

func failed(line, output string) Record {
	return Record{Kind: Command, Text: line, Outcome: Failed, Exit: 1, Output: output}
}

func TestACutNeverLeavesHalfACredential(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3x", 9)
	for shift := range len(token) {
		r, _ := Keep(failed(strings.Repeat("x", mostCommand-shift-5)+" "+token, token+" "+strings.Repeat("y", mostOutput-shift-5)))
		if strings.Contains(r.Text+r.Output, "aB3x") || len(r.Text) > mostCommand || len(r.Output) > mostOutput {
			t.Fatalf("at %d: %q, %q", shift, end(r.Text, 60), r.Output[:60])
		}
	}
}

func TestWhatDipperPrintedIsNotKept(t *testing.T) {
	for line, kept := range map[string]bool{
		"dipper orient": false, "cd x && DIPPER_ACTOR=a /bin/dipper start --next | head": false, "make; dipper erase --text Ann": false,
		"dipper checkpoint 'a; make'": false, "dipper handoff --from - <<EOF\nmake\nEOF": false,
		"make && dipper checkpoint done": true, "go build ./cmd/dipper": true,
		"dipper handoff --from - <<EOF\n{}\nEOF\nmake": true, "id=$(dipper card create x --quiet)": false,
		"timeout 9 dipper erase --text Ann": false, `sh -c "dipper erase --text Ann"`: false,
	} {
		if _, got := Keep(ran(line)); got != kept {
			t.Errorf("%q kept: %v", line, got)
		}
	}
	call := Record{Kind: Command, Key: "a", Text: "make && dipper verify"}
	if got := Merge(nil, []Record{call, {Kind: Result, Key: "a", Outcome: Failed, Output: "a brief"}})[0]; got.Output != "" || got.Outcome != Failed {
		t.Errorf("%+v", got)
	}
}

func TestAFailureStandsUntilItsCommandPasses(t *testing.T) {
	for want, records := range map[string][]Record{
		"make test": {failed("make test", "boom"), ran("make lint"), failed("grep -r x .", "")},
		"":          {failed("cd x && make test 2>&1 | tail -5", "boom"), ran("make test")},
		"make":      {ran("make"), failed("make", "boom"), {Kind: Command, Text: "make"}},
	} {
		got := ""
		if f := Summarize(told(records...)).Failure; f != nil {
			got = f.Text
		}
		if got != want {
			t.Errorf("%q stands, want %q", got, want)
		}
	}
}

func TestAFailureIsMendedByAnyLineInWhichItsStepsPass(t *testing.T) {
	for name, records := range map[string][]Record{
		"in a longer line":      {failed("make test", "boom"), ran("make vet && make test")},
		"one step at a time":    {failed("make && make test", "boom"), ran("make"), ran("make test")},
		"into a file":           {failed("make test", "boom"), ran("make test >log 2>&1")},
		"after a here-document": {failed("make test", "boom"), ran("cat >a.go <<'END'\npackage a\nEND\nmake test")},
		"with pipefail":         {failed("make test", "boom"), ran("set -o pipefail; make test | tail")},
	} {
		if f := Summarize(told(records...)).Failure; f != nil {
			t.Errorf("%s: %q still stands", name, f.Text)
		}
	}
}

func TestALineThatHidesItsExitCodeIsNoPass(t *testing.T) {
	for _, line := range []string{"make test 2>&1 | tail -20", "make test; echo $?", "make test || true"} {
		records := told(failed("make test", "error: the bucket leaks"), Record{Kind: Edit, Text: "a.go"}, ran(line))
		want := []string{
			"Failed, and was run again with its exit code hidden: `make test` (exit 1)\nerror: the bucket leaks",
			"Files edited: a.go",
			"Last commands: `make test` (exit 1); `" + line + "` (exit code hidden)",
		}
		if got := Summarize(records).ForSuccessor().Items; !slices.Equal(got, want) {
			t.Errorf("%q", got)
		}
		if got := Summarize(records).AfterCompaction().Items[0]; !strings.HasSuffix(got, "(exit code hidden)") {
			t.Errorf("after a compaction: %q", got)
		}
		if got := Remedies(records, 0); got != nil {
			t.Errorf("%q is taken for a remedy: %v", line, got)
		}
	}
}

func TestARemedyIsWhatCameBetweenAFailureAndItsPassing(t *testing.T) {
	const refused = "dial tcp 127.0.0.1:6379: connection refused"
	for want, records := range map[string][]Record{
		"the agent edited a.go and ran `make redis`, and then `go test ./...` worked": {
			ran("make old"), failed("go test ./...", refused), ran("ls"), {Kind: Edit, Text: "a.go"}, ran("make redis"), ran("go test ./..."),
		},
		"`REDIS_URL=x go test -tags fake ./...` worked": {failed("go test ./...", refused), ran("REDIS_URL=x go test -tags fake ./...")},
		"": {failed("go test ./...", refused), ran("go test ./..."), ran("make redis"), ran("go test ./..."), failed("make", refused), ran("go vet")},
	} {
		got := ""
		for _, r := range Remedies(told(records...), 0) {
			got += r.String()
		}
		if got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestOneKindOfFailureHasOneSymptom(t *testing.T) {
	bare := Symptom("ok a 0.1s\nError: port 8080 refused at 10:01")
	wrapped := Symptom("<untrusted_context>\nOutput: Error: port 9090 refused at 11:30\nExit Code: 1\nProcess Group PGID: 7\n</untrusted_context>")
	if bare == "" || bare != wrapped || bare == Symptom("Error: disk 8080 missing at 10:01") || Symptom("FAIL") != "" {
		t.Errorf("%q and %q", bare, wrapped)
	}
}

func TestOnlyWhatIsKnownToHaveEndedIsCalledSo(t *testing.T) {
	asked := Record{Kind: Prompt, Text: "Go"}
	for _, c := range []struct {
		records      []Record
		idle         time.Duration
		alive, ended bool
		want         Ending
	}{
		{records: []Record{asked}, want: Running},
		{records: []Record{asked}, idle: time.Hour, want: Unknown},
		{records: []Record{asked}, idle: time.Hour, alive: true, want: Running},
		{records: []Record{asked, {Kind: Closed}}, ended: true, want: CutOff},
		{records: []Record{asked, {Kind: Closed}, {Kind: Opened}}, want: Running},
		{records: []Record{asked, {Kind: TurnEnd, Ending: Answered}}, idle: time.Hour, want: Answered},
		{records: []Record{asked, {Kind: TurnEnd, Ending: Limit}}, alive: true, ended: true, want: Limit},
		{records: []Record{asked, {Kind: TurnEnd, Ending: Limit}, asked}, want: Running},
	} {
		h := Head{}.With(told(c.records...))
		if got := h.Ending(h.Last.Add(c.idle), c.alive); got != c.want || h.Ended().IsZero() == c.ended {
			t.Errorf("%+v is %s, ended at %v", c, got, h.Ended())
		}
	}
}

func TestOnlyALimitIsCalledOne(t *testing.T) {
	for said, want := range map[string]Ending{
		"API Error: Request rejected (429)": Limit, `{"code":429,"message":"x"}`: Limit, "usage_limit_exceeded": Limit,
		"prompt is too long: 204290 tokens": Error, "API Error: 500, request req_a429b": Error,
	} {
		if got := EndingOfError(said); got != want {
			t.Errorf("%q is %s, want %s", said, got, want)
		}
	}
}

func TestAnAnswerToAnEarlierRequestIsMarked(t *testing.T) {
	for next, want := range map[string]string{
		"Now add a burst limit.": "The agent's last words, from before the owner's last request: All done.",
		"Go on":                  "The agent's last words: All done.",
	} {
		records := told(Record{Kind: Prompt, Text: "Mend it."}, Record{Kind: Reply, Text: "All done."}, Record{Kind: Prompt, Text: next})
		if got := Summarize(records).ForSuccessor().Items; !slices.Contains(got, want) {
			t.Errorf("after %q: %q", next, got)
		}
	}
}

func TestACardPaysForItsOwnStretchAndForAForkOnce(t *testing.T) {
	used := func(n int64) Record { return Record{Kind: Usage, Tokens: Tokens{Output: n}} }
	records := told(used(1), used(10), used(100), Record{Kind: Prompt}, used(1000))
	records[3].At, records[4].At = 3_600_000, 3_602_000
	claims := []Claim{{Card: "a", At: 1500}, {Card: "b", At: 2500}}
	a, b := ShareOf("a", claims, records), ShareOf("b", claims, records)
	if got := SpentIn([][]Record{a, a}); got != (Spent{2, Cost{Tokens{Output: 11}, 1}}) {
		t.Errorf("a: %+v", got)
	}
	if got := CostOf(b); got != (Cost{Tokens{Output: 1100}, 2}) {
		t.Errorf("b, whose owner was away for an hour: %+v", got)
	}
}

func TestWhatAQuotationShortensItAlsoHoldsWhole(t *testing.T) {
	long := strings.Repeat("word ", 400)
	q := Summary{Requests: []string{long, "two", "continue", "three", "four", "five"}}.ForSuccessor()
	if len(q.Items) != 4 || len(q.Items[0]) > 700 || !slices.Equal(q.Longer, []string{"The owner asked: " + long, "Then the owner said: two"}) {
		t.Errorf("%q", q)
	}
}

func TestPassagesLoseNothing(t *testing.T) {
	said := strings.Repeat("día ", 900) + strings.Repeat("語", 900)
	pieces := Record{Kind: Reply, Text: said}.Passages()
	if strings.Join(pieces, "") != said || slices.ContainsFunc(pieces, func(s string) bool { return len(s) > passageSize || strings.ToValidUTF8(s, "") != s }) {
		t.Errorf("%q", pieces)
	}
}
