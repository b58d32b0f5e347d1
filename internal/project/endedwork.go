package project

import (
	"time"

	"github.com/dipper/dipper/internal/store/conversationlog"
)

// endedAfter reports whether the conversation that held a work session is known
// to have ended, with no activity on the session since. Only this machine's are known.
func (p *Project) endedAfter(work string, active time.Time) bool {
	ended, known := conversationlog.EndedWork(p.Home).Recall()[work]
	return known && !active.After(ended)
}
