package conversationlog

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/outside/transcript"
	"github.com/dipper/dipper/internal/store/conversationdb"
)

// A Trouble says why a client's transcripts are not being taken in.
type Trouble struct {
	Client harness.Name
	Why    string
}

// fewestLines is the length from which a transcript is expected to say something.
// A client writes a few lines of its own before the first request.
const fewestLines = 10

// fewestWithWork is the length from which it is expected to tell of the agent's work too.
const fewestWithWork = 60

// Troubles judges each client by its latest transcript that is long enough to
// judge by. An old one that was not understood says nothing of today's format.
func (l *Log) Troubles(ctx context.Context) []Trouble {
	var troubles []Trouble
	judged := map[harness.Name]bool{}
	for _, home := range l.Settings.Homes {
		for _, folder := range home.Folders(l.Settings.Tops, false) {
			if folder.Stamp() == (transcript.Stamp{}) || judged[home.Client] {
				continue
			}
			if _, err := folder.List(ctx, l.Settings.Tops); err != nil {
				judged[home.Client] = true
				troubles = append(troubles, Trouble{Client: home.Client, Why: err.Error()})
			}
		}
	}
	for _, source := range l.DB.ActiveSources(0) {
		tellsNothing := source.Problem == "" && source.Said == 0 && source.Lines < fewestLines
		deleted := source.Source.Stamp() == transcript.Stamp{}
		if judged[source.Client] || source.Header.Subagent || tellsNothing || deleted {
			continue
		}
		judged[source.Client] = true
		if why := troubleWith(source); why != "" {
			troubles = append(troubles, Trouble{Client: source.Client, Why: why})
		}
	}
	return troubles
}

func troubleWith(source conversationdb.Source) string {
	switch {
	case source.Problem != "":
		return source.Problem
	case source.Conversation == "":
		return fmt.Sprintf("nothing in %s says in which folder it was held", source.Path)
	case source.Said == 0:
		return fmt.Sprintf("no request or reply was found in the %d lines of %s", source.Lines, source.Path)
	case source.Done == 0 && source.Lines >= fewestWithWork:
		return fmt.Sprintf("only requests, and nothing that the agent did, were found in the %d lines of %s", source.Lines, source.Path)
	}
	return ""
}
