package conversations

import (
	"slices"
	"time"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/outside/harness"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/conversation"
	"github.com/dipper/dipper/internal/store/conversationlog"
)

// A Listed is enough of a conversation to list it. Its size is bounded.
type Listed struct {
	ID string `json:"id"`
	// Ref reads the whole of it.
	Ref    string       `json:"ref"`
	Client harness.Name `json:"client"`
	// ClientID is the client's own id for it.
	ClientID string `json:"clientId"`
	// Title is the start of its first request.
	Title    string    `json:"title"`
	Started  time.Time `json:"started"`
	Last     time.Time `json:"last"`
	Worktree string    `json:"worktree"`
	// Branch is null if neither its client nor a hook has told it.
	Branch *string `json:"branch"`
	// Cards are the ids of those that it worked on.
	Cards []string `json:"cards"`
	// Files are the first of those that it edited.
	Files      []string `json:"files"`
	FilesTotal int      `json:"filesTotal"`
	conversation.Cost
	Ending conversation.Ending `json:"ending"`
}

// ListedOf returns a conversation as it is listed.
func ListedOf(p *project.Project, log *conversationlog.Log, h conversation.Head) Listed {
	files := log.Files(h.ID)
	cards := []string{}
	for _, claim := range log.DB.Claims(h.ID) {
		if !slices.Contains(cards, claim.Card) {
			cards = append(cards, claim.Card)
		}
	}
	return Listed{
		ID: h.ID, Ref: h.Ref(), Client: harness.Name(h.Client), ClientID: h.ClientID, Title: h.Title, Started: h.Started, Last: h.Last,
		Worktree: h.Worktree, Branch: project.OrNull(h.Branch), Cards: cards,
		Files: lists.NonNil(files[:min(len(files), project.Few)]), FilesTotal: len(files),
		Cost: h.Cost, Ending: h.Ending(p.Now(), Alive(h)),
	}
}
