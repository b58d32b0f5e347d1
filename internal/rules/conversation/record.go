// Package conversation holds the rules of what agents said and did, as their
// clients recorded it: what is kept of a transcript, how a conversation ended,
// whether it left work behind, and what worked after a failure.
package conversation

import "time"

// A Kind says what a record tells of.
type Kind string

// The kinds of record.
const (
	// Prompt is what the owner asked, and Reply what the agent said.
	Prompt Kind = "prompt"
	Reply  Kind = "reply"
	// Command is a shell command.
	Command Kind = "command"
	// Read and Edit name one file each.
	Read Kind = "read"
	Edit Kind = "edit"
	// Plan is the agent's whole plan. Step is one item of it, for a client that
	// adds and changes them one at a time.
	Plan Kind = "plan"
	Step Kind = "step"
	// Usage counts the tokens of one request to the model.
	Usage Kind = "usage"
	// TurnEnd closes a turn. Its Ending says how, or is empty if the turn went on after all.
	TurnEnd Kind = "turn-end"
	// Compaction marks where the client cut the model's context short.
	Compaction Kind = "compaction"
	// Opened and Closed mark where the client took the conversation up and left it.
	Opened Kind = "opened"
	Closed Kind = "closed"

	// Result and Rewind are never stored: Merge applies them to earlier records.
	// A Result gives the outcome of the tool call that has its key. A Rewind takes
	// back what was said from the record that has its key onwards.
	Result Kind = "result"
	Rewind Kind = "rewind"
)

// An Outcome says how a tool call or a step went.
type Outcome string

// The outcomes.
const (
	// Pending is a call whose result is not in the transcript.
	Pending Outcome = ""
	Worked  Outcome = "worked"
	Failed  Outcome = "failed"
	// Refused is a call that was not let run, or was stopped.
	Refused Outcome = "refused"
)

// A Record is one thing that happened in a conversation. Every client's
// transcript is read into these.
type Record struct {
	Kind Kind `json:"kind"`
	// Key is made of the client's own ids, and never of the text. Reading a part of
	// a transcript again gives the same keys, which is why that adds nothing.
	Key string `json:"key"`
	// At is the time, in milliseconds since 1970.
	At int64 `json:"at"`
	// Text is the words, the command line or the file's path.
	Text    string  `json:"text,omitempty"`
	Outcome Outcome `json:"outcome,omitempty"`
	// Exit is a failed command's exit code, or 0 if the client did not tell it.
	Exit int `json:"exit,omitempty"`
	// Output is the end of what a failed command printed.
	Output string `json:"output,omitempty"`
	Ending Ending `json:"ending,omitempty"`
	Tokens Tokens `json:"tokens,omitzero"`
	// Erased is true once words were erased from the record. It then never changes.
	Erased bool `json:"erased,omitempty"`
}

// Time returns when r happened.
func (r Record) Time() time.Time { return time.UnixMilli(r.At).UTC() }

// isActivity reports whether r is something that the owner or the agent did.
func (r Record) isActivity() bool { return r.Kind != Opened && r.Kind != Closed }

// CountsForParent reports whether a subagent's record also belongs to the
// conversation that started it: what it did and cost does, and what it said does not.
func (r Record) CountsForParent() bool {
	return r.Kind == Command || r.Kind == Edit || r.Kind == Result || r.Kind == Usage
}

// Tokens counts what a model read and wrote.
type Tokens struct {
	// Input leaves out what was read from the provider's cache, which is Cached.
	Input  int64 `json:"input"`
	Cached int64 `json:"cached"`
	Output int64 `json:"output"`
}

// Plus returns the sum of two counts.
func (t Tokens) Plus(more Tokens) Tokens {
	return Tokens{Input: t.Input + more.Input, Cached: t.Cached + more.Cached, Output: t.Output + more.Output}
}

// Total adds up the three counts.
func (t Tokens) Total() int64 { return t.Input + t.Cached + t.Output }
