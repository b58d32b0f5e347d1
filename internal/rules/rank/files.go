package rank

import (
	"math"
	"path"
	"strings"

	"github.com/dipper/dipper/internal/base/scope"
)

// A Link ties a candidate to one of the paths that were asked about.
type Link struct {
	// Asked is that path, and Path the file, folder or glob by which the candidate meets it.
	Asked, Path string
	Via         Via
	// Later counts the others that have been linked to the same path since.
	Later int
}

// A Via says whose path a link is.
type Via int

// The ways to a file.
const (
	// Named is one of the candidate's own paths.
	Named Via = iota
	// Changed is a file that its commit, or one of its card's, changed.
	Changed
	// OfCard is one of its card's paths.
	OfCard
	// Ruled is one of the paths of a rule, which holds in full for every file below it.
	Ruled
)

const (
	// folderCloseness is what is left of a link for each folder between its two paths.
	folderCloseness = 0.6
	// fileWeight is what a file that nothing else is linked to is worth, in words that no other text has.
	fileWeight = 2
	// plannedShare is what is left of a link that is only among a card's paths, where no commit shows it.
	plannedShare = 0.8
)

// closeness is 1 for the very file, and less for a folder the further it is above it.
func (l Link) closeness() float64 {
	depth := func(p string) int { return strings.Count(path.Clean(scope.Base(p)), "/") }
	between := math.Abs(float64(depth(l.Asked) - depth(l.Path)))
	if between == 0 && scope.Base(l.Path) == "." {
		between = 1 // A glob from the top is not the very file.
	}
	return math.Pow(folderCloseness, between)
}

// worth fades with every later link to the path. So a file that all work touches
// says little, and says it of the latest work.
func (l Link) worth() float64 {
	worth := l.closeness() / float64(1+l.Later)
	switch l.Via {
	case OfCard:
		return worth * plannedShare
	case Ruled:
		return 1
	default:
		return worth
	}
}

// FileScore returns what links are worth, on the scale of the terms' weights. Each
// path that was asked about counts once, by its best link.
func (q Question) FileScore(links []Link) float64 {
	best := map[string]float64{}
	var sum float64
	for _, l := range links {
		if gain := l.worth() - best[l.Asked]; gain > 0 {
			best[l.Asked] += gain
			sum += gain
		}
	}
	// Files that change together repeat each other's evidence.
	return fileWeight * q.rarity(1) * sum / math.Sqrt(float64(max(1, q.Paths)))
}
