package gitstore

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestMergeMakesACommitOnlyWhereItMust(t *testing.T) {
	t.Parallel()
	a := newReplica(t)
	b := a.clone()
	a.append(1, "a")
	if m := b.merge(b.fetch(a)); len(m.Added) != 1 || b.head() != a.head() {
		t.Errorf("a replica that was only behind did not take the other's head: %+v", m)
	}

	a.append(2, "b")
	b.append(20000, "c")
	ours := b.head()
	b.merge(b.fetch(a))
	b.holds("a b c")
	if parents := b.git("", "log", "-1", "--format=%P"); parents != ours+" "+a.head() {
		t.Errorf("the merge has the parents %s", parents)
	}
	merged := b.head()
	b.merge(b.fetch(a))
	a.merge(a.fetch(b))
	if a.head() != merged || b.head() != merged {
		t.Error("merging again made a commit")
	}
}

// rawTree stores a tree of entries, each "mode name id", in the order given and unchecked.
func (r replica) rawTree(entries ...string) string {
	r.t.Helper()
	var data []byte
	for _, e := range entries {
		end := strings.LastIndex(e, " ")
		id, err := hex.DecodeString(e[end+1:])
		r.check(err)
		data = append(append(append(data, e[:end]...), 0), id...)
	}
	return r.git(string(data), "hash-object", "-w", "-t", "tree", "--literally", "--stdin")
}

func (r replica) commitByHand(tree string) {
	r.t.Helper()
	r.git("", "update-ref", Branch, r.git("By hand", "commit-tree", "-p", r.head(), tree))
}

func TestNothingOddGetsIntoTheTree(t *testing.T) {
	t.Parallel()
	a := newReplica(t)
	a.append(1, "ours")
	b := a.clone()
	previous := a.head()
	blob := b.git("theirs\n", "hash-object", "-w", "--stdin")
	deep := b.rawTree("100644 x.jsonl " + blob)
	leaf := b.rawTree(
		"100755 z.jsonl "+blob, "100644 ../../up.jsonl "+blob, "120000 link.jsonl "+blob,
		"160000 module.jsonl "+previous, "40000 deeper "+deep, "100644 UPPER.jsonl "+blob)
	b.commitByHand(b.rawTree(
		"40000 events-0002 "+b.rawTree("40000 00 "+leaf, "40000 .. "+deep, "100644 01 "+blob),
		"40000 .git "+deep, "100644 events-0001 "+blob, "100644 events-0000 "+blob, "100644 dipper.json "+blob))

	arrival := a.fetch(b)
	arrival.Previous = previous
	m := a.merge(arrival)
	if len(m.Ignored) != 9 || !slices.Equal(m.Kept, []string{"dipper.json", "events-0000"}) || !slices.Equal(m.Added, []string{"events-0002/00/z.jsonl"}) {
		t.Errorf("the merge reports %+v", m)
	}
	// These go where the odd files stood.
	a.append(10000, "w1")
	a.append(20100, "w2")
	a.holds("ours theirs w1 w2")

	// A host that checks what it is sent takes all that came after.
	a.git("", "push", "--quiet", "--receive-pack=git -c receive.fsckObjects=true receive-pack", b.dir, Branch)
	if h, err := b.Header(t.Context(), b.head()); err != nil || h.ProjectID != replicated {
		t.Errorf("the header is %+v, %v", h, err)
	}
}

func TestRepeatedFoldersDoNotMultiply(t *testing.T) {
	t.Parallel()
	a := newReplica(t)
	b := a.clone()
	id := b.git("x\n", "hash-object", "-w", "--stdin")
	for _, format := range []string{"100644 %03d.jsonl %s", "40000 %03d %s", "40000 events-%04d %s"} {
		var entries []string
		for i := range 1000 {
			entries = append(entries, fmt.Sprintf(format, i, id))
		}
		id = b.rawTree(entries...)
	}
	b.commitByHand(id)
	if m := a.merge(a.fetch(b)); len(m.Added) != 1000 {
		t.Errorf("%d files were taken", len(m.Added))
	}
}

func TestAHugeFileIsReportedAndNotRead(t *testing.T) {
	t.Parallel()
	a := newReplica(t)
	b := a.clone()
	blob := b.git(strings.Repeat("x", maxObject+1), "-c", "core.compression=1", "hash-object", "-w", "--stdin")
	b.commitByHand(b.rawTree("40000 events-0000 " + b.rawTree("40000 00 "+b.rawTree("100644 huge.jsonl "+blob))))
	a.merge(a.fetch(b))
	a.append(1, "written")
	a.holds("unreadable:events-0000/00/huge.jsonl written")
}

func TestANewerFormatIsNotMerged(t *testing.T) {
	t.Parallel()
	a := newReplica(t)
	b, before := a.clone(), a.head()
	b.commitByHand(b.rawTree("100644 dipper.json " + b.git(`{"format":2,"projectId":"`+replicated+`"}`, "hash-object", "-w", "--stdin")))
	if err := a.apply(a.fetch(b).Commit); err == nil || !strings.Contains(err.Error(), "format 2") || a.head() != before {
		t.Errorf("the merge gave %v", err)
	}
}
