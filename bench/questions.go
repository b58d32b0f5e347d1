//go:build unix

package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dipper/dipper/internal/base/words"
)

// A questionSet is a project's texts, and questions whose answers among them are known.
type questionSet struct {
	name string
	Docs []struct{ ID, Title, Body string }
	// Commits may be left out.
	Commits []commit
	Queries []question
}

// A commit changed some files for the sake of some texts.
type commit struct {
	Time        int64
	Docs, Files []string
}

// A question that has Files may use only the commits before its Time.
type question struct {
	Q           string
	Gold, Files []string
	Time        int64
}

// readSets reads every JSON file in a folder.
func readSets(dir string) ([]questionSet, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.json"))
	if err != nil || len(files) == 0 {
		return nil, fmt.Errorf("%s has no sets of questions: docs/recall.md gives their form", dir)
	}
	sets := make([]questionSet, len(files))
	for i, file := range files {
		data, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(data, &sets[i])
		}
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", file, err)
		}
		if len(sets[i].Docs) == 0 || len(sets[i].Queries) == 0 {
			return nil, fmt.Errorf("%s needs both docs and queries", file)
		}
		sets[i].name = filepath.Base(file)
	}
	return sets, nil
}

// bm25 scores the baseline: SQLite's FTS5 with Porter stemming, asked for any
// word of the question that is no stop word.
func (s questionSet) bm25(ctx context.Context) (ranks, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // Nothing is kept.
	if _, err := tx.ExecContext(ctx, "CREATE VIRTUAL TABLE docs USING fts5 (id UNINDEXED, title, body, tokenize='porter unicode61')"); err != nil {
		return nil, err
	}
	for _, d := range s.Docs {
		if _, err := tx.ExecContext(ctx, "INSERT INTO docs VALUES (?, ?, ?)", d.ID, d.Title, d.Body); err != nil {
			return nil, err
		}
	}
	var found ranks
	for _, q := range s.Queries {
		// In lower case, identifiers stay whole, as FTS5 keeps them.
		terms := []string{`""`}
		for _, t := range words.Ask(strings.ToLower(q.Q)).Terms {
			terms = append(terms, `"`+t.Word+`"`)
		}
		var ids string
		err := tx.QueryRowContext(ctx, "SELECT coalesce(group_concat(id, char(10)), '') FROM (SELECT id FROM docs WHERE docs MATCH ? ORDER BY rank LIMIT ?)",
			strings.Join(terms, " OR "), deepestRank).Scan(&ids)
		if err != nil {
			return nil, err
		}
		found = append(found, q.rankIn(strings.Split(ids, "\n")))
	}
	return found, nil
}
