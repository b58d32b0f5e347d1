// Package index is the disposable SQLite projection of a store. It is keyed by
// the store's head, catches up by tree diff, and is rebuilt unasked when it is
// missing, damaged or of another version.
package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/store/gitstore"
)

// An Index answers questions about one store. It is not safe for concurrent
// use, but any number of processes may share its folder.
type Index struct {
	// Now tells the time, by which deferred cards wake.
	Now func() time.Time

	dir   string
	store *gitstore.Store
	db    *database
	// private is true once the index has moved into this process's memory,
	// because its folder cannot be written.
	private bool
}

// New returns the index of store that is kept in dir. Nothing is opened until
// the first Read.
func New(dir string, store *gitstore.Store) *Index {
	return &Index{Now: time.Now, dir: dir, store: store}
}

func (x *Index) path() string { return filepath.Join(x.dir, "index.db") }

// Close releases the database.
func (x *Index) Close() {
	if x.db != nil {
		x.db.close()
		x.db = nil
	}
}

// errRebuild means that the index cannot be caught up, and must start again.
var errRebuild = errors.New("the index does not match the store")

// Read calls read with a consistent view that holds every write acknowledged
// before it began. If the index turns out to be damaged, it is rebuilt and read
// is called again, so read must have no effect that cannot be repeated.
func (x *Index) Read(ctx context.Context, read func(*View) error) error {
	err := x.read(ctx, read)
	if isDamage(err) && !x.private {
		err = x.Discard(ctx)
		if err == nil {
			err = x.read(ctx, read)
		}
	}
	if isUnwritable(err) && !x.private {
		err = x.moveToMemory(ctx, true)
		if err == nil {
			err = x.read(ctx, read)
		}
	}
	if isDamage(err) {
		err = x.moveToMemory(ctx, false)
		if err == nil {
			err = x.read(ctx, read)
		}
	}
	return err
}

func (x *Index) read(ctx context.Context, read func(*View) error) error {
	if x.db == nil {
		if err := x.open(ctx); err != nil {
			return err
		}
	}
	head, err := x.store.Head()
	if err != nil {
		return err
	}
	v := x.begin(ctx, "BEGIN")
	if v.err == nil && !v.shows(head) {
		v.exec("ROLLBACK")
		if err := x.catchUp(ctx); err != nil {
			return err
		}
		v = x.begin(ctx, "BEGIN")
	}
	defer x.db.rollback()
	if v.err == nil {
		err = read(v)
	}
	if v.err != nil {
		// Whatever read made of empty answers is beside the point.
		return fmt.Errorf("read the index: %w", v.err)
	}
	return err
}

// shows reports whether the view is of this head, and of the present time.
func (v *View) shows(head string) bool { return v.meta.head == head && v.meta.awake.holds(v.now) }

// begin starts a transaction and reads what the index is keyed by.
func (x *Index) begin(ctx context.Context, statement string) *View {
	v := &View{ctx: ctx, db: x.db, store: x.store, now: x.Now()}
	v.exec(statement)
	v.readMeta()
	return v
}

func (x *Index) open(ctx context.Context) (err error) {
	_, err = os.Stat(x.path())
	if errors.Is(err, fs.ErrNotExist) {
		err = x.create(ctx)
	}
	if err == nil {
		x.db, err = openFile(ctx, x.path())
	}
	return err
}

// create builds the index and puts it in place, whole, unless another process just has.
func (x *Index) create(ctx context.Context) error {
	return x.locked(ctx, func() error {
		if _, err := os.Stat(x.path()); err == nil {
			return nil
		}
		staged := x.path() + ".new"
		if err := errors.Join(removeDatabase(staged), removeDatabase(x.path())); err != nil {
			return err
		}
		err := createFile(ctx, staged, func(db *database) error {
			return (&Index{Now: x.Now, store: x.store, db: db}).catchUp(ctx)
		})
		if err != nil {
			return errors.Join(err, removeDatabase(staged))
		}
		return os.Rename(staged, x.path())
	})
}

// Discard throws the index away. The next Read builds it again.
func (x *Index) Discard(ctx context.Context) error {
	x.Close()
	x.private = false
	return x.locked(ctx, func() error { return removeDatabase(x.path()) })
}

// patience is how long to wait for another process, which may be building the
// index of a very large store.
const patience = 10 * time.Minute

func (x *Index) locked(ctx context.Context, do func() error) error {
	if err := os.MkdirAll(x.dir, disk.DirMode); err != nil {
		return fmt.Errorf("create the index: %w", err)
	}
	release, err := disk.LockWithin(ctx, filepath.Join(x.dir, "lock"), patience)
	if err != nil {
		return err
	}
	defer release()
	return do()
}

// moveToMemory goes on with an index of this process's own: a copy of the one
// on disk if that is wanted and can be read, or else an empty one.
func (x *Index) moveToMemory(ctx context.Context, copied bool) (err error) {
	x.Close()
	x.private = true
	if copied {
		x.db, err = openCopy(ctx, x.path())
		if err == nil {
			return nil
		}
	}
	x.db, err = openEmpty(ctx)
	return err
}
