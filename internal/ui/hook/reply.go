package hook

import "github.com/dipper/dipper/internal/base/text"

// A Reply is a hook's answer. The zero Reply says nothing and holds nobody.
type Reply struct {
	// Context is added to what the model reads.
	Context string
	// Block, unless it is empty, is why the agent may not stop.
	Block string
	// Notice is shown to the person.
	Notice string
}

// A Message is a Reply as every harness reads it. It must have no other key:
// Codex drops the whole of a message that has one.
type Message struct {
	Decision      string `json:"decision,omitempty"`
	Reason        string `json:"reason,omitempty"`
	SystemMessage string `json:"systemMessage,omitempty"`
	Specific      Added  `json:"hookSpecificOutput,omitzero"`
}

// Added is the context that a conversation starts with.
type Added struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// Message returns r in the harnesses' form.
func (r Reply) Message() Message {
	m := Message{Reason: text.Safe(r.Block), SystemMessage: text.Safe(r.Notice)}
	if r.Block != "" {
		m.Decision = "block"
	}
	if r.Context != "" {
		m.Specific = Added{"SessionStart", r.Context}
	}
	return m
}
