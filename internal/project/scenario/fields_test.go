package scenario

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/ui/views"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sync"
)

// wholePatch returns a patch in which each key, whichever there are, has a value
// of its own for this version. It makes the cards and documents that those name.
func (f *loopFixture) wholePatch(version int) (patch cards.Patch) {
	f.t.Helper()
	for field, value := range reflect.ValueOf(&patch).Elem().Fields() {
		word := fmt.Sprint(strings.ToLower(field.Name), version)
		switch field.Name {
		case "Parent", "DependsOn":
			word = f.create(cards.Patch{Title: &word})
		case "Sources":
			_, err := memory.PutDocument(f.t.Context(), f.Memory, memory.PutDocumentRequest{Name: "design", Text: "Text"})
			f.must(err)
			word = "design"
		}
		switch target := value.Addr().Interface().(type) {
		case **string:
			*target = &word
		case **[]string:
			*target = &[]string{word}
		case **int:
			*target = &version
		case *map[string]*cards.SourceRole:
			*target = map[string]*cards.SourceRole{"design": {Role: "required", Why: word}}
		default:
			f.t.Fatalf("this test cannot fill in %s", field.Name)
		}
	}
	return patch
}

func keysOf[T any](f *loopFixture, value T) (keys map[string]json.RawMessage) {
	f.t.Helper()
	data, err := json.Marshal(value)
	f.must(err)
	f.must(json.Unmarshal(data, &keys))
	return keys
}

// mustShow checks that a card is shown with every value of a patch.
func (f *loopFixture) mustShow(id string, patch cards.Patch) {
	f.t.Helper()
	c, err := cards.Show(f.t.Context(), f.Memory, cards.CardRequest{Card: id})
	f.must(err)
	shown := keysOf(f, c)
	for key, want := range keysOf(f, patch) {
		if !bytes.Equal(shown[key], want) {
			f.t.Errorf("%s is %s, want %s", key, shown[key], want)
		}
	}
}

func TestEveryCardFieldIsCreatedEditedDisputedSettledShownAndExported(t *testing.T) {
	t.Parallel()
	ctx, replicas := t.Context(), newReplicas(t, false)
	ours, theirs := replicas[0], replicas[1]
	edit := func(f *loopFixture, id string, patch cards.Patch) {
		_, err := cards.Edit(ctx, f.Memory, cards.EditRequest{Target: cards.Target{Card: id}, Patch: patch})
		f.must(err)
		f.mustShow(id, patch)
	}
	exchange := func(order ...*loopFixture) {
		for _, f := range order {
			_, err := sync.Now(ctx, f.Memory, memory.Transfer{})
			f.must(err)
		}
	}

	first := ours.wholePatch(0)
	id := ours.create(first)
	ours.mustShow(id, first)
	exchange(ours, theirs)
	edit(ours, id, ours.wholePatch(1))
	edit(theirs, id, theirs.wholePatch(3))
	exchange(theirs, ours)

	// Each key but the lists is in conflict, and is settled as the workspace does it.
	open := map[string]bool{}
	for key, value := range keysOf(ours, first) {
		if value[0] != '[' {
			open[key] = true
		}
	}
	inbox, err := cards.ShowInbox(ctx, ours.Memory, cards.InboxRequest{})
	ours.must(err)
	for _, item := range inbox.Items {
		if item.Kind == "conflict" {
			dispute, err := views.ReadDispute(ctx, ours.Memory, item)
			ours.must(err)
			ours.must(dispute.Ways[1].Take(ctx, cards.Proving{}))
			key, _, _ := strings.Cut(dispute.Field, ".")
			delete(open, key)
		}
	}
	settled, err := cards.Show(ctx, ours.Memory, cards.CardRequest{Card: id})
	ours.must(err)
	if len(open) > 0 || len(settled.Conflicts) > 0 {
		t.Errorf("the inbox lacked %v, and %+v is still in conflict", open, settled.Conflicts)
	}

	last := ours.wholePatch(4)
	edit(ours, id, last)
	folder := filepath.Join(t.TempDir(), "export")
	_, err = memory.Export(ctx, ours.Memory, memory.ExportRequest{Format: memory.ExportMarkdown, Output: folder})
	ours.must(err)
	pages, _ := filepath.Glob(filepath.Join(folder, "cards", "*title4*"))
	if len(pages) != 1 {
		t.Fatalf("the export has the pages %v", pages)
	}
	page, err := os.ReadFile(pages[0])
	ours.must(err)
	unlike := map[string]string{"sources": "design", "priority": "4"}
	for key := range keysOf(ours, last) {
		if want := cmp.Or(unlike[key], strings.ToLower(key)+"4"); !strings.Contains(string(page), want) {
			t.Errorf("the export lacks %s:\n%s", key, page)
		}
	}
}
