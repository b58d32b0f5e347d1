package gitstore

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/dipper/dipper/internal/base/fault"
)

// On macOS only a flush of the drive is durable, and each takes milliseconds.
// This looks at what is on the disk at the moment of each.
func TestAWriteFlushesTheDriveThreeTimesInOrder(t *testing.T) {
	t.Parallel()
	r := newReplica(t)
	r.append(1, "old")
	oldHead, oldObjects := r.head(), len(r.looseObjects())

	// A flush is the state of the store then, and what was written out since the one before.
	type flush struct {
		newObjects, files int
		folders           map[string]bool
		moved             bool
	}
	var flushes []flush
	var mutex sync.Mutex
	next := flush{folders: map[string]bool{}}
	r.beforeSync = func(kind syncKind, path string) {
		mutex.Lock()
		defer mutex.Unlock()
		switch kind {
		case syncFile:
			next.files++
		case syncFolder:
			next.folders[path] = true
		case syncDrive:
			next.newObjects = len(r.looseObjects()) - oldObjects
			next.moved = r.head() != oldHead
			flushes = append(flushes, next)
			next = flush{folders: map[string]bool{}}
		}
	}
	r.append(2, "new")

	if len(flushes) != 3 || next.files+len(next.folders) > 0 {
		t.Fatalf("the flushes were %+v, and after them came %+v", flushes, next)
	}
	// A file of events, three folders and a commit.
	const objects = 5
	contents, names, head := flushes[0], flushes[1], flushes[2]
	if contents.files != objects+1 || contents.newObjects != 0 || contents.moved {
		t.Errorf("the first flush must cover every object and the next head, before any has its name: %+v", contents)
	}
	if names.newObjects != objects || names.moved {
		t.Errorf("the second flush must cover every object's name, before the head moves: %+v", names)
	}
	for id := range strings.Lines(r.git("", "rev-list", "--objects", oldHead+".."+r.head())) {
		if !names.folders[filepath.Join(r.dir, "objects", id[:2])] {
			t.Errorf("the folder of %s was not written out", id)
		}
	}
	if !head.moved || !head.folders[filepath.Join(r.dir, "refs", "heads")] {
		t.Errorf("the third flush must cover the head: %+v", head)
	}
}

func TestGitFlushesWhateverTheConfigSays(t *testing.T) {
	t.Parallel()
	r := newReplica(t)
	r.git("", "config", "core.fsyncMethod", "writeout-only")
	r.git("", "config", "core.fsync", "none")
	if method, what := r.git("", "config", "core.fsyncMethod"), r.git("", "config", "core.fsync"); method != "fsync" || what != "all" {
		t.Errorf("git syncs %q by %q", what, method)
	}
}

func TestAFileSystemWithoutHardLinksIsNamed(t *testing.T) {
	for _, refusal := range []error{syscall.EPERM, errors.ErrUnsupported} {
		if err := explainLink(&os.LinkError{Op: "link", Err: refusal}); !fault.Is(err, fault.CodeNoHardLinks) {
			t.Errorf("%v became %v", refusal, err)
		}
	}
	if err := explainLink(&os.LinkError{Op: "link", Err: syscall.EACCES}); fault.Is(err, fault.CodeNoHardLinks) {
		t.Errorf("a refusal became %v", err)
	}
}
