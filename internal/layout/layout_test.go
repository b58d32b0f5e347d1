// Package layout tests that the code keeps the shape that docs/architecture.md describes.
package layout

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/dipper/dipper/"

// useCases are the packages of the Go API. Each may import only those before it.
var useCases = []string{"memory", "cards", "freshness", "stars", "stars/jury", "sync", "skills", "sessions"}

var loaded = sync.OnceValues(func() ([]*packages.Package, error) {
	return packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps}, module+"...")
})

// source returns the module's packages by their folders.
func source(t *testing.T) map[string]*packages.Package {
	t.Helper()
	list, err := loaded()
	if err != nil || len(list) < len(useCases) {
		t.Fatalf("found %d packages: %v", len(list), err)
	}
	byFolder := map[string]*packages.Package{}
	for _, p := range list {
		byFolder[strings.TrimPrefix(p.PkgPath, module)] = p
	}
	return byFolder
}

func under(folder, parent string) bool {
	return folder == parent || strings.HasPrefix(folder, parent+"/")
}

// layer is lowest for what depends on least. It is -1 for a folder that has no place.
func layer(folder string) int {
	layers := [][]string{{"internal/base", "dist/herdr"}, {"internal/rules"}, {"internal/store", "internal/outside"}, {"internal/project"}}
	for i, parents := range layers {
		if slices.ContainsFunc(parents, func(parent string) bool { return under(folder, parent) }) {
			return i
		}
	}
	if i := slices.Index(useCases, folder); i >= 0 {
		return len(layers) + i
	}
	if slices.ContainsFunc([]string{"internal/ui", "internal/layout", "cmd", "bench", "dist"}, func(parent string) bool { return under(folder, parent) }) {
		return len(layers) + len(useCases)
	}
	return -1
}

// reach returns every package that p imports, directly or not, with one that imports it.
// It does not look inside those for which opaque is true.
func reach(p *packages.Package, opaque func(path string) bool) map[string]string {
	importer := map[string]string{}
	packages.Visit([]*packages.Package{p}, func(next *packages.Package) bool {
		if opaque(next.PkgPath) {
			return false
		}
		for path := range next.Imports {
			importer[path] = next.PkgPath
		}
		return true
	}, nil)
	return importer
}

func foreign(path string) bool { return !strings.HasPrefix(path, module) }

func TestImportsGoDown(t *testing.T) {
	for folder, p := range source(t) {
		if layer(folder) < 0 {
			t.Errorf("%s is in no layer", folder)
		}
		for path := range p.Imports {
			if imported, ours := strings.CutPrefix(path, module); ours && layer(imported) > layer(folder) {
				t.Errorf("%s imports %s, which is above it", folder, imported)
			}
		}
	}
}

func TestRulesReachNoProcessFileNetworkOrChance(t *testing.T) {
	impure := []string{"os", "syscall", "net/http", "database", "crypto/rand", "math/rand", "golang.org/x/sys", "modernc.org"}
	for folder, p := range source(t) {
		if !under(folder, "internal/rules") {
			continue
		}
		// Libraries are not looked into: even fmt imports os.
		for path, importer := range reach(p, foreign) {
			if path == "net" || slices.ContainsFunc(impure, func(parent string) bool { return under(path, parent) }) {
				t.Errorf("%s reaches %s through %s", folder, path, importer)
			}
		}
	}
}

func TestPartsThatMustStayApartDo(t *testing.T) {
	all := source(t)
	for folder, avoided := range map[string]string{"internal/store/index": "internal/outside", "internal/ui/webmap": "internal/ui/tui"} {
		for path, importer := range reach(all[folder], foreign) {
			if under(path, module+avoided) {
				t.Errorf("%s reaches %s through %s", folder, path, importer)
			}
		}
	}
}

// Only views, which serves the workspace and the map, may read the index without a use case.
func TestFrontEndsLeaveTheStoreToTheUseCases(t *testing.T) {
	for folder, p := range source(t) {
		for path := range p.Imports {
			if under(folder, "internal/ui") && folder != "internal/ui/views" && under(path, module+"internal/store") {
				t.Errorf("%s imports %s", folder, path)
			}
		}
	}
}

func TestNoPackageIsOverATenthOfTheSource(t *testing.T) {
	lines, total := map[string]int{}, 0
	for folder, p := range source(t) {
		for _, name := range p.GoFiles {
			data, err := os.ReadFile(filepath.Clean(name))
			if err != nil {
				t.Fatal(err)
			}
			lines[folder] += bytes.Count(data, []byte("\n"))
		}
		total += lines[folder]
	}
	for folder, n := range lines {
		if n*10 > total {
			t.Errorf("%s has %d of %d lines", folder, n, total)
		}
	}
}
