package exporters

import "time"

// An issue is a line of `bd export`.
type issue struct {
	Type         string       `json:"_type"`
	ID           string       `json:"id"`
	Title        string       `json:"title"`
	Description  string       `json:"description,omitempty"`
	Design       string       `json:"design,omitempty"`
	Acceptance   string       `json:"acceptance_criteria,omitempty"`
	Notes        string       `json:"notes,omitempty"`
	SpecID       string       `json:"spec_id,omitempty"`
	Status       string       `json:"status"`
	Priority     int          `json:"priority"`
	IssueType    string       `json:"issue_type"`
	Assignee     string       `json:"assignee,omitempty"`
	Owner        string       `json:"owner,omitempty"`
	Minutes      int          `json:"estimated_minutes,omitempty"`
	CreatedAt    time.Time    `json:"created_at"`
	CreatedBy    string       `json:"created_by,omitempty"`
	UpdatedAt    time.Time    `json:"updated_at"`
	StartedAt    time.Time    `json:"started_at,omitzero"`
	ClosedAt     time.Time    `json:"closed_at,omitzero"`
	CloseReason  string       `json:"close_reason,omitempty"`
	DueAt        time.Time    `json:"due_at,omitzero"`
	DeferUntil   time.Time    `json:"defer_until,omitzero"`
	ExternalRef  string       `json:"external_ref,omitempty"`
	Metadata     metadata     `json:"metadata"`
	Labels       []string     `json:"labels,omitempty"`
	Dependencies []dependency `json:"dependencies,omitempty"`
	Comments     []comment    `json:"comments,omitempty"`
	Ephemeral    bool         `json:"ephemeral,omitempty"`
	Pinned       bool         `json:"pinned,omitempty"`
	IsTemplate   bool         `json:"is_template,omitempty"`
	WispType     string       `json:"wisp_type,omitempty"`
	MolType      string       `json:"mol_type,omitempty"`
	Sender       string       `json:"sender,omitempty"`
	AwaitType    string       `json:"await_type,omitempty"`
	AwaitID      string       `json:"await_id,omitempty"`
	// Timeout is in nanoseconds.
	Timeout time.Duration `json:"timeout,omitempty"`
	Waiters []string      `json:"waiters,omitempty"`
}

// metadata holds what Beads has no field for.
type metadata struct {
	Project  string            `json:"dipper_project"`
	ID       string            `json:"dipper_id"`
	Callsign string            `json:"dipper_callsign,omitempty"`
	Aliases  []string          `json:"dipper_aliases,omitempty"`
	Extra    map[string]string `json:"dipper_extra,omitempty"`
}

type dependency struct {
	IssueID   string    `json:"issue_id"`
	DependsOn string    `json:"depends_on_id"`
	Type      string    `json:"type"`
	CreatedAt time.Time `json:"created_at"`
	CreatedBy string    `json:"created_by,omitempty"`
}

type comment struct {
	ID        string    `json:"id"`
	IssueID   string    `json:"issue_id"`
	Author    string    `json:"author"`
	Text      string    `json:"text"`
	CreatedAt time.Time `json:"created_at"`
}

type memory struct {
	Type  string `json:"_type"`
	Key   string `json:"key"`
	Value string `json:"value"`
	// Project lets an import into the same project see that it has all this already.
	Project string `json:"dipper_project"`
}
