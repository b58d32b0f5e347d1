package journey

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/dipper/dipper/internal/rules/event"
)

// fold applies events that were written side by side, and counts those refused.
func fold(t *testing.T, payloads ...event.Payload) (r Record, refused int) {
	t.Helper()
	for i, p := range payloads {
		data, err := json.Marshal(p)
		if err != nil {
			t.Fatal(err)
		}
		e := event.Event{ID: string(rune('a' + i)), Type: p.EventType(), Subject: event.About(SubjectKind, "c1"), Data: data}
		if r.Apply(e, func(string) bool { return false }) != nil {
			refused++
		}
	}
	return r, refused
}

func TestTwoMachinesThatRecordOneCommitKeepBothReasons(t *testing.T) {
	version := Version{Commit: "c1", Change: Change{PatchID: "p"}}
	r, _ := fold(t,
		Recorded{Version: version, Why: "speed", Cards: &event.ListChange{Add: []string{"one"}}},
		Recorded{Version: version, Why: "safety", Cards: &event.ListChange{Add: []string{"two"}}})
	if len(r.Versions) != 1 || !slices.Equal(r.Cards.Values(), []string{"one", "two"}) || len(r.Conflicts()) != 1 {
		t.Fatalf("the record is %+v", r)
	}
	if r.Update(Recorded{Why: "safety"}) == nil {
		t.Fatal("repeating the value that is shown does not settle the conflict")
	}
}

func TestARecordWithoutHashesGainsThem(t *testing.T) {
	bare, full := Recorded{Version: Version{Commit: "c1"}}, Recorded{Version: Version{Commit: "c1", Change: Change{PatchID: "p"}}}
	if r, _ := fold(t, bare); r.Update(full) == nil || r.Update(bare) != nil {
		t.Fatal("only the version with hashes should be news")
	}
	if r, _ := fold(t, bare, full, bare); len(r.Versions) != 1 || r.Latest().PatchID != "p" {
		t.Fatalf("the versions are %+v", r.Versions)
	}
}

func TestEventsThatNameNoCommitMakeNoRecord(t *testing.T) {
	if r, refused := fold(t, Recorded{Why: "lost"}, Retracted{}, Followed{}); refused != 3 || r.ID != "" || r.Retracted {
		t.Fatalf("%d were refused, leaving %+v", refused, r)
	}
}

func TestRecordsWhoseParentsFormALoopAreSearchedToAnEnd(t *testing.T) {
	looped := func(id, parent string) Record {
		return Record{ID: id, Versions: []Version{{Commit: id, Parent: parent, Tree: "tree of " + id, Change: Change{PatchID: id}}}}
	}
	s := NewSearch([]Record{looped("a", "b"), looped("b", "a")})
	s.Visit(Commit{ID: "new", Tree: "tree of a", Parents: []string{"base"}})
	if found := s.Follow(s.Candidates(), nil); len(found) != 1 || found["a"].Rewrite.Proof != SameTree {
		t.Fatalf("found %+v", found)
	}
}

func TestALongRebaseOfCommitsThatAllChangeOneFileIsFollowed(t *testing.T) {
	const n = 20000
	var records []Record
	var rebased []Commit
	diffs := map[string]Diff{}
	for i := n; i > 0; i-- {
		diff := Diff{{Path: "CHANGES", Patch: fmt.Sprint("patch", i), Lines: fmt.Sprint("lines", i), Size: 1}}
		commit := func(line string) Commit {
			return Commit{ID: fmt.Sprint(line, i), Parents: []string{fmt.Sprint(line, i-1)}, Tree: fmt.Sprint("tree", i)}
		}
		records = append(records, Record{ID: commit("old").ID, Versions: []Version{VersionOf(commit("old"), diff)}})
		rebased = append(rebased, commit("new"))
		diffs[commit("new").ID] = diff
	}
	s := NewSearch(records)
	for _, c := range rebased {
		s.Visit(c)
	}
	found := s.Follow(s.Candidates(), diffs)
	for i, r := range records {
		if to := found[r.ID].Rewrite; to.Commit != rebased[i].ID || to.Proof != SamePatch {
			t.Fatalf("%s went to %+v", r.ID, found[r.ID])
		}
	}
}
