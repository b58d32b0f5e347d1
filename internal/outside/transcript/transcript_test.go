package transcript

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/base/sqlitefile"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/rules/conversation"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture returns a transcript that a real client wrote, against a scripted model.
func fixture(t *testing.T, client harness.Name, name string) Source {
	t.Helper()
	if client != harness.OpenCode {
		return Source{Client: client, Path: filepath.Join("testdata", string(client), name+jsonLines)}
	}
	dump, err := os.ReadFile(filepath.Join("testdata", "opencode", name+".sql"))
	must(t, err)
	folder := Folder{Client: client, Path: filepath.Join(t.TempDir(), "opencode.db")}
	db, err := sql.Open(sqlitefile.Driver, folder.Path)
	must(t, err)
	defer db.Close()
	_, err = db.Exec("BEGIN; " + string(dump) + " COMMIT")
	must(t, err)
	list, err := folder.List(t.Context(), []string{"/project"})
	if err != nil || len(list) != 1 {
		t.Fatalf("listed %v: %v", list, err)
	}
	return list[0].Source
}

func written(t *testing.T, client harness.Name, lines ...string) Source {
	t.Helper()
	s := Source{Client: client, Path: filepath.Join(t.TempDir(), "one"+jsonLines)}
	must(t, os.WriteFile(s.Path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return s
}

func readOn(t *testing.T, s Source, known []conversation.Record, from Cursor) ([]conversation.Record, Cursor) {
	t.Helper()
	b, err := s.Read(t.Context(), from)
	must(t, err)
	return conversation.Merge(known, b.Records), b.Next
}

func readAll(t *testing.T, s Source) []conversation.Record {
	t.Helper()
	records, _ := readOn(t, s, nil, Cursor{})
	return records
}

func TestEveryClientTellsTheSameStory(t *testing.T) {
	for _, client := range harness.All() {
		t.Run(string(client), func(t *testing.T) {
			records := readAll(t, fixture(t, client, "limit"))
			s, h := conversation.Summarize(records), conversation.Head{}.With(records)
			if !slices.Equal(s.Requests, []string{"Raise the burst limit to 100, and keep the old key names."}) ||
				!slices.Equal(s.Files, []string{"/project/limit.conf"}) ||
				s.LastWords != "The check still fails: 50 is too low. I will try 100 next." {
				t.Errorf("summary: %+v", s)
			}
			if f := s.Failure; f == nil || f.Text != "sh check.sh" || f.Exit != 3 || f.Output != "FAIL: the bucket 42 leaks" {
				t.Errorf("failure: %+v", f)
			}
			if h.Cost.Tokens != (conversation.Tokens{Input: 500, Output: 50}) {
				t.Errorf("tokens: %+v", h.Cost.Tokens)
			}
			// Gemini CLI records no quota error.
			if want := conversation.Limit; h.TurnEnd != want && (client != harness.Gemini || h.TurnEnd != "") {
				t.Errorf("the turn ended in %q", h.TurnEnd)
			}

			if h := (conversation.Head{}).With(readAll(t, fixture(t, client, "killed"))); h.TurnEnd != "" || !h.Ended().IsZero() {
				t.Errorf("killed: %+v", h)
			}

			records = readAll(t, fixture(t, client, "finished"))
			remedies := conversation.Remedies(records, 0)
			if len(remedies) != 1 || !slices.Equal(remedies[0].Ran, []string{"sed -i 's/= 5/= 100/' limit.conf"}) {
				t.Errorf("remedies: %+v", remedies)
			}
			if h := (conversation.Head{}).With(records); h.TurnEnd != conversation.Answered || conversation.Summarize(records).Failure != nil {
				t.Errorf("finished: %+v", h)
			}
		})
	}
}

func TestReadingAsTheFileGrowsGivesWhatReadingItWholeDoes(t *testing.T) {
	for _, client := range []harness.Name{harness.Claude, harness.Codex, harness.Gemini, harness.Copilot} {
		whole := fixture(t, client, "limit")
		data, err := os.ReadFile(whole.Path)
		must(t, err)
		growing := written(t, client)
		var records []conversation.Record
		var cursor Cursor
		// Nearly every cut tears a line.
		for size := 0; size < len(data)+331; size += 331 {
			must(t, os.WriteFile(growing.Path, data[:min(size, len(data))], 0o600))
			records, cursor = readOn(t, growing, records, cursor)
		}
		want := readAll(t, whole)
		if !slices.Equal(records, want) || cursor.Offset != int64(len(data)) {
			t.Errorf("%s, up to %d:\n%+v\nwant\n%+v", client, cursor.Offset, records, want)
		}
		if again, _ := readOn(t, whole, records, Cursor{}); !slices.Equal(again, want) {
			t.Errorf("%s: reading again changed the records", client)
		}
	}
}

func claudePrompt(id, content string) string {
	return `{"type":"user","uuid":"` + id + `","timestamp":"2026-01-01T00:00:00Z","cwd":"/project","message":{"content":` + content + `}}`
}

func TestARewrittenFileIsReadFromItsStart(t *testing.T) {
	s := written(t, harness.Claude, claudePrompt("a", `"first"`))
	records, cursor := readOn(t, s, nil, Cursor{})
	must(t, os.WriteFile(s.Path, []byte(claudePrompt("b", `"other"`)+"\r\n"+claudePrompt("c", `"third"`)), 0o600))
	records, _ = readOn(t, s, records, cursor)
	if got := conversation.Summarize(records).Requests; !slices.Equal(got, []string{"first", "other", "third"}) {
		t.Errorf("requests: %q", got)
	}
}

func TestAHugeLineIsCutAndWhatFollowsIsRead(t *testing.T) {
	huge := claudePrompt("a", `"`+strings.Repeat("0123456789", 5<<20)+`"`)
	got := conversation.Summarize(readAll(t, written(t, harness.Claude, huge, claudePrompt("b", `"next"`)))).Requests
	if len(got) != 2 || len(got[0]) > 16<<10 || got[1] != "next" {
		t.Errorf("%d requests", len(got))
	}
}

func TestReadingStopsWithItsContextAndGoesOnFromThere(t *testing.T) {
	s := written(t, harness.Claude, claudePrompt("a", `"first"`), claudePrompt("b", `"second"`))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	b, err := s.Read(ended, Cursor{})
	must(t, err)
	records, _ := readOn(t, s, b.Records, b.Next)
	if !b.Partial || len(b.Records) != 1 || len(records) != 2 {
		t.Errorf("%+v, then %+v", b, records)
	}
}

func TestOnlyTheOwnersWordsAreRequests(t *testing.T) {
	const at = `"timestamp":"2026-01-01T00:00:00Z"`
	for client, lines := range map[harness.Name][]string{
		harness.Claude: {
			"not JSON", "[1]", "null", `{"type":"user","message":7}`, `{"type":"from-the-future"}`,
			claudePrompt("a", `[{"type":"text","text":"<system-reminder>x</system-reminder>"},{"type":"image"},{"type":"text","text":"one"}]`),
			claudePrompt("b", `"<command-name>/clear</command-name><command-args></command-args>"`),
			claudePrompt("c", `"<local-command-stdout>x</local-command-stdout>"`),
			claudePrompt("d", `"[Request interrupted by user]"`),
			`{"type":"user","uuid":"e","isMeta":true,` + at + `,"message":{"content":"x"}}`,
			`{"type":"user","uuid":"f","isCompactSummary":true,` + at + `,"message":{"content":"x"}}`,
			`{"type":"attachment","uuid":"g",` + at + `,"attachment":{"type":"hook_additional_context","content":["x"]}}`,
			`{"type":"attachment","uuid":"h",` + at + `,"attachment":{"type":"queued_command","prompt":"two"}}`,
		},
		harness.Codex: {
			`{"type":"response_item",` + at + `,"payload":{"type":"message","role":"user","content":[{"text":"x"}]}}`,
			`{"type":"event_msg",` + at + `,"payload":{"type":"user_message","message":"one"}}`,
			`{"type":"event_msg",` + at + `,"payload":{"type":"item_completed","item":{"type":"UserMessage","id":"a","content":[{"text":"two"}]}}}`,
		},
		harness.Gemini: {
			`{"id":"a","type":"user",` + at + `,"content":[{"text":"<hook_context>x</hook_context>\n\none"}]}`,
			`{"id":"b","type":"user",` + at + `,"content":"x"}`,
			`{"$rewindTo":"b"}`,
			`{"$set":{"messages":[{"id":"c","type":"user",` + at + `,"content":"two"}]}}`,
		},
		harness.Copilot: {
			`{"type":"user.message","id":"a",` + at + `,"data":{"content":"one","transformedContent":"x"}}`,
			`{"type":"user.message","id":"b",` + at + `,"data":{"content":"x","source":"skill-dipper"}}`,
			`{"type":"user.message","id":"c",` + at + `,"data":{"content":"two"}}`,
		},
	} {
		if got := conversation.Summarize(readAll(t, written(t, client, lines...))).Requests; !slices.Equal(got, []string{"one", "two"}) {
			t.Errorf("%s: %q", client, got)
		}
	}
}

func TestASlashCommandIsARequestOnlyIfTheModelGetsIt(t *testing.T) {
	records := readAll(t, written(t, harness.Claude,
		claudePrompt("a", `"<command-message>fix-issue</command-message>\n<command-name>/fix-issue</command-name>\n<command-args>123</command-args>"`),
		claudePrompt("b", `"<command-message>review</command-message>\n<command-name>/review</command-name>"`),
		claudePrompt("c", `"<command-name>/compact</command-name>\n<command-message>compact</command-message>\n<command-args>keep the tests</command-args>"`)))
	if got := conversation.Summarize(records).Requests; !slices.Equal(got, []string{"/fix-issue 123", "/review"}) {
		t.Errorf("requests: %q", got)
	}
}

func TestACommandThatHasNotPassedIsNotCalledOK(t *testing.T) {
	const (
		claudeCall = `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"make"}}]}}`
		claudeLeft = `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"Command running in background"}]},` +
			`"toolUseResult":{"stdout":"","backgroundTaskId":"b9"}}`
		copilotCall = `{"type":"tool.execution_start","data":{"toolCallId":"t","toolName":"bash","arguments":{"command":"make"}}}`
		copilotLeft = `{"type":"tool.execution_complete","data":{"toolCallId":"t","success":true,` +
			`"result":{"content":"<command started in background with shellId: 0>"}}}`
	)
	claudeEnd := func(status, summary string) string {
		return claudePrompt("n", `"<task-notification><tool-use-id>t</tool-use-id><status>`+status+`</status><summary>`+summary+`</summary></task-notification>"`)
	}
	gemini := func(output string) string {
		return `{"id":"a","type":"gemini","toolCalls":[{"id":"t","name":"run_shell_command","args":{"command":"make"},"status":"success",` +
			`"result":[{"functionResponse":{"response":{"output":"` + output + `"}}}]}]}`
	}
	for i, c := range []struct {
		source Source
		want   string
	}{
		{written(t, harness.Claude, claudeCall, claudeLeft), "no result"},
		{written(t, harness.Claude, claudeCall, claudeLeft, claudeEnd("failed", "Background command failed with exit code 3")), "exit 3"},
		{written(t, harness.Claude, claudeCall, claudeLeft, claudeEnd("completed", "")), "ok"},
		{written(t, harness.Copilot, copilotCall, copilotLeft), "no result"},
		{written(t, harness.Gemini, gemini(`Command moved to background (PID: 8929). Output hidden.`)), "no result"},
		{written(t, harness.Gemini, gemini(`Output: (empty)\nSignal: 9\nProcess Group PGID: 8940`)), "exit 137"},
		{written(t, harness.Gemini, gemini(`Output: (empty)\nProcess Group PGID: 8940`)), "ok"},
	} {
		if got := conversation.Summarize(readAll(t, c.source)).Commands[0].Verdict(); got != c.want {
			t.Errorf("%d, of %s: %q, want %q", i, c.source.Client, got, c.want)
		}
	}
}

func TestACompactionIsNeitherInventedNorTakenForWork(t *testing.T) {
	const at = `"timestamp":"2026-01-01T00:00:00Z"`
	records := readAll(t, written(t, harness.Gemini,
		`{"id":"a","type":"user",`+at+`,"content":[{"text":"one"}]}`,
		`{"id":"b","type":"user",`+at+`,"content":[{"text":"<state_snapshot>x</state_snapshot>"}]}`,
		`{"id":"c","type":"gemini",`+at+`,"content":[{"text":"Got it. Thanks for the additional context!"}]}`,
		`{"id":"d","type":"user",`+at+`,"content":[{"text":"one"}]}`,
		`{"$patch":{"removeIds":["a"]}}`,
		`{"id":"e","type":"user",`+at+`,"content":[{"text":"two"}]}`))
	s := conversation.Summarize(records)
	if !slices.Equal(s.Requests, []string{"one", "two"}) || s.LastWords != "" || (conversation.Head{}).With(records).Compacted.IsZero() {
		t.Errorf("Gemini CLI: %+v", records)
	}

	records = readAll(t, written(t, harness.Copilot, `{"type":"session.compaction_complete","id":"a",`+at+`,"data":{"success":false}}`))
	if len(records) > 0 {
		t.Errorf("Copilot CLI, when it was cancelled: %+v", records)
	}
}

func TestTokensOfAnotherShapeCostNoReply(t *testing.T) {
	for client, line := range map[harness.Name]string{
		harness.Claude: `{"type":"assistant","uuid":"a","message":{"id":"m","content":"Done.","usage":{"input_tokens":"7"}}}`,
		harness.Gemini: `{"id":"a","type":"gemini","content":"Done.","tokens":{"input":"7"}}`,
	} {
		if s := conversation.Summarize(readAll(t, written(t, client, line))); s.LastWords != "Done." {
			t.Errorf("%s: %+v", client, s)
		}
	}
}

func TestPlansOfEveryShapeReadAlike(t *testing.T) {
	call := func(name, input string) string {
		return `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"` + name + `","input":` + input + `}]}}`
	}
	created := func(id, subject string) string {
		return `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"Task #` + id +
			` created"}]},"toolUseResult":{"task":{"id":"` + id + `","subject":"` + subject + `"}}}`
	}
	for i, s := range []Source{
		written(t, harness.Claude, call("TodoWrite", `{"todos":[{"content":"One","status":"completed"},{"content":"Two","status":"pending"}]}`)),
		written(t, harness.Claude, created("1", "One"), created("2", "Two"), call("TaskUpdate", `{"taskId":"1","status":"completed"}`)),
		written(t, harness.Gemini, `{"id":"a","type":"gemini","toolCalls":[{"id":"t","name":"write_todos","args":`+
			`{"todos":[{"description":"One","status":"completed"},{"description":"Two","status":"in_progress"}]}}]}`),
		written(t, harness.Codex, `{"type":"response_item","timestamp":"2026-01-01T00:00:00Z","payload":{"name":"update_plan","arguments":`+
			`"{\"plan\":[{\"step\":\"One\",\"status\":\"completed\"},{\"step\":\"Two\",\"status\":\"pending\"}]}"}}`),
	} {
		if got := conversation.Summarize(readAll(t, s)).Plan; got != "[x] One\n[ ] Two" {
			t.Errorf("plan %d: %q", i, got)
		}
	}
}

func FuzzNoLineBreaksAReader(f *testing.F) {
	for _, client := range []string{"claude", "codex", "gemini", "copilot"} {
		data, _ := os.ReadFile(filepath.Join("testdata", client, "finished"+jsonLines)) // The tests above need it too.
		for line := range strings.Lines(string(data)) {
			f.Add([]byte(line))
		}
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var b Batch
		for _, client := range harness.All() {
			formatOf(client).line(line, &b)
		}
		for _, r := range conversation.Merge(nil, b.Records) {
			if r.Key == "" || len(r.Text) > 64<<10 {
				t.Errorf("kept %+v", r)
			}
		}
	})
}
