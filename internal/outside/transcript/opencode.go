package transcript

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/sqlitefile"
	"github.com/dipper/dipper/internal/rules/conversation"
)

// askOpenCode calls visit for each row of a query on OpenCode's database.
func askOpenCode(ctx context.Context, path string, visit func(*sql.Rows) error, query string, args ...any) error {
	db, err := sql.Open(sqlitefile.Driver, sqlitefile.URI(path)+"?mode=ro&_pragma=busy_timeout(500)")
	if err != nil {
		return fmt.Errorf("open %s: %w", path, err)
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return fmt.Errorf("read %s: %w", path, err)
		}
	}
	return rows.Err()
}

// openCodeSessions lists the sessions whose folders start as tops do. A session's own time
// need not move with each step of a turn, so the latest few are stamped by their
// messages and parts.
func openCodeSessions(ctx context.Context, f Folder, tops []string) ([]Listed, error) {
	folders, err := json.Marshal(tops)
	if err != nil {
		return nil, err
	}
	var list []Listed
	err = askOpenCode(ctx, f.Path, func(rows *sql.Rows) error {
		session := Listed{Source: Source{Client: f.Client, Path: f.Path}}
		err := rows.Scan(&session.Session, &session.Stamp.Modified)
		list = append(list, session)
		return err
	}, `SELECT id, 1000000 * CASE WHEN row_number() OVER (ORDER BY time_updated DESC) > 8 THEN time_updated ELSE max(time_updated,
			coalesce((SELECT max(time_updated) FROM message WHERE session_id = session.id), 0),
			coalesce((SELECT max(time_updated) FROM part WHERE session_id = session.id), 0)) END
		FROM session WHERE EXISTS (SELECT 1 FROM json_each(?) WHERE substr(directory, 1, length(value)) = value)`, string(folders))
	return list, err
}

func openCodeHeader(ctx context.Context, s Source) (h Header, err error) {
	err = askOpenCode(ctx, s.Path, func(rows *sql.Rows) error { return rows.Scan(&h.ID, &h.Subagent, &h.Folder) },
		"SELECT coalesce(parent_id, id), parent_id IS NOT NULL, directory FROM session WHERE id = ?", s.Session)
	return h, err
}

type openCodeMessage struct {
	Role    string `json:"role"`
	Finish  string `json:"finish"`
	Summary raw    `json:"summary"`
	Tokens  struct {
		Input     int64 `json:"input"`
		Output    int64 `json:"output"`
		Reasoning int64 `json:"reasoning"`
		Cache     struct {
			Read  int64 `json:"read"`
			Write int64 `json:"write"`
		} `json:"cache"`
	} `json:"tokens"`
	Error struct {
		Name string `json:"name"`
		Data struct {
			Message string `json:"message"`
			Status  int    `json:"statusCode"`
		} `json:"data"`
	} `json:"error"`
}

type openCodePart struct {
	Type      string `json:"type"`
	Text      string `json:"text"`
	Synthetic bool   `json:"synthetic"`
	Tool      string `json:"tool"`
	State     struct {
		Status   string `json:"status"`
		Input    raw    `json:"input"`
		Output   raw    `json:"output"`
		Metadata struct {
			Exit *int `json:"exit"`
		} `json:"metadata"`
	} `json:"state"`
}

// readOpenCode reads the rows that changed since the cursor's time. A row is a
// part with its message, or a message alone, which counts from its last change.
func readOpenCode(ctx context.Context, s Source, from Cursor) (Batch, error) {
	b := Batch{Next: from}
	err := askOpenCode(ctx, s.Path, func(rows *sql.Rows) error {
		var here conversation.Record
		var changed int64
		var messageData, partData []byte
		if err := rows.Scan(&here.Key, &here.At, &changed, &messageData, &partData); err != nil {
			return err
		}
		b.Lines++
		b.Next.Offset = max(b.Next.Offset, changed)
		message, _ := decode[openCodeMessage](messageData)
		if partData == nil {
			message.add(here, &b)
			return nil
		}
		part, _ := decode[openCodePart](partData)
		part.add(here, message, &b)
		return nil
	}, `SELECT part.id, part.time_created, part.time_updated, message.data, part.data
			FROM part JOIN message ON message.id = part.message_id WHERE part.session_id = ?1 AND part.time_updated >= ?2
		UNION ALL SELECT id, time_updated, time_updated, data, NULL FROM message WHERE session_id = ?1 AND time_updated >= ?2
		ORDER BY 2, 1`, s.Session, from.Offset)
	if ctx.Err() != nil {
		return Batch{Next: from, Partial: true}, nil
	}
	return b, err
}

// isSummary reports whether the message is the model's own summary at a compaction.
func (m openCodeMessage) isSummary() bool { return string(m.Summary) == "true" }

func (m openCodeMessage) add(here conversation.Record, b *Batch) {
	if m.Role != "assistant" {
		return
	}
	used := m.Tokens
	b.add(conversation.Record{Kind: conversation.Usage, Key: here.Key, At: here.At,
		Tokens: conversation.Tokens{Input: used.Input + used.Cache.Write, Cached: used.Cache.Read, Output: used.Output + used.Reasoning}})
	here.Kind = conversation.TurnEnd
	switch {
	case m.Error.Name == "MessageAbortedError":
		here.Ending = conversation.Interrupted
	case m.Error.Name != "":
		here = failedTurn(here.Key, here.At, fmt.Sprint(m.Error.Data.Status), cmp.Or(m.Error.Data.Message, m.Error.Name))
	case m.Finish == "stop" && !m.isSummary():
		here.Ending = conversation.Answered
	default:
		return
	}
	b.add(here)
}

func (p openCodePart) add(here conversation.Record, message openCodeMessage, b *Batch) {
	switch {
	case p.Type == "compaction":
		here.Kind = conversation.Compaction
		b.add(here)
	case p.Type == "text" && !p.Synthetic && !message.isSummary():
		here.Kind, here.Text = conversation.Reply, p.Text
		if message.Role == "user" {
			here.Kind = conversation.Prompt
		}
		b.add(here)
	case p.Type == "tool":
		b.addCall(p.outcome(here), p.Tool, p.State.Input)
	}
}

func (p openCodePart) outcome(call conversation.Record) conversation.Record {
	exit := p.State.Metadata.Exit
	switch {
	case p.State.Status == "error":
		call.Outcome = conversation.Refused
	case p.State.Status == "completed" && exit != nil && *exit != 0:
		// Dipper's own plugin adds to a tool's output below this line.
		output, _, _ := strings.Cut(stringOf(p.State.Output), "\n[dipper]")
		return exited(call, *exit, output)
	case p.State.Status == "completed" && (exit != nil || p.Tool != "bash"):
		call.Outcome = conversation.Worked
	}
	return call
}
