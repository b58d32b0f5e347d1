// Package sqlitefile holds what every user of a SQLite file needs: its address,
// and the meaning of the driver's errors.
package sqlitefile

import (
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/dipper/dipper/internal/base/disk"
)

// Driver is the name to give sql.Open.
const Driver = "sqlite"

// URI returns the address of the database at path, to which options may be added.
func URI(path string) string {
	return "file:" + (&url.URL{Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).EscapedPath()
}

// KeepLog keeps the -wal and -shm files when conn closes. A reader that cannot
// write can open a WAL database only while they exist.
func KeepLog(conn *sql.Conn) error {
	return conn.Raw(func(driver any) error {
		control, ok := driver.(sqlite.FileControl)
		if !ok {
			return errors.ErrUnsupported
		}
		_, err := control.FileControlPersistWAL("main", 1)
		return err
	})
}

// HasCode reports whether err is SQLite's, with one of these primary codes.
func HasCode(err error, primary ...int) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(primary, e.Code()&0xff)
}

// Corrupt reports whether err means that the file is no sound database.
func Corrupt(err error) bool { return HasCode(err, codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB) }

// Busy reports whether err means that another process held the database too long.
func Busy(err error) bool { return HasCode(err, codes.SQLITE_BUSY) }

// Unwritable reports whether err means that this process cannot write the database.
func Unwritable(err error) bool {
	return disk.Refused(err) || disk.Full(err) || HasCode(err,
		codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN, codes.SQLITE_PERM, codes.SQLITE_FULL, codes.SQLITE_IOERR, codes.SQLITE_PROTOCOL)
}
