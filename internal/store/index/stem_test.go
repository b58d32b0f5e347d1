package index

import (
	"strings"
	"testing"

	"github.com/dipper/dipper/internal/base/words"
)

// The index finds candidates by SQLite's stems, and they are ranked by ours.
func TestOurStemsAreSQLites(t *testing.T) {
	var vocabulary []string
	for root := range strings.FieldsSeq("re try hop fil cach agr control relat condit sens gener happ form adopt log arm64 größ") {
		for ending := range strings.FieldsSeq("e s es ed eed ing ping y ies ied ly ally ional ational ization ers ion ive iveness ful ness " +
			"ibility able ement ent ous ously ical icate ism ity ogy ancy ling sses") {
			vocabulary = append(vocabulary, root+ending)
		}
	}
	db, err := openEmpty(t.Context())
	must(t, err)
	defer db.close()
	v := &View{ctx: t.Context(), db: db}
	v.exec("INSERT INTO search (rowid, body) VALUES (1, ?)", strings.Join(vocabulary, " "))
	stems := column[string](v, "SELECT term FROM terms ORDER BY offset")
	must(t, v.err)
	for i, word := range vocabulary {
		if ours := words.Stem(word); ours != stems[i] {
			t.Errorf("%s: ours is %s, and SQLite's %s", word, ours, stems[i])
		}
	}
}
