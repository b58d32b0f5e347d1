package memory

import (
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/outside/importers"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/manifest"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/rules/note"
)

// Requests and results reach the types below, which Dipper defines further down.
// These are the names by which another module uses them.

// A Memory is Dipper, as one caller sees it from one folder.
type Memory = project.Memory

// A Caller is what a front end knows of who is calling.
type Caller = project.Caller

// Syncing is what a front end knows of how automatic sync should behave.
type Syncing = project.Syncing

// A Project is a project on this machine.
type Project = project.About

// Authored is the part that every write request has.
type Authored = project.Authored

// A Receipt is the part that the result of every write has.
type Receipt = project.Receipt

// Paging asks for a part of a list.
type Paging = project.Paging

// Paged says how long the whole of a list is, and where this part starts.
type Paged = project.Paged

// A Transfer is the part that every request to move a project has.
type Transfer = project.Transfer

// A Note is a note as users see it.
type Note = project.Note

// A NoteKind says what a note is for.
type NoteKind = note.Kind

// An Answer is a reply to a question.
type Answer = note.Answer

// Retraction is the event that withdraws a note.
type Retraction = note.Retracted

// A Freshness is the answer to a comparison.
type Freshness = fingerprint.Result

// A FreshnessState says whether content is still what a fingerprint names.
type FreshnessState = fingerprint.State

// ChangedNames are those of what has changed.
type ChangedNames = fingerprint.Names

// A Fingerprint names the content of a scope.
type Fingerprint = fingerprint.Fingerprint

// An Event is a stored event, with what it did in words and where it lies.
type Event = project.Event

// A StoredEvent is one attributed change to one subject.
type StoredEvent = event.Event

// A Subject is the thing that an event changes, written "kind:id".
type Subject = event.Subject

// A Stamp says who did something, and when.
type Stamp = event.Stamp

// Behalf says whose agent, or whose CI run, an actor is.
type Behalf = event.Behalf

// A Conflict is a field that holds several values.
type Conflict = event.Conflict

// A ConflictValue is one value of a Register, with where it came from.
type ConflictValue = event.Write[string]

// A History is a part of a list of events, oldest first.
type History = project.History

// A Finding is what one of doctor's checks found.
type Finding = project.Finding

// A Health is the outcome of one of doctor's checks.
type Health = project.Health

// An ImportFormat is a tool whose files can be imported.
type ImportFormat = importers.Format

// An ImportReport accounts for every record of a source.
type ImportReport = importers.Report

// An ImportTally says what became of the records of one sort.
type ImportTally = importers.Tally

// An ImportSkipped is a record that was not imported.
type ImportSkipped = importers.Skipped

// An ImportWarning is something that did not arrive just as the source had it.
type ImportWarning = importers.Warning

// A Manifest is a project's authored content in one file, as Little Dipper writes it.
type Manifest = manifest.Manifest

// A ManifestCard makes a card, or changes the one that answers to its id.
type ManifestCard = manifest.Card

// ManifestEntry is JSON whose shape nobody has published.
type ManifestEntry = input.Loose

// A Disposable is a file or folder that nothing depends on.
type Disposable = project.Disposable

// SearchRequest is words that must all occur.
type SearchRequest = project.SearchRequest

// A HitKind is a kind of thing that a search finds.
type HitKind = project.HitKind

// Error is a failure that has been put into words for the user.
type Error = fault.Error

// An ErrorCode names a kind of failure for programs.
type ErrorCode = fault.Code

// A Cost is the tokens and the time that conversations took.
type Cost = conversation.Cost

// Spent is what the conversations of a card took together.
type Spent = conversation.Spent

// Tokens counts what a model read and wrote.
type Tokens = conversation.Tokens
