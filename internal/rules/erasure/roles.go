package erasure

import (
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/star"
)

// A role says what erasing may do to a string.
type role int

const (
	// prose goes with its item. It is the role of a key that is not known here,
	// so that text under a new key is erased without a word said about it.
	prose role = iota
	// A label tells one thing from another, as an actor or a path does. It
	// outlasts its item's text, and loses only words that are erased everywhere.
	label
	// A name is the label of a document or a star.
	name
	// structure is ids, digests and the words of a fixed choice. It never changes.
	structure
)

// writtenKey stands in a path for a key that a user wrote.
const writtenKey = "*"

func isListChange(key string) bool { return key == "add" || key == "remove" || key == "order" }

// hasName reports whether the subject's id is a name that a user gave.
func hasName(s event.Subject) bool {
	return s.Kind() == library.SubjectKind || s.Kind() == star.SubjectKind
}

// roleOfKeys returns the role of the keys of the object at path, if users write them.
func roleOfKeys(path []string) (r role, written bool) {
	if len(path) == 0 {
		return structure, false
	}
	switch path[len(path)-1] {
	case "passes", "proofs":
		return prose, true
	case "checks":
		return prose, slices.Contains(path, "star") // A card's are a list.
	case "extra", "files", "scripts", "undoOrder":
		return label, true
	case "dirty", "inputs": // Only this machine's state has these as objects.
		return label, true
	case "sourceRoles":
		return name, true
	case "marks", "notes":
		// By these an import knows what it has brought already. Without them it
		// would bring everything again, and the erased text with it.
		return structure, true
	}
	return structure, false
}

// roleOf returns the role of the value at path.
func roleOf(path []string, value string) role {
	if len(path) == 0 {
		return prose
	}
	key := path[len(path)-1]
	switch {
	case len(path) == 1 && key == "subject":
		if hasName(event.Subject(value)) {
			return name
		}
		return structure
	case key == writtenKey:
		return roleUnder(path[len(path)-2])
	case key == "by" && isID(value), isTime(value):
		return structure
	case key == "reason" && slices.ContainsFunc(path, isFingerprint):
		return label
	}
	return roleOfKey(key)
}

// roleUnder returns the role of the values of a map whose keys users write.
func roleUnder(key string) role {
	switch key {
	case "passes", "files", "scripts", "notes", "undoOrder", "dirty", "inputs":
		return structure
	}
	return prose
}

func roleOfKey(key string) role {
	switch key {
	case "id", "type", "card", "work", "after", flagKey, "events",
		"parent", "dependsOn", "cards", "tranche", "replacement", "supersedes", "place", "displaced", "openCards",
		"status", "statuses", "kind", "role", "ending", "outcome", "state", "proof", "pick", "letter", "check", "notes",
		"revision", "contract", "digest", "lineEndings", "sparse",
		"rootCommits", "commit", "commits", "head", "base", "tree", "origin", "patchId", "linesId",
		"format", "namespace", "project", "versions", "facts":
		return structure
	case "sources", "star", "document":
		return name
	case "actor", "for", "via", "by", "relayedBy", "name", "juror", "family", "authorFamily", "label", "sentinel",
		"key", "aliases", "paths", "files", "dir", "branch":
		return label
	}
	return prose
}

func isFingerprint(key string) bool {
	return key == "fingerprint" || key == "anchor" || key == "checkout"
}

func isID(s string) bool { return len(s) >= 32 && strings.Trim(s, "0123456789abcdef-") == "" }

func isTime(s string) bool {
	_, err := time.Parse(time.RFC3339, s)
	return err == nil
}

// mark returns what stands for erased text in s.
func (s slot) mark() string {
	if s.role == name {
		return nameMark
	}
	return Mark
}

// without returns the value of s with the words erased, as far as its role allows.
func (s slot) without(w Words) string {
	switch {
	case s.role == structure:
		return s.value
	case s.role == name && s.key() == "subject":
		subject := event.Subject(s.value)
		return string(event.About(subject.Kind(), w.replace(subject.ID(), nameMark)))
	}
	return w.replace(s.value, s.mark())
}
