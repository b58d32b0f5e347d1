package views

import (
	"context"
	"slices"

	"github.com/dipper/dipper/freshness"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/rules/fingerprint"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/memory"
)

// staleFirst sorts a list into the stale, the unknown and the rest, and keeps the order within each.
func staleFirst[T any](list []T, state func(T) fingerprint.State) {
	order := []fingerprint.State{fingerprint.Stale, fingerprint.Unknown, fingerprint.Fresh, fingerprint.Unanchored}
	slices.SortStableFunc(list, func(a, b T) int { return slices.Index(order, state(a)) - slices.Index(order, state(b)) })
}

// NotesStaleFirst lists the notes that name files, with the stale ones first however old they are.
func NotesStaleFirst(ctx context.Context, m *memory.Memory, page memory.Paging) (memory.NoteList, error) {
	return project.Query(ctx, m, &page, func(p *project.Project, v *index.View) (memory.NoteList, error) {
		notes := p.Notes(ctx, v.NotesWithPaths(index.Filter{}))
		staleFirst(notes, func(n memory.Note) fingerprint.State { return n.State })
		return memory.NoteList{Notes: project.Cut(notes, page), Paged: project.PagedAt(page, len(notes))}, nil
	})
}

// PacketsStaleFirst lists this worktree's packets, with the stale ones first.
func PacketsStaleFirst(ctx context.Context, m *memory.Memory, page memory.Paging) (freshness.PacketList, error) {
	list, err := freshness.ListPackets(ctx, m, freshness.ListPacketsRequest{Paging: memory.Paging{Limit: new(0)}})
	staleFirst(list.Packets, func(c freshness.PacketCheck) fingerprint.State { return c.State })
	return freshness.PacketList{Packets: project.Cut(list.Packets, page), Paged: project.PagedAt(page, list.Total)}, err
}

// EvidenceStaleFirst lists first the latest results of unfinished cards, with the
// stale ones ahead. All other evidence, which is history, follows from the newest on.
func EvidenceStaleFirst(ctx context.Context, m *memory.Memory, page memory.Paging) (freshness.EvidenceList, error) {
	return project.Query(ctx, m, &page, func(p *project.Project, v *index.View) (freshness.EvidenceList, error) {
		var results []card.Evidence
		for _, id := range v.CardsWithEvidence() {
			if v.Graph().Node(id).Open() {
				results = append(results, project.LatestEvidence(v, id)...)
			}
		}
		isCurrent := map[string]bool{}
		for _, e := range results {
			isCurrent[e.ID] = true
		}
		newest := project.PageFor(page)
		if newest.Limit > 0 {
			newest.Limit += newest.Offset
		}
		for _, e := range index.Evidence().List(v, index.Filter{}, index.Page{Limit: newest.Limit}) {
			if !isCurrent[e.ID] {
				results = append(results, e)
			}
		}

		shown := p.Evidence(ctx, v, results)
		staleFirst(shown[:len(isCurrent)], func(e freshness.Evidence) fingerprint.State { return e.State })
		return freshness.EvidenceList{Evidence: project.Cut(shown, page), Paged: project.PagedAt(page, index.Evidence().Count(v, index.Filter{}))}, nil
	})
}
