package conversationdb

import "github.com/dipper/dipper/internal/rules/conversation"

// AddClaim records that a conversation took up a work session.
func (db *DB) AddClaim(c conversation.Claim) {
	db.exec("INSERT OR REPLACE INTO claims VALUES (?, ?, ?, ?)", c.Conversation, c.Work, c.Card, c.At)
}

// Claims returns those of a conversation, in order of time.
func (db *DB) Claims(id string) []conversation.Claim {
	return rows(db, func(c *conversation.Claim) []any { return []any{&c.Conversation, &c.Work, &c.Card, &c.At} },
		"SELECT conversation, work, card, at FROM claims WHERE conversation = ? ORDER BY at", id)
}

// A Holding is a work session with the conversation that last took it up.
type Holding struct {
	Work string
	Head conversation.Head
}

// Holdings returns those of the last few work sessions that were taken up.
func (db *DB) Holdings(limit int) []Holding {
	return rows(db, func(h *Holding) []any { return []any{&h.Work, document[conversation.Head]{&h.Head}} },
		`SELECT work, head FROM (SELECT work, conversation, max(at) AS latest FROM claims GROUP BY work ORDER BY latest DESC LIMIT ?)
		JOIN conversations ON id = conversation`, limit)
}
