// Package transcript finds and reads what agent clients record of their own
// conversations. The formats are private to those programs, so a reader takes
// what it knows and skips the rest. It changes nothing that a client owns.
package transcript

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/rules/conversation"
)

// A Source is one transcript: a file, or one session in OpenCode's database.
type Source struct {
	Client harness.Name `json:"client"`
	Path   string       `json:"path"`
	// Session is empty for a file.
	Session string `json:"session,omitempty"`
}

// A Stamp changes whenever what it stands for does. It is zero if that is missing.
type Stamp struct {
	Size int64 `json:"size"`
	// Modified is in nanoseconds since 1970.
	Modified int64 `json:"modified"`
}

// Stamp returns that of a file. A session's comes with its folder's list.
func (s Source) Stamp() Stamp {
	info, err := os.Stat(s.Path)
	if err != nil || !info.Mode().IsRegular() {
		return Stamp{}
	}
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
}

// A Header says whose a transcript is.
type Header struct {
	// ID is the client's for the conversation. A subagent's transcript has that of
	// the conversation that started it.
	ID       string `json:"id"`
	Subagent bool   `json:"subagent,omitempty"`
	// Folder is where the client ran.
	Folder string `json:"folder"`
}

// Complete reports whether h says enough to place its transcript.
func (h Header) Complete() bool { return h.ID != "" && filepath.IsAbs(h.Folder) }

// A Cursor says how far a source has been read.
type Cursor struct {
	// Offset is a place in a file, or for a session a time.
	Offset int64 `json:"offset"`
	// Check is a checksum of the bytes before Offset, by which a rewritten file is noticed.
	Check uint32 `json:"check,omitempty"`
}

// A Batch is what was read from a cursor onwards.
type Batch struct {
	// Records are bounded and masked. Their paths are as the client wrote them.
	Records []conversation.Record
	// Branch is the last that was recorded, if any was.
	Branch string
	// Lines counts the lines or rows that were read, understood or not.
	Lines int
	Next  Cursor
	// Partial is true if the context ended before the source did.
	Partial bool

	// at is the time of the last record, which one that has no time takes.
	at int64
	// repeating is true among the messages that Gemini CLI writes again after a compaction.
	repeating bool
}

func (b *Batch) add(r conversation.Record) {
	if r.At <= 0 {
		r.At = b.at
	}
	b.at = r.At
	kept, ok := conversation.Keep(r)
	if ok && kept.Key != "" {
		b.Records = append(b.Records, kept)
	}
}

// A format is how one client writes its JSON Lines.
type format struct {
	// header fills in what a line says of whose the transcript is.
	header func(path string, line []byte, h *Header)
	// line adds the records of one line.
	line func(line []byte, b *Batch)
}

func formatOf(client harness.Name) format {
	switch client {
	case harness.Codex:
		return format{header: codexHeader, line: codexLine}
	case harness.Gemini:
		return format{header: geminiHeader, line: geminiLine}
	case harness.Copilot:
		return format{header: copilotHeader, line: copilotLine}
	}
	return format{header: claudeHeader, line: claudeLine}
}

// Header reads no more of a source than it takes to tell whose it is. It also
// counts the lines that it looked at, since many with no header are a bad sign.
func (s Source) Header(ctx context.Context) (h Header, lines int, err error) {
	if s.Client == harness.OpenCode {
		h, err = openCodeHeader(ctx, s)
		return h, 1, err
	}
	const mostLines = 500
	header := formatOf(s.Client).header
	_, err = eachLine(s.Path, Cursor{}, func(line []byte) bool {
		lines++
		header(s.Path, line, &h)
		return !h.Complete() && lines < mostLines
	})
	return h, lines, err
}

// Read returns what a source holds after a cursor. A file that was rewritten is
// read from its start. If ctx ends first, the batch is partial and good.
func (s Source) Read(ctx context.Context, from Cursor) (Batch, error) {
	if s.Client == harness.OpenCode {
		return readOpenCode(ctx, s, from)
	}
	b := Batch{at: s.Stamp().Modified / 1e6}
	read := formatOf(s.Client).line
	next, err := eachLine(s.Path, from, func(line []byte) bool {
		b.Lines++
		read(line, &b)
		b.Partial = ctx.Err() != nil
		return !b.Partial
	})
	b.Next = next
	return b, err
}

// Subagents lists the transcripts that Claude Code keeps beside a conversation's
// own. Other clients keep their subagents' among the rest.
func (s Source) Subagents() []Source {
	if s.Client != harness.Claude {
		return nil
	}
	return filesIn(s.Client, filepath.Join(strings.TrimSuffix(s.Path, jsonLines), claudeSubagents))
}
