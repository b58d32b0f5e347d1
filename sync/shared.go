package sync

import (
	"github.com/dipper/dipper/internal/project"
)

// Requests and results reach the types below, which Dipper defines further down.
// These are the names by which another module uses them.

// A Notice tells of something on the remote that Dipper did not put there.
type Notice = project.SyncNotice

// A Failure is why an exchange with the remote did not finish.
type Failure = project.SyncFailure
