package conversationdb

import (
	"time"

	"github.com/dipper/dipper/internal/outside/transcript"
)

// A Source is a transcript, with how far it has been read.
type Source struct {
	transcript.Source
	// Stamp is the transcript's when it was last read to its end.
	Stamp transcript.Stamp `json:"stamp"`
	// Foreign is true for another repository's. Nothing else is kept of such a one.
	Foreign bool `json:"foreign,omitempty"`
	// Header, Conversation and Worktree are zero until the transcript says whose it is.
	Header       transcript.Header `json:"header,omitzero"`
	Conversation string            `json:"conversation,omitempty"`
	Worktree     string            `json:"worktree,omitempty"`
	Cursor       transcript.Cursor `json:"cursor,omitzero"`
	// Lines counts those that were read, Said the prompts and replies in them, and
	// Done the replies and calls of tools.
	Lines int `json:"lines,omitempty"`
	Said  int `json:"said,omitempty"`
	Done  int `json:"done,omitempty"`
	// Problem is why it could not be read, if it could not.
	Problem string `json:"problem,omitempty"`
	// Active is when it last changed or a hook pointed to it, in nanoseconds since 1970.
	Active int64 `json:"active,omitempty"`
}

// KeyOf returns the folder that lists a source, and its name there.
func KeyOf(s transcript.Source) (folder, name string) {
	if s.Session != "" {
		return s.Path, s.Session
	}
	folder = s.Folder().Path
	return folder, s.Path[min(len(s.Path), len(folder)+1):]
}

// PutSource stores how far a source has been read.
func (db *DB) PutSource(s Source) {
	folder, name := KeyOf(s.Source)
	active := s.Active
	if s.Foreign {
		active = 0
	}
	db.exec("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?)", folder, name, string(s.Client), s.Conversation, active, encode(db, s))
}

// Source returns what is known of a source, which may be no more than its name.
func (db *DB) Source(s transcript.Source) Source {
	folder, name := KeyOf(s)
	for _, known := range documents[Source](db, "SELECT state FROM sources WHERE folder = ? AND name = ?", folder, name) {
		return known
	}
	return Source{Source: s}
}

// NamesIn returns the names of the known sources of a folder.
func (db *DB) NamesIn(folder string) map[string]bool {
	names := map[string]bool{}
	for _, list := range documents[[]string](db, "SELECT CAST(json_group_array(name) AS BLOB) FROM sources WHERE folder = ?", folder) {
		for _, name := range list {
			names[name] = true
		}
	}
	return names
}

// ActiveSources returns those that are not foreign, the latest first. A limit of 0 is none.
func (db *DB) ActiveSources(limit int) []Source {
	if limit == 0 {
		limit = -1
	}
	return documents[Source](db, "SELECT state FROM sources WHERE active > 0 ORDER BY active DESC LIMIT ?", limit)
}

// WatchedSources returns the transcripts of the last few conversations whose
// client's process is known, without those of their subagents.
func (db *DB) WatchedSources(limit int) []Source {
	return documents[Source](db, `SELECT state FROM sources
		WHERE conversation IN (SELECT id FROM conversations WHERE watched ORDER BY last DESC LIMIT ?)
		AND CAST(state AS TEXT) ->> '$.header.subagent' IS NULL`, limit)
}

// SourcesOf returns those that feed a conversation.
func (db *DB) SourcesOf(id string) []Source {
	return documents[Source](db, "SELECT state FROM sources WHERE conversation = ?", id)
}

// Reconsider forgets the sources of which nothing was taken, because they were
// foreign or not understood, so that they are looked at again.
func (db *DB) Reconsider() {
	db.exec("DELETE FROM sources WHERE CAST(state AS TEXT) ->> 'said' IS NULL OR CAST(state AS TEXT) ->> 'done' IS NULL")
}

// FolderStamp returns the stamp that a folder had when it was last listed.
func (db *DB) FolderStamp(path string) transcript.Stamp {
	for _, stamp := range rows(db, func(s *transcript.Stamp) []any { return []any{&s.Size, &s.Modified} },
		"SELECT size, modified FROM folders WHERE path = ?", path) {
		return stamp
	}
	return transcript.Stamp{}
}

// PutFolderStamp records that all that a folder held at a stamp has been read.
func (db *DB) PutFolderStamp(path string, stamp transcript.Stamp) {
	db.exec("INSERT OR REPLACE INTO folders VALUES (?, ?, ?)", path, stamp.Size, stamp.Modified)
}

// Swept returns when every source was last looked at.
func (db *DB) Swept() time.Time { return time.UnixMilli(value[int64](db, "SELECT at FROM sweeps")) }

// PutSwept records that every source has been looked at.
func (db *DB) PutSwept(at time.Time) {
	db.exec("INSERT OR REPLACE INTO sweeps VALUES (1, ?)", at.UnixMilli())
}
