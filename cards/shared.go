package cards

import (
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/prove"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/doubt"
	"github.com/dipper/dipper/internal/store/index"
)

// Requests and results reach the types below, which Dipper defines further down.
// These are the names by which another module uses them.

// CardRequest names a card.
type CardRequest = project.CardRequest

// A CardSummary is enough of a card to list it.
type CardSummary = project.CardSummary

// A Card is a card with all its keys.
type Card = project.Card

// A CardDetail is a card with what has gathered around it.
type CardDetail = project.CardDetail

// A Holder is the work session that has claimed a card.
type Holder = project.Holder

// A Patch is a card's keys as a caller writes them: a JSON merge patch.
type Patch = card.Patch

// A SourceRole is the part that a Library document plays for a card.
type SourceRole = card.SourceRole

// A Role says whether a source must be read.
type Role = card.Role

// A Status is how far a card has come.
type Status = card.Status

// A Backing says what stands behind a finished card.
type Backing = card.Backing

// A StatusRecord is the latest change of status, and who made it.
type StatusRecord = card.StatusRecord

// StatusChanged is the event that moves a card.
type StatusChanged = card.StatusChanged

// A Judgement names the content that someone called done, or accepted.
type Judgement = card.Judgement

// A Proof is what lets a card with checks finish: a pass for each, or a waiver.
type Proof = card.Proof

// Worth says how far a card's passing checks can be believed.
type Worth = card.Worth

// A Doubt is a reason why a card's passing checks may not show that it is done.
type Doubt = doubt.Doubt

// A DoubtKind is one reason to doubt a pass.
type DoubtKind = doubt.Kind

// A Site is the state of the worktree in which work was finished.
type Site = card.Site

// A Sample names what a few of the files that some work changed became.
type Sample = card.Sample

// Whereabouts says where the work on a card was left.
type Whereabouts = prove.Whereabouts

// A Landing says whether the caller's checkout has a card's work.
type Landing = prove.Landing

// An AcceptanceRecord is an acceptance that still stands.
type AcceptanceRecord = card.AcceptanceRecord

// Accepted is the event in which a person accepts finished work.
type Accepted = card.Accepted

// Retired is the event that hides a card from unfinished work.
type Retired = card.Retired

// A Waiver is one time that a card was finished without its checks.
type Waiver = card.Waiver

// A DroppedCheck is a check that was removed or changed after work had begun.
type DroppedCheck = card.DroppedCheck

// Proving is the part of every request that can finish a card.
type Proving = prove.Proving

// Running is how a front end wants checks to be run.
type Running = prove.Running

// An InboxItem is one thing that waits on a person.
type InboxItem = project.InboxItem

// Waiting is one thing that waits on a person.
type Waiting = index.Waiting

// A Wait is a reason for which something waits on a person.
type Wait = index.Wait
