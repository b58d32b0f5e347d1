package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
)

// remember adds notes in one write, oldest first.
func remember(t *testing.T, m *memory.Memory, notes ...note.Note) {
	t.Helper()
	var drafts []event.Draft
	for _, n := range notes {
		n.ID, n.Kind = project.NewID(), note.DeadEnd
		drafts = append(drafts, n.Add())
	}
	_, err := project.UseUnchecked(t.Context(), m, func(p *project.Project) (struct{}, error) {
		p.Actor = "first"
		return struct{}{}, p.Write(t.Context(), func(*index.View) ([]event.Draft, error) { return drafts, nil })
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnOldAnswerIsFoundAmongManyAndAnswersStayBounded(t *testing.T) {
	f := newLoopFixture(t)
	notes := []note.Note{{Text: "cache eviction"}}
	for i := range 450 {
		notes = append(notes, note.Note{Text: fmt.Sprint("cache warming ", i, strings.Repeat(" größer", 60)), Paths: []string{"cache.go"}})
	}
	remember(t, f.Memory, notes...)

	found, err := memory.Search(t.Context(), f.Memory, memory.SearchRequest{Query: "cache"})
	f.must(err)
	if found.Total != len(notes) || found.Results[0].Snippet != "cache eviction" {
		t.Errorf("the first of %d matches is %+v", found.Total, found.Results[0])
	}
	recalled, err := memory.Recall(t.Context(), f.Memory, memory.RecallRequest{Question: "how does the cache evict?", Limit: new(0)})
	f.must(err)
	if recalled.Results[0].Snippet != "cache eviction" || len(recalled.Text) > 4096 || !recalled.More || !strings.Contains(recalled.Text, "did not fit") {
		t.Errorf("recalled, in %d bytes:\n%s", len(recalled.Text), recalled.Text)
	}
	told, err := sessions.ToolHook(t.Context(), f.Memory, sessions.ToolRequest{Files: []string{"cache.go"}})
	f.must(err)
	if len(told.Text) > 1024 || strings.Count(told.Text, "\n- ") != 3 {
		t.Errorf("told, in %d bytes:\n%s", len(told.Text), told.Text)
	}
}

func TestHooksTellAThingOnceAndOnlyWhereItBears(t *testing.T) {
	f := newLoopFixture(t)
	remember(t, f.Memory,
		note.Note{Text: "Redis is too slow for the rate limiter"},
		note.Note{Text: "Do not reorder these columns", Paths: []string{"db/*.sql"}},
		note.Note{Text: "linker cc not found means that the image lacks gcc"},
	)
	expect := func(want string) func(sessions.Reminder, error) {
		return func(r sessions.Reminder, err error) {
			t.Helper()
			f.must(err)
			if !strings.Contains(r.Text, want) || want == "" && r.Text != "" {
				t.Errorf("told %q, want %q", r.Text, want)
			}
		}
	}
	prompt := func(conversation, text string) (sessions.Reminder, error) {
		return sessions.PromptHook(t.Context(), f.Memory, sessions.PromptRequest{Conversation: conversation, Prompt: text})
	}
	tool := func(req sessions.ToolRequest) (sessions.Reminder, error) {
		req.Conversation = "one"
		return sessions.ToolHook(t.Context(), f.Memory, req)
	}
	const request = "Please move the rate limiter to Redis"
	expect("")(prompt("one", "why is the login page so slow?"))
	expect("too slow")(prompt("one", request))
	expect("")(prompt("one", request))
	expect("too slow")(prompt("two", request))
	_, err := sessions.ResetReminders(t.Context(), f.Memory, sessions.ResetRemindersRequest{Conversation: "one"})
	f.must(err)
	expect("too slow")(prompt("one", request))

	f.must(os.MkdirAll(filepath.Join(f.Dir, "db"), 0o700))
	f.must(os.WriteFile(filepath.Join(f.Dir, "db", "orders.sql"), nil, 0o600))
	expect("these columns")(prompt("two", "tidy up @db/orders.sql, please"))

	output := "Compiling app v0.1.0\nerror: linker `cc` not found\n  = note: No such file or directory (os error 2)\n"
	expect("")(tool(sessions.ToolRequest{Command: "cargo build", Output: output}))
	expect("lacks gcc")(tool(sessions.ToolRequest{Command: "cargo build", Output: output, Failed: true}))
	expect("")(tool(sessions.ToolRequest{Files: []string{"db/readme.md", filepath.Join(t.TempDir(), "db/users.sql")}}))

	var spoke atomic.Int32
	var hooks sync.WaitGroup
	for range 4 {
		hooks.Go(func() {
			r, err := tool(sessions.ToolRequest{Files: []string{filepath.Join(f.Dir, "db/users.sql")}})
			if err == nil && strings.Contains(r.Text, "these columns") {
				spoke.Add(1)
			}
		})
	}
	hooks.Wait()
	if spoke.Load() != 1 {
		t.Errorf("%d of the hooks that ran at once spoke", spoke.Load())
	}

	f.Dir = t.TempDir()
	expect("")(prompt("three", request))
}

func TestAPlainQuestionFindsItsPlaceInLongChats(t *testing.T) {
	f := newLoopFixture(t)
	chatter := strings.Repeat("Ana: How was your week? I go to work, and that is all.\nWill: Busy, as always. What kind of day was it?\n", 60)
	for i, chat := range []struct{ date, turn string }{
		{"2023-05-08", "Ana: I went to a pottery class yesterday."},
		{"2023-08-07", "Ana: I went to a pottery class again."},
		{"9 Oct 2023", "Will: We are back from our roadtrip."},
		{"2023-11-02", "Ana: The road is closed, so the trip to the dentist must wait. I took up photography."},
	} {
		_, err := memory.PutDocument(t.Context(), f.Memory, memory.PutDocumentRequest{
			Name: fmt.Sprint("chat-", i), Text: chat.date + "\n" + chatter + chat.turn + "\n" + chatter,
		})
		f.must(err)
	}
	for question, want := range map[string]struct{ ref, passage string }{
		"Which class did Ana go to in May?":          {"library:chat-0", "pottery class yesterday"},
		"What kind of class was Ana at on August 7?": {"library:chat-1", "pottery class again"},
		"When was Will on a road trip?":              {"library:chat-2", "our roadtrip"},
		"Who takes photos?":                          {"library:chat-3", "photography"},
	} {
		recalled, err := memory.Recall(t.Context(), f.Memory, memory.RecallRequest{Question: question})
		f.must(err)
		if first := recalled.Results[0]; first.Ref != want.ref || !strings.Contains(first.Snippet, want.passage) {
			t.Errorf("%s\n%s", question, recalled.Text)
		}
	}
}

func TestALessonOnTheSubjectIsToldAmongManyLongerMatches(t *testing.T) {
	f := newLoopFixture(t)
	_, err := memory.AddNote(t.Context(), f.Memory, memory.AddNoteRequest{Kind: "dead-end", Text: "WebSockets do not pass the proxies"})
	f.must(err)
	for i := range 60 {
		_, err := memory.PutDocument(t.Context(), f.Memory, memory.PutDocumentRequest{
			Name: fmt.Sprint("plan-", i), Text: "Realtime notifications for the customer dashboard",
		})
		f.must(err)
	}
	told, err := sessions.PromptHook(t.Context(), f.Memory, sessions.PromptRequest{Prompt: "add realtime notifications to the customer dashboard with websockets"})
	f.must(err)
	if !strings.Contains(told.Text, "do not pass the proxies") {
		t.Errorf("the hook told %q", told.Text)
	}
}
