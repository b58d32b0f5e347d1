//go:build unix

package main

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/base/sqlitefile"
)

// indexVersions has a line for each version of the index and each frozen store:
// the version, the store, and a digest of the index that the store folds to.
const indexVersions = "testdata/index-versions.txt"

// An index that an older Dipper built is trusted if its version is the same. So
// the version must change whenever the same events would give another index.
func TestTheIndexChangesOnlyWithItsVersion(t *testing.T) {
	t.Parallel()
	known, err := os.ReadFile(indexVersions)
	if err != nil {
		t.Fatal(err)
	}
	stores, _ := filepath.Glob(filepath.Join("testdata", "frozen", "format*")) // The pattern is sound.
	if len(stores) == 0 {
		t.Fatal("there is no frozen store")
	}
	for _, store := range stores {
		name := filepath.Base(store)
		version, digest := foldFrozen(t, name)
		line := fmt.Sprintf("%s %s %s\n", version, name, digest)
		switch {
		case strings.Contains(string(known), "\n"+line):
		case strings.Contains(string(known), fmt.Sprintf("\n%s %s ", version, name)):
			t.Errorf("%s folds to another index than version %s did: raise the version in internal/store/index/schema.go", name, version)
		default:
			t.Errorf("add this line to %s:\n%s", indexVersions, line)
		}
	}
}

// foldFrozen builds the index of a frozen store, and returns its version and its digest.
func foldFrozen(t *testing.T, name string) (version, digest string) {
	t.Helper()
	m, _ := thaw(t, name)
	dir := filepath.Join(filepath.Dir(m.store), "cache", "index")
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	m.must("dipper", "card", "list")

	db, err := sql.Open(sqlitefile.Driver, sqlitefile.URI(filepath.Join(dir, "index.db")))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()

	content := selectRows(t, db, "sql", "sqlite_schema")
	for _, table := range selectRows(t, db, "name", "pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT LIKE 'sqlite%' AND name != 'search'") {
		// These columns hold the time at which the index was built.
		columns := selectRows(t, db, "'quote(' || name || ')'",
			fmt.Sprintf("pragma_table_info('%s') WHERE name NOT IN ('arrived', 'awake_from', 'awake_to')", table))
		content = append(content, selectRows(t, db, strings.Join(columns, " || ',' || "), table)...)
	}
	sum := sha256.Sum256([]byte(strings.Join(content, "\n")))
	return selectRows(t, db, "version", "meta")[0], fmt.Sprintf("%x", sum[:8])
}

// selectRows returns the values of one expression, sorted.
func selectRows(t *testing.T, db *sql.DB, expression, from string) []string {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), "SELECT coalesce("+expression+", '') FROM "+from)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	var values []string
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	slices.Sort(values)
	return values
}
