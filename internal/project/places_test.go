//go:build unix

package project

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dipper/dipper/internal/outside/checkout"
)

// A link stands in for a file system that ignores letter case: both give one folder two paths.
func TestAWorktreeIsKnownByAnySpellingOfItsPath(t *testing.T) {
	dir := t.TempDir()
	at := func(name string) checkout.Checkout {
		return checkout.Checkout{Top: filepath.Join(dir, name), GitDir: filepath.Join(dir, name, ".git")}
	}
	for _, name := range []string{"app", "other"} {
		if err := os.MkdirAll(at(name).GitDir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("app", at("alias").Top); err != nil {
		t.Fatal(err)
	}
	known, _ := FindPlace(at("app"), nil)
	known.ID = "first"
	for name, want := range map[string]string{"alias": "first", "other": ""} {
		if found, _ := FindPlace(at(name), []Place{known}); found.ID != want {
			t.Errorf("%s is place %q, want %q", name, found.ID, want)
		}
	}
}
