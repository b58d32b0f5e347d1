package sessions

import (
	"github.com/dipper/dipper/internal/project/conversations"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/conversationlog"
)

// Requests and results reach the types below, which Dipper defines further down.
// These are the names by which another module uses them.

// Progress is a checkpoint or a handoff, as it was recorded.
type Progress = session.Progress

// A StoredHandoff is the event that records where work was left.
type StoredHandoff = session.Handoff

// A StoredCheckpoint is the event that records progress and keeps the claim.
type StoredCheckpoint = session.Checkpoint

// An Outcome is how a handoff asks to leave its card.
type Outcome = session.Outcome

// Code says where the work lay in git.
type Code = session.Code

// A RequiredRead is something that an agent must read besides the brief.
type RequiredRead = session.Read

// A Conversation is enough of one to list it.
type Conversation = conversations.Listed

// An Ending says how a conversation stands.
type Ending = conversation.Ending

// A CommandOutcome says how a command in a conversation went.
type CommandOutcome = conversation.Outcome

// A Moment is a point in a conversation of which a hook tells.
type Moment = conversationlog.Moment
