package conversationdb

// version names the schema. The file cannot be thrown away and made again, so a
// higher version has to come with a way to convert this one.
const version = 1

// Blocks hold the records. Passages, search, edits and remedies follow from them.
const schema = `
CREATE TABLE IF NOT EXISTS conversations (
	number INTEGER PRIMARY KEY, id TEXT UNIQUE, client TEXT, worktree TEXT, last INTEGER, watched INTEGER, head BLOB
);
CREATE INDEX IF NOT EXISTS conversations_of_worktree ON conversations (worktree, last);
CREATE INDEX IF NOT EXISTS conversations_watched ON conversations (last) WHERE watched;
CREATE TABLE IF NOT EXISTS blocks (place INTEGER PRIMARY KEY, records BLOB);
CREATE TABLE IF NOT EXISTS claims (conversation TEXT, work TEXT, card TEXT, at INTEGER, PRIMARY KEY (conversation, at, work)) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS passages (place INTEGER PRIMARY KEY, at INTEGER, text TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5 (terms, content='', contentless_delete=1, tokenize='porter ascii');
CREATE TABLE IF NOT EXISTS edits (place INTEGER PRIMARY KEY, path TEXT);
CREATE INDEX IF NOT EXISTS edits_of_path ON edits (path);
CREATE TABLE IF NOT EXISTS remedies (place INTEGER PRIMARY KEY, symptom TEXT, at INTEGER, remedy BLOB);
CREATE INDEX IF NOT EXISTS remedies_of_symptom ON remedies (symptom, at);

CREATE TABLE IF NOT EXISTS folders (path TEXT PRIMARY KEY, size INTEGER, modified INTEGER) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS sources (
	folder TEXT, name TEXT, client TEXT, conversation TEXT, active INTEGER, state BLOB, UNIQUE (folder, name)
);
CREATE INDEX IF NOT EXISTS sources_by_activity ON sources (active) WHERE active > 0;
CREATE INDEX IF NOT EXISTS sources_of_conversation ON sources (conversation);
CREATE TABLE IF NOT EXISTS sweeps (only INTEGER PRIMARY KEY, at INTEGER);
`

// A place is the key of a row that stems from a record: the number of its
// conversation, the index of the record, and the index of a piece of that. One
// range of places therefore holds all that a conversation has from a record on.
const (
	pieceBits        = 6
	conversationBits = 32
)

func placeOf(number int64, record int) int64 {
	return number<<conversationBits | int64(record)<<pieceBits
}

// These take a place apart in SQL: ofPlace joins its conversation, and
// recordOfPlace is the index of its record.
const (
	ofPlace       = "conversations.number = place >> 32"
	recordOfPlace = "(place & 0xffffffff) >> 6"
)
