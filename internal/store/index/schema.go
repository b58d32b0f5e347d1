package index

// version names the schema and everything that is folded into it. Raise it
// when either changes, a new event type included: an index of any other
// version is thrown away and rebuilt.
const version = 3

// SQLite parses this on every open, so a new kind of subject should need no
// table: subjects, keys, inbox and search serve them all.
const schema = `
CREATE TABLE meta (version INTEGER, head TEXT, clock INTEGER, revision INTEGER, subjects INTEGER, waiting INTEGER, stages BLOB, awake_from INTEGER, awake_to INTEGER);

CREATE TABLE events (
	sid INTEGER, id TEXT, clock INTEGER, card TEXT, work TEXT, actor TEXT,
	arrived INTEGER, path TEXT, line INTEGER, time INTEGER, type TEXT, raw BLOB,
	UNIQUE (sid, id)
);
CREATE INDEX events_of_card ON events (card, clock) WHERE card != '';
CREATE INDEX events_of_file ON events (path);

CREATE TABLE subjects (
	sid INTEGER PRIMARY KEY, kind TEXT, id TEXT, card TEXT, tag TEXT, live INTEGER,
	clock INTEGER, last_clock INTEGER, last_id TEXT, heads TEXT, state BLOB,
	UNIQUE (kind, id)
);
CREATE INDEX subjects_of_card ON subjects (kind, card, live, clock);
CREATE INDEX subjects_of_tag ON subjects (kind, tag, card, live, clock) WHERE tag != '';
CREATE INDEX subjects_in_order ON subjects (kind, live, clock);

CREATE TABLE keys (key TEXT, clock INTEGER, sid INTEGER, PRIMARY KEY (key, clock, sid)) WITHOUT ROWID;

CREATE TABLE cards (
	id TEXT PRIMARY KEY, sid INTEGER, status TEXT, retired INTEGER, parent TEXT, depends_on TEXT,
	tranche TEXT, family TEXT, stage INTEGER, place INTEGER, priority INTEGER, clock INTEGER, wakes INTEGER, arrived_blocked INTEGER
) WITHOUT ROWID;
CREATE INDEX cards_in_order ON cards (stage, place, priority, clock, id, sid, family);
CREATE INDEX cards_of_parent ON cards (parent, clock) WHERE parent != '';
CREATE INDEX cards_of_family ON cards (family);
CREATE INDEX cards_of_tranche ON cards (tranche) WHERE tranche != '';
CREATE INDEX cards_deferred ON cards (wakes) WHERE wakes != 0;

CREATE TABLE inbox (
	sid INTEGER, n INTEGER, urgency INTEGER, clock INTEGER,
	kind TEXT, subject TEXT, id TEXT, field TEXT, label TEXT, card TEXT, text TEXT, hint TEXT,
	PRIMARY KEY (sid, n)
) WITHOUT ROWID;
CREATE INDEX inbox_holding_up ON inbox (kind, card) WHERE urgency < 2;

CREATE TABLE problems (
	subject TEXT, path TEXT, line INTEGER, card TEXT, message TEXT,
	PRIMARY KEY (subject, path, line)
) WITHOUT ROWID;

CREATE VIRTUAL TABLE search USING fts5 (title, body, content='', contentless_delete=1, tokenize='porter ascii');
CREATE VIRTUAL TABLE terms USING fts5vocab (search, instance);
`
