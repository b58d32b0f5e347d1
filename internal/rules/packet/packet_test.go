package packet

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/session"
)

func items(t *rapid.T, label string, longest int) []string {
	list := make([]string, rapid.IntRange(0, 12).Draw(t, "count"))
	for i := range list {
		unit := rapid.SampledFrom([]string{"x", "é", "\x1b", "y\n## z"}).Draw(t, "unit")
		list[i] = fmt.Sprintf("%s.%d:%s.", label, i, strings.Repeat(unit, rapid.IntRange(0, longest).Draw(t, "length")))
	}
	return list
}

func TestEveryItemIsWholeOrCountedWithinTheSize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		contract := session.Section{Title: "Acceptance", Items: items(t, "contract", 2000), Clip: 100}
		parts := make([]Part, rapid.IntRange(0, 8).Draw(t, "parts"))
		for i := range parts {
			parts[i] = Part{Title: fmt.Sprint("Part ", i), Read: fmt.Sprint("read ", i)}
			parts[i].Items = items(t, parts[i].Title, 9000)
		}
		p, err := Compose([]session.Section{contract}, parts)
		if err != nil {
			if size := len(text.Hang(contract.Whole())); !fault.Is(err, fault.CodePacketTooLarge) || size < Size-1000 {
				t.Fatalf("a contract of %d bytes: %v", size, err)
			}
			return
		}
		if len(p.Text) > Size || !utf8.ValidString(p.Text) || strings.ContainsAny(p.Text, "\x1b") || strings.Contains(p.Text, "\n## z") {
			t.Fatalf("the packet has %d bytes, or is unsafe to show", len(p.Text))
		}
		absent := func(list []string) []string {
			return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return strings.Contains(p.Text, bullet(item)) })
		}
		if len(absent(contract.Items)) > 0 {
			t.Fatal("the contract is not whole")
		}
		unread := []Unread{}
		for _, part := range parts {
			if n := len(absent(part.Items)); n > 0 {
				unread = append(unread, Unread{part.Title, n, part.Read})
				if notice := fmt.Sprintf("(%d left out, and unread until you run `%s`)", n, part.Read); !strings.Contains(p.Text, notice) {
					t.Fatalf("it lacks the notice %s", notice)
				}
			}
		}
		if !slices.Equal(p.Unread, unread) {
			t.Fatalf("unread is %v, want %v", p.Unread, unread)
		}
	})
}

func TestALongListLeavesRoomForLaterParts(t *testing.T) {
	long, short := Part{Title: "Decisions"}, Part{Title: "Northstar"}
	long.Items = slices.Repeat([]string{"a decision"}, 10000)
	short.Items = []string{strings.Repeat("far ", 400)}
	p, err := Compose(nil, []Part{long, short})
	if err != nil || len(p.Unread) != 1 || p.Unread[0].Section != "Decisions" || len(p.Text) < Size-100 {
		t.Fatalf("%d bytes, unread %v, error %v", len(p.Text), p.Unread, err)
	}
}
