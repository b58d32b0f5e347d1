package local

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/rules/erasure"
)

// Keys holds the keys that this machine has had for an encrypted remote.
func (r Root) Keys(url string) string { return r.path("keys", digest.Of(url)+".json") }

// Mirror is the disposable repository of the parcels on an encrypted remote.
func (h Home) Mirror() string { return h.Cache("parcels.git") }

// Quarantine holds what one erasure from another machine took from this one.
func (h Home) Quarantine(id string) string { return h.state("quarantine", id+".json") }

// Quarantined returns all that lies in quarantine, in order of id. A file that
// cannot be read counts as expired.
func (h Home) Quarantined() []erasure.Held {
	entries, _ := os.ReadDir(h.state("quarantine")) // Mostly there is none.
	var all []erasure.Held
	for _, e := range entries {
		if id, ours := strings.CutSuffix(e.Name(), ".json"); ours {
			held := At[erasure.Held](h.Quarantine(id)).Recall()
			held.ID = id
			all = append(all, held)
		}
	}
	return all
}

// eachStateFile visits the JSON files and packets under dir, and any file that a
// killed write left half made.
func eachStateFile(dir string, visit func(path string, content []byte) error) error {
	return filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() && (filepath.Ext(path) == ".json" || filepath.Ext(path) == ".md" || isStaged(path)) {
			var content []byte
			content, err = os.ReadFile(path)
			if err == nil {
				err = visit(path, content)
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // Another command has just replaced it.
		}
		return err
	})
}

func isStaged(path string) bool { return strings.HasPrefix(filepath.Base(path), ".tmp-") }

// Cursors returns everything in this machine's state that has the shape of a commit's id.
func (h Home) Cursors() []string {
	shape := regexp.MustCompile(`"[0-9a-f]{40}"`)
	var ids []string
	// A cursor that is missed is reported as unknown when it is next used.
	_ = eachStateFile(h.State(), func(_ string, content []byte) error {
		for _, id := range shape.FindAll(content, -1) {
			ids = append(ids, string(bytes.Trim(id, `"`)))
		}
		return nil
	})
	return ids
}

// Scrub takes what the store is losing out of this machine's state. It leaves
// the quarantine alone, and the files that say where checkouts, transcripts and the remote are.
func (h Home) Scrub(loss erasure.Loss) error {
	return eachStateFile(h.State(), func(path string, content []byte) error {
		switch dir := filepath.Dir(path); {
		case isStaged(path):
			return removeIfOld(path)
		case path == h.Places() || path == h.Consent() || path == h.SyncRecord():
			return nil
		case dir == h.state("quarantine") || dir == h.state("conversations"):
			return nil
		case dir == h.state("outputs"):
			return scrubOutputs(path, loss.Words)
		case filepath.Ext(path) == ".md":
			if !loss.QuotedIn(string(content)) {
				return nil
			}
			basis := strings.TrimSuffix(path, ".md") + ".json"
			return errors.Join(os.Remove(path), File[struct{}]{basis}.Remove())
		}
		scrubbed := loss.Scrub(content)
		switch {
		case bytes.Equal(scrubbed, content):
			return nil
		case filepath.Dir(path) == h.state("trust"):
			return os.Remove(path) // What is left is another command, which nobody has approved.
		}
		return disk.Replace(path, scrubbed, true)
	})
}

// scrubOutputs forgets those files that checks wrote whose paths hold the words.
func scrubOutputs(path string, words erasure.Words) error {
	file := At[map[string]string](path)
	outputs := file.Recall()
	count := len(outputs)
	maps.DeleteFunc(outputs, func(name, _ string) bool { return words.Replace(name) != name })
	if len(outputs) == count {
		return nil
	}
	return file.Write(outputs)
}

// ScrubTallies does the same for the stop gate's counts, which name the commands that passed.
func (r Root) ScrubTallies(loss erasure.Loss) error {
	return eachStateFile(filepath.Dir(r.Tally()), func(path string, content []byte) error {
		scrubbed := loss.Scrub(content)
		if bytes.Equal(scrubbed, content) {
			return nil
		}
		return disk.Replace(path, scrubbed, true)
	})
}

// removeIfOld removes a staged file unless its writer may still be at work.
func removeIfOld(path string) error {
	info, err := os.Stat(path)
	if err != nil || time.Since(info.ModTime()) < 10*time.Second {
		return err
	}
	return os.Remove(path)
}
