package index

import "strings"

// rows gathers what is to be inserted into one table. A statement costs more
// than a row does, so they go in many at a time.
type rows struct {
	into   string
	width  int
	values []any
	// full is the statement for rowsAtOnce rows.
	full string
}

const rowsAtOnce = 32

func (r *rows) add(v *View, row ...any) {
	r.width = len(row)
	r.values = append(r.values, row...)
	if len(r.values) < rowsAtOnce*r.width {
		return
	}
	if r.full == "" {
		r.full = r.statement(rowsAtOnce)
	}
	v.exec(r.full, r.values...)
	r.values = r.values[:0]
}

// flush inserts the rest one by one, which needs only one more statement.
func (r *rows) flush(v *View) {
	for rest := r.values; len(rest) > 0; rest = rest[r.width:] {
		v.exec(r.statement(1), rest[:r.width]...)
	}
	r.values = r.values[:0]
}

// statement says OR FAIL, and rows must not give a rowid. Otherwise SQLite keeps
// a journal by which to undo the statement alone, and to open one it writes out
// the search terms that it was gathering.
func (r *rows) statement(n int) string {
	return "INSERT OR FAIL INTO " + r.into + " VALUES " + placeholders(n, r.width)
}

func placeholders(rows, width int) string {
	return strings.Repeat(",("+strings.Repeat(",?", width)[1:]+")", rows)[1:]
}
