//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// thaw sets a machine up from a frozen store. testdata/frozen/make.sh tells
// how one is made.
func thaw(t *testing.T, name string) (m *machine, frozen string) {
	t.Helper()
	frozen, err := filepath.Abs(filepath.Join("testdata", "frozen", name))
	if err != nil {
		t.Fatal(err)
	}
	return thawFrom(t, frozen), frozen
}

// thawFrom is thaw for the store in any folder.
func thawFrom(t *testing.T, frozen string) *machine {
	t.Helper()
	dir, linkErr := filepath.EvalSymlinks(t.TempDir())
	env, envErr := isolated(dir)
	m := &machine{t: t, dir: dir, checkout: dir, env: append(env, "DIPPER_OFFLINE=1")}
	m.must("tar", "--no-same-owner", "-xzf", filepath.Join(frozen, "root.tar.gz"))
	m.must("git", "clone", "--quiet", filepath.Join(frozen, "checkout.bundle"), "repo")
	stores, _ := filepath.Glob(filepath.Join(dir, "root", "projects", "*", "store.git"))
	if err := errors.Join(linkErr, envErr); err != nil || len(stores) != 1 {
		t.Fatalf("found the stores %v: %v", stores, err)
	}
	m.checkout = filepath.Join(dir, "repo")
	m.store = stores[0]
	m.must("git", "config", "dipper.project", filepath.Base(filepath.Dir(m.store)))

	// The machine's state names the folder that it was made in.
	err := filepath.WalkDir(filepath.Join(dir, "root"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".json" {
			return err
		}
		data, err := os.ReadFile(path)
		return errors.Join(err, os.WriteFile(path, bytes.ReplaceAll(data, []byte("/tmp/frozen"), []byte(dir)), 0o600))
	})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// lacks lists where got differs from want. Keys that want does not have are no difference.
func lacks(got, want json.RawMessage, path string) (differences []string) {
	var gotKeys, wantKeys map[string]json.RawMessage
	var gotList, wantList []json.RawMessage
	var gotText, wantText string
	switch {
	case json.Unmarshal(want, &wantKeys) == nil && wantKeys != nil && json.Unmarshal(got, &gotKeys) == nil:
		for key, value := range wantKeys {
			differences = append(differences, lacks(gotKeys[key], value, path+"."+key)...)
		}
	case json.Unmarshal(want, &wantList) == nil && len(wantList) > 0 && json.Unmarshal(got, &gotList) == nil && len(gotList) == len(wantList):
		for i := range wantList {
			differences = append(differences, lacks(gotList[i], wantList[i], fmt.Sprint(path, ".", i))...)
		}
	case json.Unmarshal(want, &wantText) == nil && json.Unmarshal(got, &gotText) == nil && gotText == wantText && gotText != "":
	case !bytes.Equal(got, want):
		differences = append(differences, fmt.Sprintf("%s is %s, and was %s", path, got, want))
	}
	return differences
}

func TestFormat1GivesTheAnswersItGave(t *testing.T) {
	t.Parallel()
	givesTheAnswersItGave(thaw(t, "format1"))
}

// repeatsTheAnswers asks a machine the questions of a frozen folder.
func repeatsTheAnswers(m *machine, frozen string) {
	t := m.t
	answers, err := txtar.ParseFile(filepath.Join(frozen, "answers.txtar"))
	if err != nil || len(answers.Files) == 0 {
		t.Fatalf("there are no answers: %v", err)
	}
	for _, answer := range answers.Files {
		got := m.must("dipper", append(strings.Fields(answer.Name), "--json")...)
		for _, difference := range lacks([]byte(got), answer.Data, answer.Name+": ") {
			t.Error(difference)
		}
	}
}

// givesTheAnswersItGave checks a machine against the folder of make.sh that it was thawed from.
func givesTheAnswersItGave(m *machine, frozen string) {
	t := m.t
	repeatsTheAnswers(m, frozen)

	// This machine's state still holds: the packet, the gate, the session, its cursor, the approval and the remote.
	if changed := m.value("stalePackets.*.changed.len", "reconcile"); changed == "" || changed == "0" {
		t.Errorf("%q things have changed under the packet", changed)
	}
	if gates := m.value("disarmed.len", "disarm"); gates != "1" {
		t.Errorf("%s gates were armed", gates)
	}
	if news := m.value("changes.*.summary", "checkpoint", "Thawed", "--actor", "worker"); !strings.Contains(news, "Added meanwhile") {
		t.Errorf("the cursor gave %q", news)
	}
	m.must("dipper", "verify", "proven")
	if unsynced := m.value("unsynced", "sync", "status"); unsynced != "6" {
		t.Errorf("%s events are unsynced", unsynced)
	}
	m.must("git", "-C", m.store, "fsck", "--strict")
}

func TestFormat2AndItsEncryptedRemoteGiveTheAnswersTheyGave(t *testing.T) {
	t.Parallel()
	m, frozen := thaw(t, "format2")
	repeatsTheAnswers(m, frozen)
	if news := m.value("changes.*.summary", "checkpoint", "Thawed", "--actor", "worker"); !strings.Contains(news, "Unsent, for [erased]") {
		t.Errorf("the cursor from before the erasures gave %q", news)
	}
	m.must("git", "-C", m.store, "fsck", "--strict")

	// A Markdown import still knows what it has brought, and brings back no erased text.
	if report := m.must("dipper", "import", "docs", "--format", "markdown"); !strings.Contains(report, "1 unchanged") {
		t.Error(report)
	}

	// Another machine has only the remote and the key.
	m.env = append(m.env, "DIPPER_ROOT="+filepath.Join(m.dir, "another"))
	m.must("dipper", "connect", filepath.Join(m.dir, "remote.git"), "--key-from", filepath.Join(frozen, "key.txt"))
	m.must("dipper", "attach")
	repeatsTheAnswers(m, frozen)
}

// Every kind of item is in the first frozen store, so a key that erasing takes
// for prose, and that a fold needs, shows here.
func TestEveryKindOfItemStillFoldsOnceItIsErased(t *testing.T) {
	t.Parallel()
	m, _ := thaw(t, "format1")
	standing := func() string {
		return m.value("cards.*.status", "card", "list", "--include-retired") + m.value("proof", "card", "show", "proven") +
			m.value("notes.*.kind", "note", "list", "--all") + m.value("runs.*.runId", "jury", "list") + m.value("total", "star", "list")
	}
	before := standing()
	args := []string{"erase", "--reason", "All of it", "--yes"}
	for line := range strings.Lines(m.must("git", "-C", m.store, "grep", "-h", "", "main", "--", "events-*")) {
		subject, _ := jsonAt([]byte(line), "subject")
		args = append(args, subject)
	}
	m.must("dipper", args...)
	if after := standing(); after != before {
		t.Errorf("the project stands at\n%s\nand stood at\n%s", after, before)
	}
	if report := m.must("dipper", "doctor"); !strings.Contains(report, "all understood") {
		t.Error(report)
	}
	for _, prose := range []string{"every later version", "Added meanwhile", "Half way", "Where counts live", "Less to undo", "The 101st", "A comment"} {
		if paths, err := holders(prose, filepath.Join(m.dir, "root", "projects")); err != nil || len(paths) > 0 {
			t.Errorf("%q is in %v: %v", prose, paths, err)
		}
	}
}

func TestEveryDocumentedEventTypeIsFrozenAndEveryFrozenOneDocumented(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", "format.md"))
	if err != nil {
		t.Fatal(err)
	}
	documented := map[string]bool{}
	for _, table := range regexp.MustCompile(`(?m)^\| Type \|.*\n(?:\|.*\n)+`).FindAll(page, -1) {
		for _, row := range regexp.MustCompile("(?m)^\\| `([a-z-]+)` \\|").FindAllSubmatch(table, -1) {
			documented[string(row[1])] = true
		}
	}
	events := ""
	for _, name := range []string{"format1", "format2"} {
		m, _ := thaw(t, name)
		events += strings.TrimSpace(m.must("git", "-C", m.store, "grep", "-h", "", "main", "--", "events-*")) + "\n"
	}
	frozen := map[string]bool{}
	for line := range strings.Lines(events) {
		eventType, _ := jsonAt([]byte(line), "type")
		if !documented[eventType] && !frozen[eventType] {
			t.Errorf("docs/format.md lacks %q", eventType)
		}
		frozen[eventType] = true
	}
	for eventType := range documented {
		if !frozen[eventType] {
			t.Errorf("no frozen store has a %q event", eventType)
		}
	}
}

func TestAStoreFromTheFutureIsKeptWhole(t *testing.T) {
	t.Parallel()
	m, frozen := thaw(t, "format1")
	arrive := func(branch string) string {
		m.must("git", "-C", m.store, "fetch", "--quiet", filepath.Join(frozen, "future.bundle"), "+"+branch+":main")
		return m.must("git", "-C", m.store, "rev-parse", "main")
	}

	// Unknown events are reported, unknown keys are passed over, and both are kept.
	arrive("events")
	if problems := m.value("problems", "card", "show", "old-1"); !strings.Contains(problems, "card-teleported") {
		t.Errorf("the problems are %s", problems)
	}
	m.must("dipper", "note", "add", "From the present")
	if texts := m.value("notes.*.text", "note", "list", "--limit", "2"); texts != "From the present,From the future" {
		t.Errorf("the notes are %s", texts)
	}
	if backup := m.must("dipper", "export"); !strings.Contains(backup, `"comet-seen"`) || !strings.Contains(backup, `"colour":"red"`) {
		t.Error("the backup lacks what this version does not know")
	}

	// Another format is refused, and left as it is.
	head := arrive("format")
	for _, args := range [][]string{{"orient"}, {"note", "add", "Refused"}} {
		cmd := m.command("dipper", args...)
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 4 || !strings.Contains(string(out), "install a newer Dipper") {
			t.Errorf("%v: %s", args, out)
		}
	}
	if now := m.must("git", "-C", m.store, "rev-parse", "main"); now != head {
		t.Errorf("the head moved to %s", now)
	}
}
