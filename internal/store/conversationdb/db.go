// Package conversationdb is the SQLite file in which this machine keeps a
// project's conversations. Unlike the index it cannot be made again, because
// clients delete their transcripts.
//
// A DB remembers its first error and does nothing after it, so a caller makes its
// calls and then asks Err once.
package conversationdb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/sqlitefile"
)

// ErrNewer is returned for a file that a later Dipper has written.
var ErrNewer = errors.New("a newer Dipper has written it")

// ErrDamaged is returned for damage that SQLite does not report as an error.
var ErrDamaged = errors.New("it is malformed")

// A DB is one connection to the file. It is for one goroutine.
type DB struct {
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	err        error
}

// Open opens the file, and makes it if it is missing. A write waits for its turn
// no longer than patience.
func Open(ctx context.Context, path string, patience time.Duration) (*DB, error) {
	if err := create(path); err != nil {
		return nil, err
	}
	pool, err := sql.Open(sqlitefile.Driver, sqlitefile.URI(path)+"?mode=rw")
	if err != nil {
		return nil, err
	}
	db := &DB{pool: pool, statements: map[string]*sql.Stmt{}}
	db.conn, db.err = pool.Conn(ctx)
	if db.err == nil {
		db.err = sqlitefile.KeepLog(db.conn)
	}
	// The cache is small because reading a page again costs less than fresh memory for it.
	db.script(fmt.Sprint("PRAGMA busy_timeout = ", patience.Milliseconds(),
		"; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 0; PRAGMA temp_store = MEMORY; PRAGMA cache_size = 48"))
	db.define()
	if db.err != nil {
		db.Close()
		return nil, db.err
	}
	return db, nil
}

// create makes an empty file, whose permissions SQLite gives to its other files.
// It never opens one that exists: closing that would drop this process's locks on it.
func create(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), disk.DirMode); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, disk.FileMode)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return f.Close()
}

func (db *DB) define() {
	switch found := value[int](db, "PRAGMA user_version"); {
	case db.err != nil || found == version:
	case found > version:
		db.err = ErrNewer
	default:
		db.script("PRAGMA journal_mode = WAL")
		db.script(fmt.Sprintf("BEGIN IMMEDIATE; %s PRAGMA user_version = %d; COMMIT", schema, version))
	}
}

// Close has nothing to report: every write was committed or rolled back before.
func (db *DB) Close() {
	for _, stmt := range db.statements {
		_ = stmt.Close()
	}
	if db.conn != nil {
		_ = db.conn.Close()
	}
	_ = db.pool.Close()
}

// Err returns the first error of any call outside a write.
func (db *DB) Err() error { return db.err }

// Write runs change in one transaction. If that fails, nothing of it is kept and
// the database can still be read.
func (db *DB) Write(change func() error) error {
	if db.err != nil {
		return db.err
	}
	db.script("BEGIN IMMEDIATE")
	if db.err == nil {
		db.fail(change())
	}
	db.script("COMMIT")
	err := db.err
	if err != nil {
		db.err = nil
		db.script("ROLLBACK")
		db.err = nil // There may have been nothing to roll back.
	}
	return err
}

func (db *DB) fail(err error) {
	if db.err == nil {
		db.err = err
	}
}

// No statement takes the caller's context: a write that has begun is short, and
// is better finished than undone.

func (db *DB) script(statements string) {
	if db.err == nil {
		_, db.err = db.conn.ExecContext(context.Background(), statements)
	}
}

func (db *DB) prepared(query string) *sql.Stmt {
	stmt := db.statements[query]
	if stmt == nil && db.err == nil {
		stmt, db.err = db.conn.PrepareContext(context.Background(), query)
	}
	if db.err != nil {
		return nil
	}
	db.statements[query] = stmt
	return stmt
}

func (db *DB) exec(query string, args ...any) {
	if stmt := db.prepared(query); stmt != nil {
		_, db.err = stmt.Exec(args...)
	}
}

// rows returns what read makes of each row of a query. read scans the row into
// the fields that it names.
func rows[T any](db *DB, read func(row *T) []any, query string, args ...any) []T {
	stmt := db.prepared(query)
	if stmt == nil {
		return nil
	}
	found, err := stmt.Query(args...)
	if err != nil {
		db.err = err
		return nil
	}
	defer found.Close()
	var list []T
	for db.err == nil && found.Next() {
		var row T
		db.err = found.Scan(read(&row)...)
		list = append(list, row)
	}
	db.fail(found.Err())
	if db.err != nil {
		return nil
	}
	return list
}

// column returns the one column of a query.
func column[T any](db *DB, query string, args ...any) []T {
	return rows(db, func(row *T) []any { return []any{row} }, query, args...)
}

// value returns the first value of a query, or zero if it has no row.
func value[T any](db *DB, query string, args ...any) (first T) {
	if list := column[T](db, query, args...); len(list) > 0 {
		return list[0]
	}
	return first
}

// documents returns the one column of a query, which holds JSON.
func documents[T any](db *DB, query string, args ...any) []T {
	return rows(db, func(row *T) []any { return []any{document[T]{row}} }, query, args...)
}

// A document scans a column of JSON.
type document[T any] struct{ into *T }

// Scan implements sql.Scanner.
func (d document[T]) Scan(column any) error {
	data, _ := column.([]byte) // Anything else fails as empty JSON.
	if err := fastjson.Unmarshal(data, d.into); err != nil {
		return ErrDamaged
	}
	return nil
}

// encode returns v as JSON, with its text as it is, so that a search of the file finds it.
func encode[T any](db *DB, v T) []byte {
	data, err := fastjson.Append(nil, v, 0)
	db.fail(err)
	return data
}
