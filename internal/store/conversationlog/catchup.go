package conversationlog

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/proc"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/conversationdb"
)

// glanceTime is the longest that Glance reads. What it does not get to is left
// for the next command.
const glanceTime = 2 * time.Second

// Glance reads what is new in the transcripts that are likely to have news, the
// latest first. It suits a caller that an agent is waiting for. It reports false
// if it ran out of time.
func (l *Log) Glance(ctx context.Context) (complete bool, err error) { return l.glance(ctx, nil) }

func (l *Log) glance(ctx context.Context, pointed []conversationdb.Source) (complete bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeToGlance(ctx, time.Now()))
	defer cancel()
	return l.catchUp(ctx, pass{sweep: l.Now().Sub(l.DB.Swept()).Abs() > sweepEvery, latestFirst: true, pointed: pointed})
}

// timeToGlance leaves a caller that has a deadline most of its time, in which to
// save what was read and to answer.
func timeToGlance(ctx context.Context, now time.Time) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(glanceTime, deadline.Sub(now)/4)
	}
	return glanceTime
}

// Sweep reads all that is new in every transcript. progress, which may be nil, is
// told how many of those with news are done.
func (l *Log) Sweep(ctx context.Context, progress func(done, total int)) error {
	if _, err := l.catchUp(ctx, pass{sweep: true, progress: progress}); err != nil {
		return err
	}
	return ctx.Err()
}

// A pass says how to catch up.
type pass struct {
	sweep, latestFirst bool
	// pointed are sources that a hook has named.
	pointed  []conversationdb.Source
	progress func(done, total int)
}

func (l *Log) catchUp(ctx context.Context, how pass) (complete bool, err error) {
	if !l.Settings.Enabled {
		return true, nil
	}
	// A client that is found gone has written its last line, so this comes before the reading.
	departures := l.departures()
	tops := l.learnTops(ctx)
	if how.sweep {
		tops = l.Settings.Tops
	}
	found := l.survey(ctx, tops, how.sweep, how.pointed)
	if err := l.Err(); err != nil {
		return false, err
	}
	complete, err = l.readAll(ctx, found.inOrder(how.latestFirst), how.progress)
	if err != nil || !complete || len(departures)+len(found.folders) == 0 && !how.sweep {
		return complete, err
	}
	return true, l.apply(departures, func() {
		for path, stamp := range found.folders {
			l.DB.PutFolderStamp(path, stamp)
		}
		if how.sweep {
			l.DB.PutSwept(l.Now())
		}
	})
}

// learnTops returns the worktrees that there are now, and remembers the new ones.
func (l *Log) learnTops(ctx context.Context) []string {
	if l.checkout.Top == "" {
		return nil
	}
	tops := l.checkout.Tops()
	all := event.Distinct(slices.Concat(l.Settings.Tops, tops))
	if len(all) > len(l.Settings.Tops) {
		l.Settings.Tops = all
		// If this fails, the next command that can write learns them.
		_ = SettingsOf(l.home).Update(ctx, func(s *Settings) error {
			s.Tops = event.Distinct(slices.Concat(s.Tops, tops))
			return nil
		})
	}
	return tops
}

// departures closes the conversations whose clients' processes are gone.
func (l *Log) departures() []change {
	var changes []change
	for _, h := range l.DB.Watched(lastWatched) {
		if proc.PresenceOf(h.Process) != proc.Gone {
			continue
		}
		changes = append(changes, change{
			client: h.Client, clientID: h.ClientID, records: []conversation.Record{l.mark(conversation.Closed)},
			amend: func(now *conversation.Head) {
				if now.Process == h.Process {
					now.Process = ""
				}
			},
		})
	}
	return changes
}

// mark returns a record of something that Dipper saw, and no transcript holds.
func (l *Log) mark(kind conversation.Kind) conversation.Record {
	at := l.Now().UnixMilli()
	return conversation.Record{Kind: kind, Key: fmt.Sprint("seen-", at), At: at}
}

// mostInWrite is how many records are gathered for one transaction. Another hook
// waits for no longer than it takes to write them.
const mostInWrite = 4000

// readAll reads sources on every core, and saves what they hold in their order.
func (l *Log) readAll(ctx context.Context, sources []due, progress func(done, total int)) (complete bool, err error) {
	if len(sources) == 0 {
		return true, nil
	}
	withheld, err := readWithheld(l.home)
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := reader{project: filepath.Base(string(l.home)), tops: l.Settings.Tops, forgotten: withheld.Forgotten}

	var unsaved []reading
	done, whole, records := 0, 0, 0
	for next := range r.readAhead(ctx, sources) {
		read := <-next
		unsaved = append(unsaved, read)
		for _, news := range read.news {
			records += len(news.records)
		}
		if records >= mostInWrite {
			if err := l.save(unsaved); err != nil {
				return false, err
			}
			unsaved, records = nil, 0
		}
		done++
		if !read.partial {
			whole++
		}
		if progress != nil {
			progress(done, len(sources))
		}
	}
	return whole == len(sources), l.save(unsaved)
}

// readAhead starts to read each source when there is room, until ctx ends. The
// room is what bounds the memory.
func (r reader) readAhead(ctx context.Context, sources []due) <-chan chan reading {
	started := make(chan chan reading, min(runtime.GOMAXPROCS(0), 4))
	go func() {
		defer close(started)
		for _, source := range sources {
			result := make(chan reading, 1)
			if ctx.Err() != nil {
				return
			}
			select {
			case started <- result:
				go func() { result <- r.read(ctx, source) }()
			case <-ctx.Done():
				return
			}
		}
	}()
	return started
}

// save stores news together with the cursors that lie after it.
func (l *Log) save(readings []reading) error {
	if len(readings) == 0 {
		return nil
	}
	var changes []change
	for _, read := range readings {
		changes = append(changes, read.news...)
	}
	return l.apply(changes, func() {
		for _, read := range readings {
			l.DB.PutSource(read.source)
		}
	})
}
