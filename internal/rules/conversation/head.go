package conversation

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/text"
)

// RefKind opens the ref of a conversation, as in conversation:5d41402a.
const RefKind = "conversation"

// An Ending says how a conversation stands, or how one of its turns ended.
type Ending string

// The endings.
const (
	// Unknown is a turn that went silent, of a client that may or may not be gone.
	Unknown Ending = "unknown"
	// Running is a turn that is in progress, or was a short while ago.
	Running Ending = "running"
	// Answered is a turn that the agent ended by itself.
	Answered Ending = "answered"
	// Limit is a turn that a usage limit ended, and Error one that another failure did.
	Limit Ending = "usage-limit"
	Error Ending = "error"
	// Interrupted is a turn that the owner stopped.
	Interrupted Ending = "interrupted"
	// CutOff is a turn in the middle of which the client exited or was killed.
	CutOff Ending = "cut-off"
)

// A Conversation is all that is kept of one.
type Conversation struct {
	Head
	// Records are in order of time.
	Records []Record
}

// A Head is what is known of a conversation without reading its records.
type Head struct {
	// ID is Dipper's name for it. Client and ClientID are its client's.
	ID       string `json:"id"`
	Client   string `json:"client"`
	ClientID string `json:"clientId"`
	// Worktree is the top folder of the worktree in which it began.
	Worktree string `json:"worktree"`
	// Branch is the last that the client recorded, or else the one that its start hook saw.
	Branch string `json:"branch,omitempty"`
	// BranchErased is true once words were erased from Branch. It then never changes.
	BranchErased bool `json:"branchErased,omitempty"`
	// Process names the client's process, if a hook has seen it and it has not ended.
	Process string `json:"process,omitempty"`
	// Settled is true once git has shown that its work was committed or undone.
	Settled bool `json:"settled,omitempty"`
	Course
}

// A Course is the part of a head that follows from the records.
type Course struct {
	// Title is the start of the first request.
	Title   string    `json:"title,omitempty"`
	Started time.Time `json:"started"`
	Last    time.Time `json:"last"`
	// TurnEnd is how the last turn ended. It is empty while that turn is open.
	TurnEnd Ending `json:"turnEnd,omitempty"`
	// Closed is when its client was seen to have left it, or zero.
	Closed time.Time `json:"closed,omitzero"`
	// Compacted is when its context was last cut short, or zero.
	Compacted time.Time `json:"compactedAt,omitzero"`
	Cost      Cost      `json:"cost"`
}

// IDOf returns Dipper's id for a client's conversation. The clients' own ids will
// not do, since some open with the time and no short prefix tells them apart.
func IDOf(client, clientID string) string { return digest.Of([]string{client, clientID})[:16] }

// Short returns the start of the id, which serves wherever the id does.
func (h Head) Short() string { return h.ID[:min(len(h.ID), 8)] }

// Ref returns what `dipper read` takes to show the conversation.
func (h Head) Ref() string { return RefKind + ":" + h.Short() }

// With returns h with all that follows from its records.
func (h Head) With(records []Record) Head {
	h.Course = Course{Cost: CostOf(records)}
	for _, r := range records {
		if r.isActivity() {
			h.Last = r.Time()
		}
		if h.Started.IsZero() {
			h.Started = h.Last
		}
		switch r.Kind {
		case Prompt, Reply, Command, Read, Edit, Plan, Step:
			h.TurnEnd = ""
			h.Closed = time.Time{}
		case TurnEnd:
			h.TurnEnd = r.Ending
		case Opened:
			h.Closed = time.Time{}
		case Closed:
			h.Closed = r.Time()
		case Compaction:
			h.Compacted = r.Time()
		}
		if r.Kind == Prompt && h.Title == "" {
			h.Title = text.Line(r.Text, 120)
		}
	}
	return h
}

// quiet is how long an open turn may be silent and still count as running, when
// nothing is known of its client's process.
const quiet = 15 * time.Minute

// Ending says how the conversation stands. alive is true if its client's process
// is known to be there.
func (h Head) Ending(now time.Time, alive bool) Ending {
	switch {
	case h.TurnEnd != "":
		return h.TurnEnd
	case !h.Closed.IsZero():
		return CutOff
	case alive || now.Sub(h.Last) < quiet:
		return Running
	}
	return Unknown
}

// Ended returns when the conversation is known to have ended, or else zero. One
// that has only answered has not ended: its owner may be about to say more.
func (h Head) Ended() time.Time {
	if h.Closed.IsZero() && h.TurnEnd == Limit {
		return h.Last
	}
	return h.Closed
}

// Tell says in words how the conversation stands.
func (h Head) Tell(now time.Time, alive bool) string {
	ago := text.Ago(h.Last, now)
	switch h.Ending(now, alive) {
	case Answered:
		if alive {
			return "is still open, and answered " + ago
		}
		return "answered " + ago
	case Limit:
		return "was cut off by a usage limit " + ago
	case Error:
		return "stopped on an error " + ago
	case Interrupted:
		return "was stopped by the owner " + ago
	case CutOff:
		return "was cut off in mid-turn " + ago
	case Running:
		if alive {
			return "is still running, last active " + ago
		}
		return "was in mid-turn " + ago + ", and may still be running"
	}
	return "went silent in mid-turn " + ago
}

// EndingOfError tells a usage limit from other failures, by a client's code or message.
func EndingOfError(said string) Ending {
	// The status is a word of its own: its digits also turn up in ids and counts.
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if slices.Contains(strings.FieldsFunc(said, apart), "429") {
		return Limit
	}
	said = text.Squash(said)
	for _, cue := range []string{"ratelimit", "usagelimit", "quota", "billing", "credit", "resourceexhausted", "toomanyrequests"} {
		if strings.Contains(said, cue) {
			return Limit
		}
	}
	return Error
}
