package tui

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/note"
	"github.com/dipper/dipper/memory"
)

// newProject makes a real project of n cards, in families of twenty, with a document and a question.
func newProject(tb testing.TB, n int) *memory.Memory {
	tb.Helper()
	dir, ctx := tb.TempDir(), tb.Context()
	tb.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	m := &memory.Memory{Root: filepath.Join(dir, "root"), Dir: filepath.Join(dir, "repo"), Now: time.Now, Caller: memory.Caller{Flag: "owner"}}
	nodes := make([]cards.Node, n)
	for i := range nodes {
		nodes[i] = cards.Node{Key: fmt.Sprint("k", i), Patch: card.Patch{
			Title: new(fmt.Sprintf("Card %d of 漢字 with a title that is too long for a tile", i)), Purpose: new("It **matters**.\n\n- one\n- two"),
		}}
		if i%20 > 0 {
			nodes[i].Parent = new(fmt.Sprint("k", i-i%20))
		}
	}
	for _, err := range []error{
		exec.CommandContext(ctx, "git", "init", "--quiet", m.Dir).Run(),
		onlyError(memory.Init(ctx, m, memory.InitRequest{})),
		onlyError(cards.CreateTranche(ctx, m, cards.TrancheRequest{Title: "Plan", Nodes: nodes})),
		onlyError(memory.PutDocument(ctx, m, memory.PutDocumentRequest{Name: "api", Text: "# API\n\nWords"})),
		onlyError(memory.AddNote(ctx, m, memory.AddNoteRequest{Text: "Why?", Kind: note.Question})),
	} {
		if err != nil {
			tb.Fatal(err)
		}
	}
	return m
}

// feedTo gives m a message, carries out the reads that follow from it, and returns the frame.
func feedTo(m *model, msg tea.Msg) string {
	if batch, ok := msg.(tea.BatchMsg); ok {
		for _, cmd := range batch {
			feedTo(m, cmd())
		}
	} else if _, cmd := m.Update(msg); cmd != nil {
		feedTo(m, cmd())
	}
	return m.View().Content
}

func TestAnyInputAtAnySizeDrawsAWholeFrame(t *testing.T) {
	mem, ctx := newProject(t, 25), t.Context()
	var keys []tea.KeyPressMsg
	for _, code := range []rune{tea.KeyF1, tea.KeyF2, tea.KeyF3, tea.KeyF4, tea.KeyF5, tea.KeyTab, tea.KeyEscape, tea.KeyEnd, tea.KeyDown, tea.KeyPgUp, tea.KeyLeft} {
		keys = append(keys, tea.KeyPressMsg{Code: code})
	}
	for _, r := range "/ftvrLJ漢NHP dCo" {
		keys = append(keys, tea.KeyPressMsg{Code: r, Text: string(r)})
	}
	rapid.Check(t, func(t *rapid.T) {
		m := newModel(ctx, mem, Options{})
		for i := range 12 {
			var msg tea.Msg = rapid.SampledFrom(keys).Draw(t, "key")
			switch i % 6 {
			case 0:
				msg = tea.WindowSizeMsg{Width: rapid.IntRange(leastWidth-2, 130).Draw(t, "w"), Height: rapid.IntRange(leastHeight-2, 40).Draw(t, "h")}
			case 3:
				msg = tea.MouseWheelMsg{X: m.screen.W / 2, Y: m.screen.H / 2, Button: tea.MouseWheelDown}
			}
			frame := ansi.Strip(feedTo(m, msg))
			rows := strings.Split(frame, "\n")
			if len(rows) != m.screen.H || slices.ContainsFunc(rows, func(row string) bool { return ansi.StringWidthWc(row) > m.screen.W }) {
				t.Fatalf("the frame is\n%s", frame)
			}
			if m.cursor != nil && !m.screen.Has(m.cursor.X, m.cursor.Y) {
				t.Fatalf("the cursor is at %v in\n%s", m.cursor.Position, frame)
			}
		}
	})
}

func TestAPasteIsNeverTakenForKeys(t *testing.T) {
	m := newModel(t.Context(), newProject(t, 1), Options{})
	feedTo(m, tea.WindowSizeMsg{Width: 80, Height: 24})
	feedTo(m, tea.PasteMsg{Content: "q"})
	if m.leaving {
		t.Error("pasting q quit the workspace")
	}
}

func TestClicksWithAKeyBetweenThemAreNoDoubleClick(t *testing.T) {
	mem := newProject(t, 2)
	now := time.Now()
	mem.Now = func() time.Time { return now }
	m := newModel(t.Context(), mem, Options{})
	rows := strings.Split(feedTo(m, tea.WindowSizeMsg{Width: 80, Height: 24}), "\n")
	click := tea.MouseClickMsg{X: 20, Y: slices.IndexFunc(rows, func(row string) bool { return strings.Contains(row, "Card 1") }), Button: tea.MouseLeft}

	feedTo(m, click)
	feedTo(m, tea.KeyPressMsg{Code: tea.KeyDown})
	feedTo(m, click)
	if m.preview.whole {
		t.Fatal("a single click opened the card")
	}
	feedTo(m, click)
	if !m.preview.whole {
		t.Error("a double click did not open the card")
	}
}

func TestAnItemOfAnUnknownKindShowsItsHint(t *testing.T) {
	m := newModel(t.Context(), newProject(t, 1), Options{})
	var item cards.InboxItem
	item.Kind, item.Text, item.Hint = "omen", "Something new", "dipper omen heed"
	kindOf(item).dealWith(m, item)
	if frame := feedTo(m, tea.WindowSizeMsg{Width: 80, Height: 24}); !strings.Contains(frame, item.Text) || !strings.Contains(frame, item.Hint) {
		t.Errorf("the frame is\n%s", frame)
	}
}

func TestMembersOfSeveralLinesSurviveAForm(t *testing.T) {
	list := []string{"one", "two\n\n  indented", "three"}
	if got := splitMembers(joinMembers(list) + "\n\n"); !slices.Equal(got, list) {
		t.Errorf("got %q", got)
	}
	if got := mergeMembers("a\nb\nc", "a\nc\nmine", "b\nc\ntheirs"); got != "c\nmine\ntheirs" {
		t.Errorf("merged to %q", got)
	}
}

// BenchmarkTenThousandCards measures from an event to the frame that has all that it asked for.
func BenchmarkTenThousandCards(b *testing.B) {
	mem := newProject(b, 10000)
	for _, t := range []tab{listTab, boardTab} {
		m := newModel(b.Context(), mem, Options{})
		m.show(t)
		feedTo(m, tea.WindowSizeMsg{Width: 160, Height: 48})
		run := func(name string, msgs ...tea.Msg) {
			b.Run(t.String()+"/"+name, func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					feedTo(m, msgs[i%len(msgs)])
				}
			})
		}
		run("step", tea.KeyPressMsg{Code: tea.KeyDown})
		run("jump", tea.KeyPressMsg{Code: tea.KeyHome}, tea.KeyPressMsg{Code: tea.KeyEnd})
		run("reload", effect(m.refresh))
		run("search", effect(func() { m.cards.query = "card" }), effect(func() { m.cards.query = "matters" }))
	}
}
