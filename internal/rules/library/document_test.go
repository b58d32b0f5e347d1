package library

import (
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/rules/event/eventtest"
)

func TestTwoVersionsWrittenAtOnceStayUntilOneIsWrittenAgain(t *testing.T) {
	base := eventtest.Log{}.Write(t, "owner", "document:design", Put{"First"})
	merged := base.Write(t, "us", "document:design", Put{"Ours"}).Merge(base.Write(t, "them", "document:design", Put{"Theirs"}))
	d := eventtest.Fold(t, merged, (*Document).Apply)
	if conflicts := d.Conflicts(); len(conflicts) != 1 || len(conflicts[0].Values) != 2 {
		t.Fatalf("the conflicts are %+v", conflicts)
	}

	drafts, err := d.Write(d.Text.Value(), d.Revision())
	if err != nil {
		t.Fatal(err)
	}
	d = eventtest.Fold(t, merged.WriteDrafts(t, "owner", drafts...), (*Document).Apply)
	if len(d.Conflicts()) > 0 || d.Versions != 4 {
		t.Errorf("got %+v", d)
	}
}

func TestAWriteThatExpectsAnotherRevisionIsRefusedUnlessItIsARetry(t *testing.T) {
	d := eventtest.Fold(t, eventtest.Log{}.Write(t, "owner", "document:design", Put{"First"}, Put{"Second"}), (*Document).Apply)
	if _, err := d.Write("Third", Revision("First")); !fault.Is(err, fault.CodeStaleRevision) {
		t.Errorf("got %v", err)
	}
	if drafts, err := d.Write("Second", Revision("First")); err != nil || drafts != nil {
		t.Errorf("a retry gave %v and %v", drafts, err)
	}
}

func TestANameIsLowerCaseAndCannotLeaveAFolder(t *testing.T) {
	if name, err := Name(" API/Größe.v2 "); name != "api/größe.v2" || err != nil {
		t.Errorf("got %q and %v", name, err)
	}
	for _, bad := range []string{"", "../up", "a/../b", "/root", "two words", strings.Repeat("x", maxName+1)} {
		if _, err := Name(bad); !fault.Is(err, fault.CodeInvalidName) {
			t.Errorf("%q gave %v", bad, err)
		}
	}
}
