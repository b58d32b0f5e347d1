package webmap

import (
	"context"
	"slices"

	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/ui/markdown"
	"github.com/dipper/dipper/internal/ui/views"
	"github.com/dipper/dipper/memory"
	"github.com/dipper/dipper/stars"
)

func (s *Server) head(ctx context.Context, m *memory.Memory, _ struct{}) (string, error) {
	return views.Head(ctx, m)
}

// A projectView is what stands around every view.
type projectView struct {
	Name    string `json:"name"`
	Waiting int    `json:"waiting"`
	Watch   bool   `json:"watch"`
	// Northstar is the document's first block that is no heading, if any.
	Northstar *markdown.Element `json:"northstar"`
}

func (s *Server) project(ctx context.Context, m *memory.Memory, _ struct{}) (projectView, error) {
	board, err := views.ReadBoard(ctx, m, views.BoardRequest{})
	if err != nil {
		return projectView{}, err
	}
	view := projectView{Name: board.Name, Waiting: board.Waiting, Watch: s.watch}
	northstar, err := s.document(ctx, m, memory.ShowDocumentRequest{Name: library.Northstar})
	if err != nil && fault.From(err).Exit != fault.ExitUsage {
		return view, err
	}
	if blocks := northstar.Body; len(blocks) > 0 {
		isBody := func(e markdown.Element) bool { return e.Tag == "" || e.Tag[0] != 'h' }
		view.Northstar = &blocks[max(slices.IndexFunc(blocks, isBody), 0)]
	}
	return view, nil
}

type documentView struct {
	memory.DocumentSummary
	Conflicts []event.Conflict   `json:"conflicts"`
	Body      []markdown.Element `json:"body"`
}

func (s *Server) document(ctx context.Context, m *memory.Memory, req memory.ShowDocumentRequest) (documentView, error) {
	d, err := memory.ShowDocument(ctx, m, req)
	return documentView{d.DocumentSummary, d.Conflicts, markdown.Elements(d.Text)}, err
}

type cardView struct {
	views.CardPage
	PurposeBody []markdown.Element `json:"purposeBody"`
	WhyNowBody  []markdown.Element `json:"whyNowBody"`
}

func (s *Server) card(ctx context.Context, m *memory.Memory, req views.CardPageRequest) (cardView, error) {
	page, err := views.ReadCardPage(ctx, m, req)
	return cardView{page, markdown.Elements(page.Purpose), markdown.Elements(page.WhyNow)}, err
}

type starView struct {
	stars.View
	// Lines holds the latest of its evidence, newest first.
	Lines []stars.EvidenceLine `json:"lines"`
}

func (s *Server) star(ctx context.Context, m *memory.Memory, req stars.PageRequest) (starView, error) {
	star, err := stars.Show(ctx, m, stars.ShowRequest{Name: req.Name})
	if err != nil {
		return starView{}, err
	}
	req.Offset = max(0, star.Evidence-project.PageFor(req.Paging).Limit)
	list, err := stars.ListEvidence(ctx, m, req)
	slices.Reverse(list.Evidence)
	return starView{star, list.Evidence}, err
}

type journeyView struct {
	freshness.Journey
	// Callsigns names the entries' cards, by id.
	Callsigns map[string]string `json:"callsigns"`
}

func (s *Server) journey(ctx context.Context, m *memory.Memory, page memory.Paging) (journeyView, error) {
	journey, err := freshness.ShowJourney(ctx, m, freshness.JourneyRequest{NewestFirst: true, Paging: page})
	view := journeyView{journey, map[string]string{}}
	for _, entry := range journey.Entries {
		for _, id := range entry.Cards {
			view.Callsigns[id] = card.Callsign(id)
		}
	}
	return view, err
}
