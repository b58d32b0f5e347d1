package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/sqlitefile"
)

// A database is one SQLite connection, with its prepared statements.
type database struct {
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

func connect(ctx context.Context, source string, prepare func(*database) error) (*database, error) {
	pool, err := sql.Open(sqlitefile.Driver, source)
	if err != nil {
		return nil, fmt.Errorf("open the index: %w", err)
	}
	db := &database{pool: pool, statements: map[string]*sql.Stmt{}}
	db.conn, err = pool.Conn(ctx)
	if err == nil {
		err = prepare(db)
	}
	if err != nil {
		db.close()
		return nil, fmt.Errorf("open the index: %w", err)
	}
	return db, nil
}

// openFile opens an index that exists, read-only if its files are.
func openFile(ctx context.Context, path string) (*database, error) {
	return connect(ctx, sqlitefile.URI(path)+"?mode=rw", func(db *database) error {
		// The log is kept, and emptied on close.
		err := sqlitefile.KeepLog(db.conn)
		if err != nil {
			return err
		}
		// The cache is small because reading a page again costs less than fresh memory for it.
		_, err = db.conn.ExecContext(ctx, fmt.Sprint("PRAGMA busy_timeout = ", patience.Milliseconds(),
			"; PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 0; PRAGMA temp_store = MEMORY; PRAGMA cache_size = 24"))
		return err
	})
}

// createFile makes an index, and has fill fill it. It keeps no journal
// meanwhile, so after a failure the file must be thrown away.
func createFile(ctx context.Context, path string, fill func(*database) error) error {
	// SQLite gives its other files the permissions of this one.
	if err := os.WriteFile(path, nil, disk.FileMode); err != nil {
		return fmt.Errorf("create the index: %w", err)
	}
	db, err := connect(ctx, sqlitefile.URI(path), func(db *database) error {
		if _, err := db.conn.ExecContext(ctx, "PRAGMA journal_mode = OFF; PRAGMA temp_store = MEMORY"); err != nil {
			return err
		}
		return db.define(ctx)
	})
	if err != nil {
		return err
	}
	defer db.close()
	if err := fill(db); err != nil {
		return err
	}
	if _, err := db.conn.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return fmt.Errorf("create the index: %w", err)
	}
	return nil
}

func openEmpty(ctx context.Context) (*database, error) {
	return connect(ctx, ":memory:", func(db *database) error { return db.define(ctx) })
}

// A restorer is the driver's connection, which can fill itself from a file.
type restorer interface {
	NewRestore(source string) (*sqlite.Backup, error)
}

func openCopy(ctx context.Context, path string) (*database, error) {
	return connect(ctx, ":memory:", func(db *database) error {
		return db.conn.Raw(func(driver any) error {
			r, ok := driver.(restorer)
			if !ok {
				return errors.ErrUnsupported
			}
			backup, err := r.NewRestore(sqlitefile.URI(path) + "?mode=ro")
			if err != nil {
				return err
			}
			_, err = backup.Step(-1)
			return errors.Join(err, backup.Finish())
		})
	})
}

func (db *database) define(ctx context.Context) error {
	_, err := db.conn.ExecContext(ctx, fmt.Sprintf("BEGIN; %s INSERT INTO meta VALUES (%d, '', 0, 0, 0, 0, NULL, 0, 0); COMMIT", schema, version))
	return err
}

func (db *database) prepared(query string) (*sql.Stmt, error) {
	if stmt, ok := db.statements[query]; ok {
		return stmt, nil
	}
	stmt, err := db.conn.PrepareContext(context.Background(), query)
	if err == nil {
		db.statements[query] = stmt
	}
	return stmt, err
}

// rollback ends the transaction, if one is still open.
func (db *database) rollback() { _, _ = db.conn.ExecContext(context.Background(), "ROLLBACK") }

// close has nothing to report: all that the index holds can be made again.
func (db *database) close() {
	for _, stmt := range db.statements {
		_ = stmt.Close()
	}
	if db.conn != nil {
		_ = db.conn.Close()
	}
	_ = db.pool.Close()
}

func removeDatabase(path string) error {
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("discard the index: %w", err)
		}
	}
	return nil
}

// isMisfit reports whether a query did not fit the schema that it found.
func isMisfit(err error) bool { return sqlitefile.HasCode(err, codes.SQLITE_ERROR) }

func isDamage(err error) bool {
	return errors.Is(err, errRebuild) || isMisfit(err) ||
		sqlitefile.HasCode(err, codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB, codes.SQLITE_CONSTRAINT)
}

func isUnwritable(err error) bool { return sqlitefile.Unwritable(err) }
