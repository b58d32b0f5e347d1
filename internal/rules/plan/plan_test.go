package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/rules/card"
)

// oneCard is a project with the card "old", and no documents.
type oneCard struct {
	ids   int
	taken string
}

func (p *oneCard) Graph() card.Graph          { return p }
func (*oneCard) Children(string) []string     { return nil }
func (*oneCard) Awaited(string) bool          { return false }
func (*oneCard) HasDocument(string) bool      { return false }
func (p *oneCard) NameTaken(name string) bool { return name == p.taken }

func (*oneCard) Node(id string) card.Node {
	if id == "old" {
		return card.Node{Status: card.Planned}
	}
	return card.Node{}
}

func (*oneCard) CardID(name string) (string, error) {
	if name != "old" {
		return "", errors.New("there is no such card")
	}
	return name, nil
}

func (*oneCard) CleanPath(path string) (string, error) { return strings.TrimPrefix(path, "./"), nil }

func (p *oneCard) NewID() string {
	p.ids++
	return fmt.Sprint("new", p.ids)
}

func needs(title string, dependencies ...string) card.Patch {
	return card.Patch{Title: &title, DependsOn: &dependencies}
}

func TestCardsOfAPlanNameEachOtherInAnyOrder(t *testing.T) {
	pl := New(&oneCard{})
	pl.Create("nodes[0]", "last", needs("Last", "FIRST", "old"))
	pl.Create("nodes[1]", "first", card.Patch{Title: new("First"), Paths: &[]string{"./a", "a"}})
	drafts, err := pl.Events()
	if err != nil {
		t.Fatal(err)
	}
	if got := drafts[0].Payload.(card.Created).DependsOn; !slices.Equal(got, []string{"new2", "old"}) {
		t.Errorf("the dependencies are %v", got)
	}
	if got := drafts[1].Payload.(card.Created).Paths; !slices.Equal(got, []string{"a"}) {
		t.Errorf("the paths are %v", got)
	}
}

func TestAPlanIsRefusedWholeWithEveryProblem(t *testing.T) {
	pl := New(&oneCard{})
	pl.Create("nodes[0]", "a", needs("A", "b"))
	pl.Create("nodes[1]", "b", needs("B", "a"))
	pl.Create("nodes[2]", "c", needs("", "nobody"))
	pl.Create("nodes[3]", "C", card.Patch{Title: new("D"), Sources: &[]string{"design"}})
	drafts, err := pl.Events()
	if drafts != nil || !fault.Is(err, fault.CodeInvalidInput) {
		t.Fatalf("got %v and %v", drafts, err)
	}
	for _, want := range []string{"form a cycle", "nodes[2]: title is missing", "nodes[2]: dependsOn", "also the name of nodes[2]", "no document"} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("%v lacks %q", err, want)
		}
	}
}

func TestANewCardGetsACallsignOfItsOwn(t *testing.T) {
	pl := New(&oneCard{taken: card.Callsign("new1")})
	if id := pl.Create("", "", needs("A")).Card.ID; id != "new2" {
		t.Errorf("the id is %s", id)
	}
}
