package project

import (
	"slices"

	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/star"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
)

// commandBatch is how many stored commands are looked up at a time.
const commandBatch = 32

// UntrustedCommands returns, in order, up to limit of the commands of stars and
// unfinished cards that this machine has not approved. A limit of 0 returns all.
func (p *Project) UntrustedCommands(v *index.View, limit int) []string {
	var found []string
	for after := ""; ; {
		batch := v.Commands(after, commandBatch)
		for _, command := range batch {
			after = command
			if !p.Trusted(command) {
				found = append(found, command)
				if len(found) == limit {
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

// FirstUntrusted returns one more than a screenful of the commands that wait, at
// a cost that does not grow with the number stored: of many, it looks only at
// those that waited last time and those of the cards and stars changed since.
func (p *Project) FirstUntrusted(v *index.View) []string {
	const most = Few + 1
	if commands := v.Commands("", commandBatch); len(commands) < commandBatch {
		commands = slices.DeleteFunc(commands, p.Trusted)
		return commands[:min(len(commands), most)]
	}
	file := local.At[trustSurvey](p.Home.Cache("untrusted.json"))
	last := file.Recall()
	touched, known := v.Touched(last.At)
	known = known && len(touched) < 1000
	waiting := last.Commands
	for _, s := range touched {
		if known && (s.Kind() == card.SubjectKind || s.Kind() == star.SubjectKind) {
			commands, _ := v.CommandsOf(s)
			waiting = append(waiting, commands...)
		}
	}
	waiting = slices.DeleteFunc(event.Distinct(waiting), func(command string) bool {
		return p.Trusted(command) || len(v.Runners(command, 1)) == 0
	})
	anew := !known || last.Cut && len(waiting) < most
	if anew {
		waiting = p.UntrustedCommands(v, most)
	}
	slices.Sort(waiting)
	waiting = waiting[:min(len(waiting), most)]
	if now := v.Bookmark(); anew || now.Row-last.At.Row > Few {
		_ = file.Jot(trustSurvey{At: now, Commands: waiting, Cut: len(waiting) == most}) // Without it, the next call only takes longer.
	}
	return waiting
}
