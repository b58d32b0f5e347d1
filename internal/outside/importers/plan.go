package importers

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/parallel"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/ledger"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/note"
)

// A Project is what an import needs to know of the project that it goes into.
type Project interface {
	ID() string
	Card(id string) (card.Card, bool)
	Note(id string) (note.Note, bool)
	Document(name string) (library.Document, bool)
	// Ledgers returns that of every source that has been imported.
	Ledgers() []ledger.Ledger
	Heads(event.Subject) []string
	Graph() card.Graph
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
	// Tally counts tasks, Markdown files, or the events of a backup. Its Read includes Skipped.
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
	// ledger has the namespace as it was first spelled, from which ids derive.
	ledger ledger.Ledger
	report Report
	drafts []event.Draft
	// after holds, for each subject that has a draft, the events that come before.
	after map[event.Subject][]string
	marks map[string]ledger.Mark
}

// An item is a record on its way into the project.
type item struct {
	// record is a copy whose links are ids.
	record
	// subject is the id of its card or note.
	subject string
	was     ledger.Mark
	// facts is set for a card, once its links are ids.
	facts facts
	// stale is true if the project has had a later version.
	stale bool
	// native is true if the record was exported from this very project.
	native bool
	// card is as the project has it, if it does, and want as the import will leave it.
	card *card.Card
	want *card.Content
	// cut names the cards to which its links would have closed a cycle.
	cut []string
}

// Plan returns the events that bring the source into a project, and accounts
// for each record. It changes neither. progress is told of each record done.
func (s *Source) Plan(project Project, progress func(done, total int)) ([]event.Draft, Report) {
	p := &planner{
		Source: s, project: project, drafts: make([]event.Draft, 0, 2*len(s.records)),
		after: make(map[event.Subject][]string, len(s.records)), marks: make(map[string]ledger.Mark, len(s.records)),
		report: Report{Skipped: append(append([]Skipped{}, s.Bad...), s.skipped...), Warnings: append([]Warning{}, s.warnings...)},
	}
	p.open()
	p.addRemoved()

	items := p.items()
	p.shapeDecisions(items)
	p.link(items)
	parallel.Each(len(items), func(i int) {
		if it := items[i]; it.shape == asCard {
			it.facts = it.cardFacts()
		}
	})
	p.merge(items)
	for i, it := range items {
		p.bring(it)
		progress(i+1, len(items))
	}
	if s.Format == Markdown {
		p.report.Tally = p.report.Documents
	} else {
		p.missing(items)
	}
	p.report.Read += len(p.report.Skipped)
	p.record(event.About(ledger.SubjectKind, string(s.Format)+"-"+digest.Of(p.ledger.Namespace)))
	p.identify()
	return p.drafts, p.report
}

// open finds the source's ledger. A project that was renamed in its tool looks
// like a new source, so a new one whose ids an old one has is pointed out.
func (p *planner) open() {
	others := slices.DeleteFunc(p.project.Ledgers(), func(l ledger.Ledger) bool { return l.Format != string(p.Format) })
	i := slices.IndexFunc(others, func(l ledger.Ledger) bool { return l.Namespace == p.Namespace })
	if i < 0 && p.Format == Backlog {
		// Backlog.md drops the quotes from a project's name when it next saves its configuration.
		unquoted := strings.NewReplacer(`"`, "", `'`, "").Replace
		i = slices.IndexFunc(others, func(l ledger.Ledger) bool { return unquoted(l.Namespace) == unquoted(p.Namespace) })
	}
	if i >= 0 {
		p.ledger = others[i]
		return
	}
	p.ledger = ledger.Ledger{Project: p.project.ID(), Namespace: p.Namespace}
	if p.Format == Markdown {
		return // Folders that have nothing in common often have files of one name.
	}
	for _, l := range others {
		if slices.ContainsFunc(p.records, func(r *record) bool { return l.Marks[r.name].Version() != "" }) {
			p.note(warnNamespace, "this source's namespace %q is new, so its tasks are new cards, though those of %q have the same ids; "+
				"to update those, pass --namespace %[2]q", p.Namespace, l.Namespace)
		}
	}
}

// note warns of the import as a whole.
func (p *planner) note(kind, format string, args ...any) {
	p.report.Warnings = append(p.report.Warnings, (&record{}).warning(kind, format, args...))
}

func (p *planner) items() []*item {
	items := make([]*item, len(p.records))
	parallel.Each(len(items), func(i int) {
		r := p.records[i]
		items[i] = &item{record: *r, subject: p.idOf(r.name), was: p.ledger.Marks[r.name]}
		items[i].content.Extra = maps.Clone(r.content.Extra)
	})
	natives := 0
	for _, it := range items {
		it.native = it.home == p.project.ID() && !p.editedAbroad(it)
		if it.native {
			it.subject = cmp.Or(it.origin, it.subject)
			natives++
		}
		// A Markdown file is no export of an earlier day: it counts as it is now.
		if it.was.Version() != "" && it.was.Version() != it.version && p.Format != Markdown {
			// The record's own time decides, then the export's, then whether it was here before.
			order := cmp.Or(compareKnown(it.changed, it.was.Changed), compareKnown(p.asOf, p.ledger.AsOf))
			it.stale = order < 0 || order == 0 && slices.Contains(it.was.Versions, it.version)
		}
	}
	if natives > 0 {
		p.note(warnOwn, "this project exported %s of the source, and keeps its own version of them", text.Count(natives, "record"))
	}
	return items
}

// editedAbroad reports whether a record that was imported, and then exported
// again, has changed in its own tool since. Tools keep times to the second.
func (p *planner) editedAbroad(it *item) bool {
	if it.was.Version() == "" {
		return false
	}
	c, isCard := p.project.Card(it.subject)
	return isCard && it.changed.After(c.Updated.Time.Add(time.Second)) && it.changed.After(it.was.Changed)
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
		maps.Copy(mark.Notes, it.was.Notes)
		if mark.Version() != it.version {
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
	return !it.stale && !it.native && (it.was.Version() != it.version || it.shape == asCard && it.was.Facts != string(it.facts))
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
		p.note(warnAbsent, "this source lacks %s of an earlier import; nothing is removed", text.Count(gone, "record"))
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
		r := ledger.Recorded{Format: string(p.Format), Namespace: p.ledger.Namespace, Project: p.ledger.Project, AsOf: p.asOf, Marks: make(map[string]ledger.Mark, len(names))}
		for _, name := range names {
			r.Marks[name] = p.marks[name]
		}
		p.add(event.Draft{Subject: subject, Payload: r}, false)
	}
}
