package jury

import (
	"github.com/dipper/dipper/internal/outside/panel"
	"github.com/dipper/dipper/internal/project/juryview"
	juryrules "github.com/dipper/dipper/internal/rules/jury"
)

// Requests and results reach the types below, which Dipper defines further down.
// These are the names by which another module uses them.

// A Run is all of a run.
type Run = juryview.Run

// A Header is what is said of a run wherever it is shown.
type Header = juryview.Header

// A Summary is a run in a list.
type Summary = juryview.Summary

// A Decision is all of one decision.
type Decision = juryview.Decision

// A DecisionSummary is how one decision of a run stands.
type DecisionSummary = juryview.DecisionSummary

// A BuiltOn is a card or a commit that was built on a ruling.
type BuiltOn = juryview.BuiltOn

// A Reply is the whole of what a juror said.
type Reply = juryview.Reply

// A Failure is the command of a juror or reader who gave no reply.
type Failure = juryview.Failure

// A Ruling is the answer to one decision.
type Ruling = juryrules.Ruling

// A Basis is what a ruling rests on.
type Basis = juryrules.Basis

// An Option is something that a juror may pick.
type Option = juryrules.Option

// A Vote is one juror's part in one decision.
type Vote = juryrules.Vote

// A Seat is all that memory knows of a juror or a reader.
type Seat = juryrules.Seat

// A State says what came of asking a juror about one decision.
type State = juryrules.State

// A Confirmation is what is known of a pick's condition.
type Confirmation = juryrules.Confirmation

// A Count is the votes for one pick.
type Count = juryrules.Count

// Read is the event that keeps one try at the neutrality check.
type Read = juryrules.Read

// A Finding is a reader's line on one label.
type Finding = juryrules.Finding

// A ReadOutcome is what a reader made of one decision.
type ReadOutcome = juryrules.Outcome

// A Standing says whether a check allows a dispatch.
type Standing = juryrules.Standing

// A Check ties a reader's answer to the exact question that it read.
type Check = juryrules.Check

// A CommandFailure tells of a command that gave no reply.
type CommandFailure = panel.Failure

// A Roster is the jurors and readers of this machine.
type Roster = panel.Roster

// A Member is a juror or a reader.
type Member = panel.Member

// A Preset is a client that Dipper knows how to keep blind.
type Preset = panel.Preset
