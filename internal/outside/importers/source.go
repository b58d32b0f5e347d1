// Package importers reads the files of other trackers, and works out the events
// that bring what they say into a project. It only ever reads those files.
package importers

import (
	"fmt"
	"strconv"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/secret"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/note"
)

// A Format is a tool whose files can be imported.
type Format string

// The formats.
const (
	Beads      Format = "beads"
	Backlog    Format = "backlog"
	TaskMaster Format = "taskmaster"
	Dipper     Format = "dipper"
	// Markdown is any file or folder of knowledge. It is never recognised unasked.
	Markdown Format = "markdown"
)

// Choices lists the formats.
func (Format) Choices() []string {
	return []string{string(Beads), string(Backlog), string(TaskMaster), string(Dipper), string(Markdown)}
}

// A Source is all that was read from another tool.
type Source struct {
	Format Format
	// Namespace tells apart two sources of one format whose ids overlap.
	Namespace string
	// Bad lists the records that could not be parsed.
	Bad []Skipped

	records  []*record
	skipped  []Skipped
	warnings []Warning
	// asOf is the latest time of a change anywhere in the source.
	asOf time.Time
	// folderKey starts the keys of a folder of Markdown, and unreadKeys are those
	// of its files that could not be parsed.
	folderKey  string
	unreadKeys []string
}

// A Skipped is a record that was not imported.
type Skipped struct {
	ID string `json:"id,omitempty"`
	// Place is a file and a line.
	Place  string `json:"place"`
	Reason string `json:"reason"`
}

func (s Skipped) String() string { return text.Join(": ", s.Place, s.ID, s.Reason) }

// A Warning is something that did not arrive just as the source had it.
type Warning struct {
	Kind    string `json:"kind"`
	ID      string `json:"id,omitempty"`
	Place   string `json:"place,omitempty"`
	Message string `json:"message"`
}

// The kinds of warning.
const (
	warnDangling  = "dangling-link"
	warnRetired   = "retired-dependency"
	warnTwin      = "twin-id"
	warnCycle     = "cycle"
	warnStatus    = "unknown-status"
	warnValue     = "odd-value"
	warnTitle     = "long-title"
	warnText      = "long-text"
	warnSecret    = "masked-secret"
	warnCommand   = "command"
	warnIgnored   = "ignored-file"
	warnPlain     = "no-front-matter"
	warnLocal     = "local-edit-kept"
	warnOlder     = "older-version"
	warnNamespace = "new-namespace"
	warnOwn       = "own-export"
	warnAbsent    = "not-in-source"
)

// A shape is what a record becomes.
type shape int

const (
	asCard shape = iota
	asNote
	asDocument
)

// A record is one task, decision, memory or document of a source.
type record struct {
	shape shape
	// isTask is true if the source counts it among its tasks, whatever its shape.
	isTask bool
	// id is what the source calls it, and place is where.
	id, place string
	// key is the spelling of id that links use. name is the same, unless a twin
	// has that; the ids of what the record becomes derive from it.
	key, name string
	// order is its position in the source. rank orders twins: links lead to the lowest.
	order, rank int
	// plain is true for a file that has no front matter. Its id is a guess, so it yields to any twin.
	plain bool
	// under is the record inside which the source has it, and subtasks the ids of
	// those inside it. They hold even where ids repeat.
	under    *record
	subtasks map[string]bool
	// home is the project from which Dipper exported the record, if it did, and
	// origin the id that the record has there.
	home, origin string

	// content holds keys in Parent and DependsOn. The text of a note or a
	// document is its Purpose, and a document's name its Title.
	content card.Content
	status  card.Status
	// reason says why it has its status, and retired why it is retired, if it is.
	reason, retired string
	// deferredUntil is when the source will offer the work again, or zero.
	deferredUntil time.Time
	noteKind      note.Kind
	remarks       []remark
	// decision is set for a Beads issue of that type.
	decision *decision

	created event.Stamp
	// moved is when it got its status.
	moved event.Stamp
	// changed is when the source last changed it.
	changed time.Time
	// version names all that the source says of the record.
	version string
}

// A remark is a text of a task that becomes a note on its card.
type remark struct {
	// Slot names a text that the source rewrites in place, so that a new version
	// supersedes the old. It is empty for a comment.
	Slot string
	Text string
	event.Stamp
}

func newTask(id, key, place string) *record {
	content := card.Blank()
	content.Aliases = []string{id}
	return &record{isTask: true, id: id, key: key, place: place, content: content, status: card.Planned}
}

// keep holds on to what has no place of its own.
func (r *record) keep(key string, values ...string) {
	value := text.Join(", ", values...)
	if value == "" {
		return
	}
	if r.content.Extra == nil {
		r.content.Extra = map[string]string{}
	}
	r.content.Extra[key] = text.Join(", ", r.content.Extra[key], value)
}

// remark adds a text under its heading, unless it is empty.
func (r *record) remark(heading, body string, by event.Stamp) {
	if body != "" {
		r.remarks = append(r.remarks, remark{text.Slug(heading), heading + ": " + body, by})
	}
}

// comment adds a text that the source never rewrites, unless it is empty.
func (r *record) comment(body string, by event.Stamp) {
	if body != "" {
		r.remarks = append(r.remarks, remark{Text: body, Stamp: by})
	}
}

// said makes a text of the source fit for the report.
func said(s string) string {
	s, _ = secret.Mask(s)
	return text.Clip(s, 600)
}

func (r *record) warning(kind, format string, args ...any) Warning {
	return Warning{kind, said(r.id), said(r.place), said(fmt.Sprintf(format, args...))}
}

func (s *Source) warn(r *record, kind, format string, args ...any) {
	s.warnings = append(s.warnings, r.warning(kind, format, args...))
}

func (s *Source) refuse(place string, err error) {
	s.Bad = append(s.Bad, Skipped{Place: said(place), Reason: said(fault.From(err).Message)})
}

// saw notes a time at which something in the source changed, and returns it.
func (s *Source) saw(t time.Time) time.Time {
	if t.After(s.asOf) {
		s.asOf = t
	}
	return t
}

func at(file string, line int) string { return file + ":" + strconv.Itoa(line) }
