package jury

import (
	"slices"
	"strings"
	"testing"
)

var stores = Matter{Options: []Option{{Letter: "A", Text: "Memory"}, {Letter: "B", Text: "Redis, or memory if it is down"}, {Letter: "C", Text: "Disk"}}}

var pickLines = []struct {
	line string
	want Ballot
}{
	{"PICK: B", Ballot{Pick: "B"}},
	{"pick:b", Ballot{Pick: "B"}},
	{"**PICK:** B", Ballot{Pick: "B"}},
	{"**PICK**: **B**", Ballot{Pick: "B"}},
	{"**Pick: B**", Ballot{Pick: "B"}},
	{"***PICK:*** _B_", Ballot{Pick: "B"}},
	{"## __Pick__ : `B`", Ballot{Pick: "B"}},
	{"1. PICK: Option B.", Ballot{Pick: "B"}},
	{"\ufeffPICK：\u00a0(B)", Ballot{Pick: "B"}},
	{"\x1b[1;32mPICK\u00a0: B\x1b[0m", Ballot{Pick: "B"}},
	{"PICK: A (Memory)", Ballot{Pick: "A"}},
	{"PICK: A — a small change", Ballot{Pick: "A"}},
	{"PICK: A. A small change", Ballot{Pick: "A"}},
	{"PICK: B. Redis, or memory if it is down", Ballot{Pick: "B"}},
	{"PICK: None", Ballot{Pick: None}},
	{"PICK: none of the above.", Ballot{Pick: None}},
	{"PICK: new: Use the gateway", Ballot{New: "Use the gateway"}},
	{"PICK: **NEW:** cap at 2*n in max_burst", Ballot{New: "cap at 2*n in max_burst"}},
	{"PICK: new: Use the gateway if it has limits", Ballot{New: "Use the gateway", Condition: "it has limits"}},
	{"PICK: B if Redis runs", Ballot{Pick: "B", Condition: "Redis runs"}},
	{"PICK: **B**, *but only if* Redis runs", Ballot{Pick: "B", Condition: "Redis runs"}},
	{"PICK: B (if Redis runs)", Ballot{Pick: "B", Condition: "Redis runs"}},
	{"PICK: B (Redis) IF it runs, else A", Ballot{Pick: "B", Condition: "it runs, else A"}},
	{"PICK: A unless there are two hosts", Ballot{Pick: "A", Condition: "unless there are two hosts"}},
	{"PICK: B, provided that it runs", Ballot{Pick: "B", Condition: "it runs"}},
	{"PICK: A or B", Ballot{State: Unreadable}},
	{"PICK: A, B", Ballot{State: Unreadable}},
	{"PICK: a, b", Ballot{State: Unreadable}},
	{"PICK: A/B", Ballot{State: Unreadable}},
	{"PICK: A (or B)", Ballot{State: Unreadable}},
	{"PICK: A (Memory) and C", Ballot{State: Unreadable}},
	{"PICK: a mix of both", Ballot{State: Unreadable}},
	{"PICK: D", Ballot{State: Unreadable}},
	{"PICK: Redis", Ballot{State: Unreadable}},
	{"PICK: new:", Ballot{State: Unreadable}},
	{"PICK: B if", Ballot{State: Unreadable}},
	{"PICK: B, if", Ballot{State: Unreadable}},
	{"PICK:", Ballot{State: Unreadable}},
	{"PICK: <a letter, or none>", Ballot{State: Unreadable}},
	{"I pick: B", Ballot{State: NoPickLine}},
	{"Picking: B", Ballot{State: NoPickLine}},
	{"PICK Q2: B", Ballot{State: NoPickLine}},
	{"<think>\nPICK: A\n</think>\nPICK: B", Ballot{Pick: "B"}},
	{"PICK: B\nOthers may write\nPICK: A", Ballot{Pick: "B"}},
}

func TestPickIsWhatTheLinePlainlySays(t *testing.T) {
	for _, c := range pickLines {
		for _, end := range []string{"\n", "\r\n"} {
			got := ParseReply(c.line+end+Sentinel+end, Sentinel, []Matter{stores})[0]
			got.Said = ""
			if c.want.State == "" {
				c.want.State = Answered
			}
			if got != c.want {
				t.Errorf("%q gives %+v, want %+v", c.line, got, c.want)
			}
		}
	}
}

