package webmap

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/ui/views"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/sessions"
	"github.com/dipper/dipper/stars"
	"github.com/dipper/dipper/stars/jury"
)

// serveAPI answers one of the page's questions. Only use cases that read are named here.
func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request, name string) {
	q := r.URL.Query()
	id, page := q.Get("id"), memory.Paging{}
	if limit := number(q, "limit"); limit > 0 {
		page.Limit = &limit
	}
	sky := views.ConstellationRequest{
		Family: q.Get("family"), Tranche: q.Get("tranche"), Stage: q.Get("stage"), Loose: q.Has("loose"), Limit: number(q, "limit"),
	}
	switch name {
	case "head":
		reply(w, r, s.memory, s.head, struct{}{})
	case "project":
		reply(w, r, s.memory, s.project, struct{}{})
	case "pulse":
		reply(w, r, s.memory, views.ReadPulse, struct{}{})
	case "sky":
		reply(w, r, s.memory, views.ReadConstellation, sky)
	case "cards":
		reply(w, r, s.memory, views.ListConstellation, sky)
	case "card":
		reply(w, r, s.memory, s.card, views.CardPageRequest{Card: id, Each: number(q, "each"), Moments: number(q, "limit")})
	case "entry":
		reply(w, r, s.memory, views.ReadEntry, id)
	case "tranches":
		reply(w, r, s.memory, cards.ListTranches, page)
	case "inbox":
		reply(w, r, s.memory, cards.ShowInbox, cards.InboxRequest{Scope: cards.Scope{NoFetch: true}, Paging: page})
	case "journey":
		reply(w, r, s.memory, s.journey, page)
	case "packets":
		reply(w, r, s.memory, views.PacketsStaleFirst, page)
	case "notes":
		reply(w, r, s.memory, memory.ListNotes, memory.ListNotesRequest{Kind: memory.NoteKind(q.Get("kind")), Paging: page})
	case "anchored-notes":
		reply(w, r, s.memory, views.NotesStaleFirst, page)
	case "evidence":
		reply(w, r, s.memory, views.EvidenceStaleFirst, page)
	case "stars":
		reply(w, r, s.memory, stars.List, page)
	case "star":
		reply(w, r, s.memory, s.star, stars.PageRequest{Name: id, Paging: page})
	case "juries":
		reply(w, r, s.memory, jury.List, jury.ListRequest{Paging: page})
	case "jury":
		reply(w, r, s.memory, jury.Show, jury.ShowRequest{Run: id})
	case "documents":
		reply(w, r, s.memory, memory.ListDocuments, page)
	case "document":
		reply(w, r, s.memory, s.document, memory.ShowDocumentRequest{Name: id})
	case "search":
		reply(w, r, s.memory, views.Search, memory.SearchRequest{Query: id, Paging: page})
	case "read":
		reply(w, r, s.memory, sessions.Read, sessions.ReadRequest{Ref: id, Page: new(max(number(q, "page"), 1))})
	default:
		http.NotFound(w, r)
	}
}

// number returns a parameter, or zero if it is no number.
func number(q url.Values, key string) int {
	n, err := strconv.ParseInt(q.Get(key), 10, 32)
	if err != nil {
		return 0
	}
	return int(n)
}

// reply sends what a use case returns. Its refusal, such as of an unknown name,
// is an answer for the page to show, and so has the status 200 too.
func reply[Q, R any](w http.ResponseWriter, r *http.Request, m *memory.Memory, call func(context.Context, *memory.Memory, Q) (R, error), req Q) {
	var answer struct {
		Result *R           `json:"result,omitempty"`
		Error  *fault.Error `json:"error,omitempty"`
	}
	if result, err := call(r.Context(), m, req); err != nil {
		answer.Error = fault.From(err)
	} else {
		answer.Result = &result
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // The reader has gone.
}
