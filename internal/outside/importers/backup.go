package importers

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/dipper/dipper/internal/rules/event"
)

// A Backup is the file that `dipper export` wrote.
type Backup struct {
	// ProjectID is that of the first project whose creation it holds, if any.
	ProjectID string
	// Lines are its events, byte for byte.
	Lines []event.Encoded
	// Bad lists the lines that are no events.
	Bad []Skipped
}

// highestClock leaves room for every write that can follow a restore.
const highestClock = 1 << 52

func readBackup(file string, data []byte) *Backup {
	b := &Backup{}
	for n, line := range jsonLines(data) {
		e, err := event.Parse(line)
		switch {
		case isConflictMarker(line):
			err = errConflict
		case err == nil && e.Clock > highestClock:
			err = fmt.Errorf("damaged event: clock %d leaves no room for later events", e.Clock)
		}
		if err != nil {
			b.Bad = append(b.Bad, Skipped{Place: at(file, n), Reason: said(plainly(err))})
			continue
		}
		b.Lines = append(b.Lines, event.Encoded{Clock: e.Clock, JSON: line})
		if b.ProjectID != "" || e.Type != (event.ProjectCreated{}).EventType() {
			continue
		}
		// The id will name a folder.
		if id, err := uuid.Parse(e.Subject.ID()); err == nil {
			b.ProjectID = id.String()
		}
	}
	return b
}

// plainly says why a line is no event, without the names of Go's types.
func plainly(err error) string {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Sprintf("damaged event: its %s is of the wrong type (%s)", wrong.Field, wrong.Value)
	}
	if wrong, ok := errors.AsType[*time.ParseError](err); ok {
		return fmt.Sprintf("damaged event: its time %q is not of the form 2026-01-31T14:05:00Z", wrong.Value)
	}
	return err.Error()
}
