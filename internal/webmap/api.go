package webmap

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"

	"github.com/dipper/dipper/internal/app"
	"github.com/dipper/dipper/internal/fault"
)

// serveAPI answers one of the page's questions. Only use cases that read are named here.
func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request, name string) {
	q, a := r.URL.Query(), s.app
	id, page := q.Get("id"), app.Paging{}
	if limit := number(q, "limit"); limit > 0 {
		page.Limit = &limit
	}
	switch name {
	case "head":
		reply(w, r, s.head, struct{}{})
	case "project":
		reply(w, r, s.project, struct{}{})
	case "sky":
		reply(w, r, a.Constellation, app.ConstellationRequest{
			Family: q.Get("family"), Tranche: q.Get("tranche"), Stage: q.Get("stage"), Loose: q.Has("loose"), Limit: number(q, "limit"),
		})
	case "card":
		reply(w, r, s.card, app.CardHistoryRequest{Card: id, Paging: page})
	case "tranches":
		reply(w, r, a.ListTranches, page)
	case "inbox":
		reply(w, r, a.Inbox, page)
	case "journey":
		reply(w, r, s.journey, page)
	case "packets":
		reply(w, r, a.ListPackets, app.ListPacketsRequest{Paging: page})
	case "notes":
		reply(w, r, a.ListNotes, app.ListNotesRequest{Paging: page})
	case "evidence":
		reply(w, r, a.ListEvidence, app.ListEvidenceRequest{Paging: page})
	case "stars":
		reply(w, r, a.ListStars, page)
	case "juries":
		reply(w, r, a.ListJuries, app.ListJuriesRequest{Paging: page})
	case "jury":
		reply(w, r, a.ShowJury, app.ShowJuryRequest{Run: id})
	case "documents":
		reply(w, r, a.ListDocuments, page)
	case "document":
		reply(w, r, s.document, app.ShowDocumentRequest{Name: id})
	case "search":
		reply(w, r, a.Search, app.SearchRequest{Query: id, Paging: page})
	case "read":
		reply(w, r, a.Read, app.ReadRequest{Ref: id, Page: new(max(number(q, "page"), 1))})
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
func reply[Q, R any](w http.ResponseWriter, r *http.Request, call func(context.Context, Q) (R, error), req Q) {
	var answer struct {
		Result *R           `json:"result,omitempty"`
		Error  *fault.Error `json:"error,omitempty"`
	}
	if result, err := call(r.Context(), req); err != nil {
		answer.Error = fault.From(err)
	} else {
		answer.Result = &result
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // The reader has gone.
}
