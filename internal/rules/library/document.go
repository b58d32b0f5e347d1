// Package library holds a project's versioned Markdown documents.
package library

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// SubjectKind is the kind of a document's subject. Its id is the document's name.
const SubjectKind = "document"

// The documents that briefs and packets draw on by themselves.
const (
	Northstar    = "northstar"
	Architecture = "architecture"
)

// Removed is the text of an imported document whose file has gone. Its history
// keeps the old text.
const Removed = "(Its file was removed.)\n"

// A Document is the fold of one document's events.
type Document struct {
	Name    string                 `json:"name"`
	Text    event.Register[string] `json:"text"`
	Updated event.Stamp            `json:"updated"`
	// Versions counts the times it was written.
	Versions int `json:"versions"`
}

// Put is the event that writes a whole new version of a document.
type Put struct {
	Text string `json:"text"`
}

// EventType implements event.Payload.
func (Put) EventType() string { return "document-put" }

// Revision names a document's text.
func Revision(content string) string { return digest.Of(content) }

// Revision names the text that is shown. It is empty if there is no such document.
func (d Document) Revision() string {
	if d.Versions == 0 {
		return ""
	}
	return Revision(d.Text.Value())
}

// Conflicts lists the versions written side by side, if they differ.
func (d Document) Conflicts() []event.Conflict { return d.Text.Conflict("text", event.Verbatim) }

// Write returns the event that gives the document this content, or none if it
// has it already. A non-empty expected must be the present revision.
func (d Document) Write(content, expected string) ([]event.Draft, error) {
	if d.Revision() == Revision(content) && !d.Text.Conflicted() {
		return nil, nil
	}
	if expected != "" && d.Versions == 0 {
		return nil, fault.Conflict(fault.CodeStaleRevision, "the Library has no document %s, so it is not at revision %s", d.Name, expected).
			WithHint("check the name with `dipper library list`, or leave out --expect to make it")
	}
	if expected != "" && expected != d.Revision() {
		return nil, fault.Conflict(fault.CodeStaleRevision, "document %s is not at revision %s", d.Name, expected).
			WithHint("run `dipper library show %s`, then send the edit again", d.Name)
	}
	return []event.Draft{{Subject: event.About(SubjectKind, d.Name), Payload: Put{content}}}, nil
}

// Apply folds e into d.
func (d *Document) Apply(e event.Event, saw event.Saw) error {
	if e.Type != (Put{}).EventType() {
		return event.Unknown(e)
	}
	return event.With(e, func(p Put) {
		d.Name, d.Updated = e.Subject.ID(), e.Stamp()
		d.Versions++
		d.Text.Set(e, saw, p.Text)
	})
}

// Describe says what an event of a document did.
func Describe(e event.Event) string {
	return event.Say(e, func(p Put) string {
		return fmt.Sprintf("document %s is at revision %s", e.Subject.ID(), Revision(p.Text))
	})
}

// maxName is the most characters in a document's name.
const maxName = 100

// Name returns the stored spelling of a document's name, which is in lower case.
func Name(name string) (string, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	alphanumeric := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	first, _ := utf8.DecodeRuneInString(name)
	odd := strings.ContainsFunc(name, func(r rune) bool {
		return !alphanumeric(r) && !unicode.IsMark(r) && !strings.ContainsRune("._-/", r)
	})
	if odd || !alphanumeric(first) || strings.Contains(name, "..") || utf8.RuneCountInString(name) > maxName {
		return "", fault.Usage(fault.CodeInvalidName, "%q is no name for a document", text.Clip(name, 120)).
			WithHint("use at most %d letters, digits and . _ - /, starting with a letter or digit, as in api-design", maxName)
	}
	return name, nil
}
