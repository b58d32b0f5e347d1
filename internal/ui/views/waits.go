package views

import (
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/index"
)

// The kinds of inbox item that a front end tells apart.
const (
	WaitBlocked  = index.WaitBlocked
	WaitChanged  = index.WaitChanged
	WaitChecks   = index.WaitChecks
	WaitConflict = index.WaitConflict
	WaitCycle    = index.WaitCycle
	WaitDone     = index.WaitDone
	WaitErased   = index.WaitErased
	WaitQuestion = index.WaitQuestion
	WaitReview   = index.WaitReview
	WaitRuling   = index.WaitRuling
	WaitTrust    = index.WaitTrust
	WaitWaived   = index.WaitWaived
	WaitUnmet    = project.WaitUnmet
)
