package local

// Conversations is the database of what agents said and did in the project.
func (h Home) Conversations() string { return h.state("conversations", "records.db") }

// ConversationSettings holds whether transcripts are read, and from where.
func (h Home) ConversationSettings() string { return h.state("conversations", "settings.json") }

// Withheld names the conversations and records that must never be read again.
func (h Home) Withheld() string { return h.state("conversations", "withheld.json") }

// EndedWork holds the work sessions whose conversations are known to have ended.
func (h Home) EndedWork() string { return h.state("conversations", "ended.json") }
