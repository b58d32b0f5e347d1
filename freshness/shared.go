package freshness

import (
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/journey"
	"github.com/dipper/dipper/internal/rules/packet"
)

// Requests and results reach the types below, which Dipper defines further down.
// These are the names by which another module uses them.

// Evidence is one result that stands behind a card.
type Evidence = project.Evidence

// StoredEvidence is the fold of one piece of evidence.
type StoredEvidence = card.Evidence

// Reported is the event in which a caller tells of a result.
type Reported = card.Reported

// A Run is what Dipper knows of a command because it ran it.
type Run = card.Run

// An Ending is how a command that Dipper ran came to stop.
type Ending = card.Ending

// Checked is what came of some of a card's checks.
type Checked = prove.Checked

// A JourneyEntry is a commit's record or a decision, as users see it.
type JourneyEntry = project.JourneyEntry

// A RewriteProof is the reason why one commit is taken for a rewrite of another.
type RewriteProof = journey.Proof

// Unread says what a packet lacks of one part.
type Unread = packet.Unread
