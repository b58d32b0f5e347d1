package index

import "github.com/dipper/dipper/internal/rules/card"

// A Point is a card's place among the others, without its text.
type Point struct {
	ID, Parent, Family, Tranche string
	Status                      card.Status
	Priority                    int
	Ready, Retired              bool
	// ArrivedBlocked is true if it has been blocked since its import.
	ArrivedBlocked bool
}

// Points returns every card in order of work. It decodes none of them.
func (v *View) Points() []Point {
	var points []Point
	for scan := range v.rows("SELECT id, parent, family, tranche, priority, stage FROM cards ORDER BY " + workOrder) {
		var p Point
		var at stage
		if scan(&p.ID, &p.Parent, &p.Family, &p.Tranche, &p.Priority, &at) {
			p.Status = at.status()
			p.Ready = at == stageReady
			p.Retired = at >= stageRetired
			p.ArrivedBlocked = at == stageArrivedBlocked
			points = append(points, p)
		}
	}
	return points
}
