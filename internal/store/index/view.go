package index

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"time"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/dipper/dipper/internal/store/gitstore"
)

// A View is the project at one head of its store.
//
// Its methods return no errors. After a failure they answer with zero values,
// and Index.Read reports the failure in place of whatever came of them.
type View struct {
	ctx    context.Context //nolint:containedctx // A View lives for one call of Read.
	db     *database
	store  *gitstore.Store
	now    time.Time
	meta   meta
	graph  *graph
	roster roster
	err    error
}

// Head returns the commit that the view shows.
func (v *View) Head() string { return v.meta.head }

// Revision names the project's authored content.
func (v *View) Revision() string { return fmt.Sprintf("%016x", uint64(v.meta.revision)) }

// A Page is a part of a list. A Limit of 0 means all of it.
type Page struct {
	Limit, Offset int
}

func (p Page) sql() string {
	if p.Limit <= 0 {
		p.Limit = -1
	}
	return fmt.Sprintf(" LIMIT %d OFFSET %d", p.Limit, max(0, p.Offset))
}

// A scanner copies the columns of a row into its arguments, and reports whether
// there was one.
type scanner func(into ...any) bool

// exec runs a statement, and returns how many rows it changed.
func (v *View) exec(query string, args ...any) int64 {
	if v.failed() {
		return 0
	}
	stmt, err := v.db.prepared(query)
	v.err = err
	if err != nil {
		return 0
	}
	result, err := stmt.ExecContext(context.Background(), args...)
	v.err = err
	if err != nil {
		return 0
	}
	n, _ := result.RowsAffected() // SQLite always knows.
	return n
}

// rows yields a scanner for each row of a query. The same query must not be
// run again inside the loop.
func (v *View) rows(query string, args ...any) iter.Seq[scanner] {
	return func(yield func(scanner) bool) {
		if v.failed() {
			return
		}
		stmt, err := v.db.prepared(query)
		v.err = err
		if err != nil {
			return
		}
		rows, err := stmt.QueryContext(context.Background(), args...)
		v.err = err
		if err != nil {
			return
		}
		defer rows.Close()
		scan := func(into ...any) bool {
			v.damaged(rows.Scan(into...))
			return v.err == nil
		}
		for v.err == nil && rows.Next() {
			if !yield(scan) {
				return
			}
		}
		if v.err == nil {
			v.err = rows.Err()
		}
	}
}

// row returns a scanner of a query's first row.
func (v *View) row(query string, args ...any) scanner {
	return func(into ...any) bool {
		for scan := range v.rows(query, args...) {
			return scan(into...)
		}
		return false
	}
}

// failed checks for cancellation here, between statements: given a context
// that can end, the driver starts a goroutine for each one.
func (v *View) failed() bool {
	if v.err == nil {
		v.err = v.ctx.Err()
	}
	return v.err != nil
}

// damaged records that the index held something it could not have been given.
func (v *View) damaged(err error) {
	if err != nil && v.err == nil {
		v.err = fmt.Errorf("%w: %w", errRebuild, err)
	}
}

func column[T any](v *View, query string, args ...any) []T {
	var values []T
	for scan := range v.rows(query, args...) {
		var value T
		if scan(&value) {
			values = append(values, value)
		}
	}
	return values
}

func (v *View) count(query string, args ...any) (n int) {
	v.row("SELECT count(*) FROM "+query, args...)(&n)
	return n
}

// decode reads what encode wrote. Against encoding/json, this decoder was measured
// to save 1.5 ms of CPU time in `orient`, and 7 ms in a list of 200 cards. The
// standard one still reads events, which may come from anywhere.
func decode[T any](v *View, data []byte) (value T) {
	if len(data) > 0 {
		v.damaged(fastjson.Unmarshal(data, &value))
	}
	return value
}

// A stateColumn scans a column that encode wrote, without copying it first.
type stateColumn[T any] struct{ into *T }

func stateOf[T any](into *T) stateColumn[T] { return stateColumn[T]{into} }

// Scan implements sql.Scanner.
func (s stateColumn[T]) Scan(column any) error {
	data, _ := column.([]byte) // Anything else fails to decode.
	return fastjson.Unmarshal(data, s.into)
}

func encode[T any](v *View, value T) []byte {
	data, err := json.Marshal(value)
	if v.err == nil {
		v.err = err
	}
	return data
}

// where gathers the conditions of a query.
type where struct {
	conditions []string
	args       []any
}

func (w *where) and(condition string, args ...any) {
	w.conditions = append(w.conditions, condition)
	w.args = append(w.args, args...)
}

func (w *where) sql() string { return " WHERE " + strings.Join(w.conditions, " AND ") }

// lastRune sorts after any text, so that a range up to prefix+lastRune holds
// all that starts with prefix.
const lastRune = "\U0010FFFF"