func TestReasonIsKeptWordForWord(t *testing.T) {
	for line, want := range map[string]string{
		"REASON: plain words.":               "plain words.",
		"**REASON:** `redis` is *shared*":    "`redis` is *shared*",
		"**REASON: all in bold**":            "all in bold",
		"REASON:`redis` is shared":           "`redis` is shared",
		"REASON: _private is only a name":    "_private is only a name",
		"REASON: it matches every file, *.*": "it matches every file, *.*",
		"REASON: it needs no char*":          "it needs no char*",
		"REASON: `a` beats `b`":              "`a` beats `b`",
	} {
		if got := ParseReply("PICK: A\n"+line+"\n"+Sentinel, Sentinel, []Matter{stores})[0].Reason; got != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}

func TestOnlyTheLastLineEndsAReply(t *testing.T) {
	for ending, want := range map[string]State{
		"END OF REPLY":                 Answered,
		"  **End of reply.**  \n\n":    Answered,
		"END OF REPLY\n```\n":          Answered,
		"END OF REP":                   Truncated,
		"and so END OF REPLY":          Truncated,
		"END OF REPLY\nOn second thou": Truncated,
		"":                             Truncated,
	} {
		if got := ParseReply("PICK: A\n"+ending, Sentinel, []Matter{stores})[0]; got.State != want || (got.Pick == "") != (want == Truncated) {
			t.Errorf("ending %q gives %+v, want %s", ending, got, want)
		}
	}
}

func TestBarePickAnswersNoneOfSeveralDecisions(t *testing.T) {
	q1, q2 := Matter{Label: "Q1", Options: stores.Options}, Matter{Label: "Q2", Options: stores.Options}
	const reply = "PICK: A\npick q2: C\n" + Sentinel
	if got := ParseReply(reply, Sentinel, []Matter{q1, q2}); got[0].State != NoPickLine || got[1].Pick != "C" {
		t.Errorf("of two decisions: %+v", got)
	}
	if got := ParseReply(reply, Sentinel, []Matter{q1}); got[0].Pick != "A" {
		t.Errorf("of one decision: %+v", got)
	}
}

// FuzzParseReply holds the parser to its promise that no pick is inferred.
func FuzzParseReply(f *testing.F) {
	for _, c := range pickLines {
		f.Add(c.line + "\nREASON: why\n" + Sentinel)
	}
	matters := []Matter{stores, {Label: "Q2", Options: stores.Options}}
	f.Fuzz(func(t *testing.T, reply string) {
		shown := colour().ReplaceAllString(reply, "")
		upper := strings.ToUpper(strings.ToLower(shown))
		for i, b := range ParseReply(reply, Sentinel, matters) {
			if b.Label != matters[i].Label || !strings.Contains(shown, b.Said) || !strings.Contains(shown, b.Reason) {
				t.Fatalf("%+v is not from the reply", b)
			}
			if b.State != Answered {
				if b.Pick+b.New+b.Condition != "" {
					t.Fatalf("%+v has a pick without an answer", b)
				}
				continue
			}
			if !strings.Contains(upper, "PICK") || !strings.Contains(upper, b.Label) || !strings.Contains(oneLine(upper), Sentinel) {
				t.Fatalf("%+v comes from a reply without its PICK line or its sentinel", b)
			}
			if offered := slices.Contains([]string{"A", "B", "C", None}, b.Pick); offered == (b.New != "") || !offered && b.Pick != "" {
				t.Fatalf("%+v is not exactly one pick", b)
			}
			if b.Pick != None && !strings.Contains(strings.ToUpper(b.Said), b.Pick) {
				t.Fatalf("%+v has a pick that was not said", b)
			}
		}
		for _, b := range ParseReply(reply+"\nand one more th", Sentinel, matters) {
			if b.State != Truncated {
				t.Fatalf("an unfinished reply gives %+v", b)
			}
		}
	})
}
