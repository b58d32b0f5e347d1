package app

import (
	"slices"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/local"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/stars"
)

// commandBatch is how many stored commands are looked up at a time.
const commandBatch = 32

// untrusted returns, in order, up to limit of the commands of stars and
// unfinished cards that this machine has not approved. A limit of 0 returns all.
func (p *project) untrusted(v *index.View, limit int) []string {
	var found []string
	for after := ""; ; {
		batch := v.Commands(after, commandBatch)
		for _, command := range batch {
			if after = command; !p.trusted(command) {
				if found = append(found, command); len(found) == limit {
					return found
				}
			}
		}
		if len(batch) < commandBatch {
			return found
		}
	}
}

// A trustSurvey is what untrusted found when the index stood at a bookmark.
type trustSurvey struct {
	At index.Bookmark `json:"at"`
	// Commands are all that waited, unless Cut.
	Commands []string `json:"commands"`
	Cut      bool     `json:"cut"`
}

// firstUntrusted returns one more than a screenful of the commands that wait, at
// a cost that does not grow with the number stored: of many, it looks only at
// those that waited last time and those of the cards and stars changed since.
func (p *project) firstUntrusted(v *index.View) []string {
	const most = few + 1
	if commands := v.Commands("", commandBatch); len(commands) < commandBatch {
		commands = slices.DeleteFunc(commands, p.trusted)
		return commands[:min(len(commands), most)]
	}
	file := local.At[trustSurvey](p.dir.cache("untrusted.json"))
	last := file.Recall()
	touched, known := v.Touched(last.At)
	known = known && len(touched) < 1000
	waiting := last.Commands
	for _, s := range touched {
		if known && (s.Kind() == cards.SubjectKind || s.Kind() == stars.SubjectKind) {
			commands, _ := v.CommandsOf(s)
			waiting = append(waiting, commands...)
		}
	}
	waiting = slices.DeleteFunc(event.Distinct(waiting), func(command string) bool {
		return p.trusted(command) || len(v.Runners(command, 1)) == 0
	})
	anew := !known || last.Cut && len(waiting) < most
	if anew {
		waiting = p.untrusted(v, most)
	}
	slices.Sort(waiting)
	waiting = waiting[:min(len(waiting), most)]
	if now := v.Bookmark(); anew || now.Row-last.At.Row > few {
		_ = file.Jot(trustSurvey{now, waiting, len(waiting) == most}) // Without it, the next call only takes longer.
	}
	return waiting
}
