package project

import "github.com/dipper/dipper/internal/store/index"

// DefaultLimit is the length of a list for which no limit is given.
const DefaultLimit = 50

// Paging asks for a part of a list.
type Paging struct {
	// Limit is DefaultLimit if nil. Zero asks for everything.
	Limit  *int `json:"limit,omitempty"`
	Offset int  `json:"offset,omitempty"`
}

// Problems lists what is wrong with p.
func (p Paging) Problems() []string {
	if p.Offset < 0 || p.Limit != nil && *p.Limit < 0 {
		return []string{"limit and offset cannot be negative"}
	}
	return nil
}

// PageFor returns the part of a list that p asks the index for.
func PageFor(p Paging) index.Page {
	if p.Limit == nil {
		return index.Page{Limit: DefaultLimit, Offset: p.Offset}
	}
	return index.Page{Limit: *p.Limit, Offset: p.Offset}
}

// Paged says how long the whole of a list is, and where this part starts.
type Paged struct {
	Total  int `json:"total"`
	Offset int `json:"offset"`
}

// PagedAt says where the part that p asked for stands in a list of total items.
func PagedAt(p Paging, total int) Paged { return Paged{Total: total, Offset: p.Offset} }

// Cut returns the part of list that p asks for.
func Cut[T any](list []T, p Paging) []T {
	page := PageFor(p)
	list = list[min(len(list), page.Offset):]
	if page.Limit > 0 {
		list = list[:min(len(list), page.Limit)]
	}
	return list
}

// Few is the length of the lists that come with a card.
const Few = 20

// EveryOf returns every subject of a kind, oldest first, the dead ones too.
func EveryOf[S any](v *index.View, kind index.Kind[S]) []S {
	return kind.List(v, index.Filter{Dead: true, OldestFirst: true}, index.Page{})
}
