package conversationlog

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/outside/transcript"
	"github.com/dipper/dipper/internal/store/conversationdb"
)

// A quick look does a fixed amount of work, however many transcripts there are:
// it lists the folders that have changed, and checks the files that were last
// active or whose clients still ran. An old conversation that is resumed is found
// by its start hook, or else by the next sweep, which checks them all.
const (
	lastActive  = 24
	lastWatched = 32
	sweepEvery  = time.Hour
	// settling is how old a folder's time must be to be relied on. A file made in the
	// same tick of the clock would not change it.
	settling = 100 * time.Millisecond
)

// A due is a source that has something new, with the stamp that it has now.
type due struct {
	conversationdb.Source
	stamp transcript.Stamp
}

// A survey is what has changed since the last catch-up.
type survey struct {
	log     *Log
	due     []due
	checked map[transcript.Source]bool
	// folders are those that were listed, by path, with the stamps that they had.
	folders map[string]transcript.Stamp
}

func (l *Log) survey(ctx context.Context, tops []string, sweep bool, pointed []conversationdb.Source) *survey {
	s := &survey{log: l, checked: map[transcript.Source]bool{}, folders: map[string]transcript.Stamp{}}
	for _, source := range pointed {
		source.Active = l.Now().UnixNano()
		source.Foreign = false
		if source.Session == "" {
			s.add(source, source.Source.Stamp())
		}
	}
	for _, home := range l.Settings.Homes {
		for _, folder := range home.Folders(tops, sweep) {
			s.list(ctx, folder, tops, sweep)
		}
	}
	limit := lastActive
	if sweep {
		limit = 0
	}
	for _, source := range slices.Concat(l.DB.ActiveSources(limit), l.DB.WatchedSources(lastWatched)) {
		if source.Session == "" {
			s.check(source, source.Source.Stamp())
		}
	}
	return s
}

// list takes in a folder's new files, or its changed sessions.
func (s *survey) list(ctx context.Context, folder transcript.Folder, tops []string, sweep bool) {
	db := s.log.DB
	stamp := folder.Stamp()
	if stamp == (transcript.Stamp{}) || !sweep && stamp == db.FolderStamp(folder.Path) {
		return
	}
	listed, err := folder.List(ctx, tops)
	if err != nil {
		return // Doctor lists it again, and tells why.
	}
	if time.Since(time.Unix(0, stamp.Modified)).Abs() > settling {
		s.folders[folder.Path] = stamp
	}
	known := db.NamesIn(folder.Path)
	for _, entry := range listed {
		_, name := conversationdb.KeyOf(entry.Source)
		switch {
		case entry.Session != "":
			s.check(db.Source(entry.Source), entry.Stamp)
		case !known[name]:
			// It is kept even if it is still missing, since its folder will not change again.
			s.add(conversationdb.Source{Source: entry.Source}, entry.Source.Stamp())
		}
	}
}

// check takes in a source if it has changed. One that was deleted has nothing new.
func (s *survey) check(source conversationdb.Source, stamp transcript.Stamp) {
	if !source.Foreign && stamp != source.Stamp && stamp != (transcript.Stamp{}) {
		s.add(source, stamp)
	}
}

func (s *survey) add(source conversationdb.Source, stamp transcript.Stamp) {
	if s.checked[source.Source] {
		return
	}
	s.checked[source.Source] = true
	source.Active = max(source.Active, stamp.Modified)
	if source.Active == 0 {
		source.Active = max(1, transcript.Folder{Path: filepath.Dir(source.Path)}.Stamp().Modified)
	}
	s.due = append(s.due, due{Source: source, stamp: stamp})
	for _, subagent := range source.Subagents() {
		s.check(s.log.DB.Source(subagent), subagent.Stamp())
	}
}

// inOrder returns what is due, the oldest or the latest first.
func (s *survey) inOrder(latestFirst bool) []due {
	slices.SortStableFunc(s.due, func(a, b due) int { return cmp.Compare(a.Active, b.Active) })
	if latestFirst {
		slices.Reverse(s.due)
	}
	return s.due
}
