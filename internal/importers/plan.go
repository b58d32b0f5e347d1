package importers

import (
	"cmp"
	"encoding/hex"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/blake3"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/importers/ledger"
	"github.com/dipper/dipper/internal/text"
	"github.com/dipper/dipper/memory/event"
	"github.com/dipper/dipper/memory/library"
	"github.com/dipper/dipper/memory/notes"
)

// A Project is what an import needs to know of the project that it goes into.
type Project interface {
	ID() string
	Card(id string) (cards.Card, bool)
	Note(id string) (notes.Note, bool)
	Document(name string) (library.Document, bool)
	Ledger(id string) ledger.Ledger
	Heads(event.Subject) []string
	Graph() cards.Graph
}

// A Tally says what became of the records of one sort.
type Tally struct {
	Read      int `json:"read"`
	Created   int `json:"created"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
}

// A Report accounts for every record of a source.
type Report struct {
	// Tally counts tasks, or the events of a backup. Its Read includes Skipped.
	Tally
	Skipped  []Skipped `json:"skipped"`
	Warnings []Warning `json:"warnings"`
	// Notes and Documents count what the source keeps beside its tasks.
	Notes     Tally `json:"notes"`
	Documents Tally `json:"documents"`
}

// A planner works out the events of one import.
type planner struct {
	*Source
	project Project
	ledger  ledger.Ledger
	report  Report
	drafts  []event.Draft
	// last holds the id of the latest draft of each subject.
	last  map[event.Subject]string
	marks map[string]ledger.Mark
}

// An item is a record on its way into the project.
type item struct {
	// record is a copy whose links are ids.
	record
	// subject is the id of its card or note.
	subject string
	was     ledger.Mark
	version string
	// stale is true if the project has had a later version.
	stale bool
	// native is true if the record was exported from this very project.
	native bool
	// card is as the project has it, and want as the import will leave it.
	card cards.Card
	want cards.Content
}

// Plan returns the events that bring the source into a project, and accounts
// for each record. It changes neither. progress is told of each record done.
func (s *Source) Plan(project Project, progress func(done, total int)) ([]event.Draft, Report) {
	id := ledgerID(s.Format, s.Namespace)
	p := &planner{
		Source: s, project: project, ledger: project.Ledger(id), last: map[event.Subject]string{}, marks: map[string]ledger.Mark{},
		report: Report{Skipped: append(append([]Skipped{}, s.Bad...), s.skipped...), Warnings: append([]Warning{}, s.warnings...)},
	}
	p.ledger.Project = cmp.Or(p.ledger.Project, project.ID())

	items := p.items()
	p.link(items)
	p.merge(items)
	for i, it := range items {
		p.bring(it)
		progress(i+1, len(items))
	}
	p.report.Read += len(p.report.Skipped)
	p.missing(items)
	p.record(event.About(ledger.SubjectKind, id))
	return p.drafts, p.report
}

// derive returns an id that depends on parts alone.
func derive(parts ...string) string {
	var data []byte
	for _, part := range parts {
		data = append(append(strconv.AppendInt(data, int64(len(part)), 10), ':'), part...)
	}
	sum := blake3.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

func ledgerID(format Format, namespace string) string {
	return string(format) + "-" + digest.Of(namespace)
}

func (p *planner) idOf(name string) string {
	return derive(p.ledger.Project, string(p.Format), p.Namespace, name)
}

// BeadsIDs returns the id that each card had in Beads, by the card's own, for
// those that were imported with no namespace.
func BeadsIDs(project Project) map[string]string {
	p := planner{Source: &Source{Format: Beads}, ledger: project.Ledger(ledgerID(Beads, ""))}
	ids := map[string]string{}
	for name := range p.ledger.Marks {
		if !strings.Contains(name, "~") {
			ids[p.idOf(name)] = name
		}
	}
	return ids
}

func (p *planner) items() []*item {
	items := make([]*item, len(p.records))
	natives := 0
	for i, r := range p.records {
		it := &item{record: *r, subject: p.idOf(r.name), was: p.ledger.Marks[r.name], version: r.version()}
		it.content.Extra = maps.Clone(r.content.Extra)
		if it.native = r.home == p.project.ID() && it.was.Version() == ""; it.native {
			it.subject = cmp.Or(r.origin, it.subject)
			natives++
		}
		if it.was.Version() != "" && it.was.Version() != it.version {
			// The record's own time decides, then the export's, then whether it was here before.
			order := cmp.Or(compareKnown(it.changed, it.was.Changed), compareKnown(p.asOf, p.ledger.AsOf))
			it.stale = order < 0 || order == 0 && slices.Contains(it.was.Versions, it.version)
		}
		items[i] = it
	}
	if natives > 0 {
		p.report.Warnings = append(p.report.Warnings, Warning{
			Kind: warnOwn, Message: "this project exported " + text.Count(natives, "record") + " of the source; it keeps its own version of them",
		})
	}
	return items
}

// compareKnown orders two times, unless one of them is unknown.
func compareKnown(a, b time.Time) int {
	if a.IsZero() || b.IsZero() {
		return 0
	}
	return a.Compare(b)
}

func (p *planner) warn(it *item, kind, format string, args ...any) {
	p.report.Warnings = append(p.report.Warnings, it.warning(kind, format, args...))
}

// bring writes one record and counts it.
func (p *planner) bring(it *item) {
	tally := &p.report.Tally
	if !it.isTask && it.shape == asNote {
		tally = &p.report.Notes
	} else if !it.isTask {
		tally = &p.report.Documents
	}
	tally.Read++
	before := len(p.drafts)
	if it.stale {
		p.warn(it, warnOlder, "a later version was imported before, and stays")
	}
	if it.moves() {
		mark := ledger.Mark{Versions: it.was.Versions, Changed: cmp.Or(it.changed, it.was.Changed), Document: it.was.Document, Notes: map[string]string{}}
		if maps.Copy(mark.Notes, it.was.Notes); mark.Version() != it.version {
			mark.Versions = append(event.Without(mark.Versions, []string{it.version}), it.version)
		}
		switch it.shape {
		case asCard:
			p.writeCard(it, &mark)
		case asNote:
			p.writeNote(it, &mark)
		case asDocument:
			p.writeDocument(it, &mark)
		}
		p.marks[it.name] = mark
	}
	switch {
	case len(p.drafts) == before:
		tally.Unchanged++
	case it.was.Version() == "":
		tally.Created++
	default:
		tally.Updated++
	}
}

// moves reports whether the record says anything that the project has not heard.
func (it *item) moves() bool {
	return !it.stale && !it.native && (it.was.Version() != it.version || it.shape == asCard && it.was.Facts != it.facts().String())
}

// missing tells of records that an earlier import had, and this one lacks.
func (p *planner) missing(items []*item) {
	gone := len(p.ledger.Marks)
	for _, it := range items {
		if it.was.Version() != "" {
			gone--
		}
	}
	if gone > 0 {
		p.report.Warnings = append(p.report.Warnings, Warning{
			Kind: warnAbsent, Message: "this source lacks " + text.Count(gone, "record") + " of an earlier import; nothing is removed",
		})
	}
}

// marksPerEvent keeps a ledger's events well under the size of a file of events.
const marksPerEvent = 500

func (p *planner) record(subject event.Subject) {
	chunks := slices.Collect(slices.Chunk(slices.Sorted(maps.Keys(p.marks)), marksPerEvent))
	if len(chunks) == 0 && p.asOf.After(p.ledger.AsOf) && len(p.ledger.Marks) > 0 {
		chunks = [][]string{nil}
	}
	for _, names := range chunks {
		r := ledger.Recorded{Format: string(p.Format), Project: p.ledger.Project, AsOf: p.asOf, Marks: map[string]ledger.Mark{}}
		for _, name := range names {
			r.Marks[name] = p.marks[name]
		}
		p.add(event.Draft{Subject: subject, Payload: r}, false)
	}
}

// add gives a draft an id that follows from what it says and what it comes
// after, so that two machines which write it write one event.
func (p *planner) add(d event.Draft, first bool) {
	after := []string{p.last[d.Subject]}
	if after[0] == "" && !first {
		after = p.project.Heads(d.Subject)
	}
	d.ID = derive(append([]string{string(d.Subject), d.Payload.EventType(), digest.Of(d.Payload)}, after...)...)
	p.drafts, p.last[d.Subject] = append(p.drafts, d), d.ID
}

// addAs is add for what someone did in the source. Where the source names
// nobody, the tool stands for them; where it gives no time, the record's last does.
func (p *planner) addAs(it *item, by event.Stamp, d event.Draft, first bool) {
	d.Actor = text.Clip(cmp.Or(by.Actor, string(p.Format)), 500)
	d.Time = cmp.Or(by.Time, it.changed, it.created.Time, p.asOf).Truncate(time.Millisecond)
	p.add(d, first)
}
