package hook

import (
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/harness"
)

// A Reply is a hook's answer. The zero Reply says nothing and holds nobody.
type Reply struct {
	// Context is added to what the model reads, at the Event that the client named.
	Context, Event string
	// Block, unless it is empty, is why the agent may not stop.
	Block string
	// Notice is shown to the person.
	Notice string
}

// Silent reports whether r has nothing to say.
func (r Reply) Silent() bool { return r.Context == "" && r.Block == "" && r.Notice == "" }

// A Message is a Reply as a harness reads it. It must have no key that the
// harness does not know: Codex drops the whole of a message that has one.
type Message struct {
	Decision      string `json:"decision,omitempty"`
	Reason        string `json:"reason,omitempty"`
	SystemMessage string `json:"systemMessage,omitempty"`
	Specific      Added  `json:"hookSpecificOutput,omitzero"`
	// Context stands for Specific in Copilot CLI, which ignores that.
	Context string `json:"additionalContext,omitempty"`
}

// Added is context for the model.
type Added struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// Message returns r in the form that a harness reads.
func (r Reply) Message(to harness.Name) Message {
	m := Message{Reason: text.Safe(r.Block), SystemMessage: text.Safe(r.Notice)}
	if r.Block != "" {
		m.Decision = "block"
	}
	switch {
	case to == harness.Copilot:
		m.Context = r.Context
	case r.Context != "":
		m.Specific = Added{r.Event, r.Context}
	}
	return m
}
