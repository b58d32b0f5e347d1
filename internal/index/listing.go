package index

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dipper/dipper/internal/cards"
)

// A listing is a card's row in the table that lists are drawn from.
type listing struct {
	node     cards.Node
	tranche  string
	priority int
}

// A stage is a card's status, readiness and retirement as one number, so that
// one index serves every list in its order.
type stage int

const (
	stageInProgress stage = iota
	stageReview
	stageBlocked
	stageReady
	stagePlanned
	stageDone
	// stageRetired is added to the stage of a retired card.
	stageRetired
)

// unqueued is the place of a card that is not in the queue.
const unqueued = math.MaxInt32

func (s stage) status() cards.Status {
	return []cards.Status{cards.InProgress, cards.Review, cards.Blocked, cards.Planned, cards.Planned, cards.Done}[s%stageRetired]
}

func stageOf(n cards.Node, ready bool) stage {
	if ready {
		return stageReady
	}
	s := stageDone
	for s > 0 && s.status() != n.Status {
		s--
	}
	if n.Retired {
		s += stageRetired
	}
	return s
}

// stages lists, for SQL, the stages that f selects.
func (f CardFilter) stages() string {
	var list []string
	for s := range 2 * stageRetired {
		switch {
		case s >= stageRetired && !f.Retired, f.Ready && s != stageReady:
		case f.Status != "" && f.Status != s.status(), f.Unfinished && s == stageDone:
		default:
			list = append(list, strconv.Itoa(int(s)))
		}
	}
	return strings.Join(list, ",")
}

// relinks gathers, during a catch-up, what the listings of other cards follow from.
type relinks struct {
	// before holds each changed card's node as it was.
	before map[string]cards.Node
	// queued is the queue as it was, if it changed.
	queued   []string
	requeued bool
}

// list brings a card's own columns up to date.
func (u *update) list(id string, at filed, before, after *listing) {
	if _, noted := u.before[id]; !noted {
		u.before[id] = cards.Node{}
		if before != nil {
			u.before[id] = before.node
		}
	}
	if after == nil {
		u.exec("DELETE FROM cards WHERE id = ?", id)
		return
	}
	var deps []byte
	if len(after.node.DependsOn) > 0 {
		deps = encode(u.View, after.node.DependsOn)
	}
	own := []any{id, at.sid, string(after.node.Status), after.node.Retired, after.node.Parent, deps, after.tranche, after.priority, at.clock}
	if before != nil {
		u.exec(`UPDATE cards SET sid = ?2, status = ?3, retired = ?4, parent = ?5, depends_on = ?6, tranche = ?7, priority = ?8, clock = ?9
			WHERE id = ?1`, own...)
		return
	}
	// The stage and the family are first guesses, which relink corrects.
	guess := stageOf(after.node, after.node.Status == cards.Planned && !after.node.Retired && len(deps) == 0)
	u.exec("INSERT INTO cards VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?1, ?10, ?11, ?8, ?9)", append(own, int(guess), unqueued)...)
}

// relink recomputes what follows from the links between cards, for those cards
// only that the changes can reach.
func (u *update) relink() {
	g := u.Graph()
	var single, withDescendants, rewired, created []string
	for _, id := range slices.Sorted(maps.Keys(u.before)) {
		was, is := u.before[id], g.Node(id)
		appeared := (was.Status == "") != (is.Status == "")
		if appeared || was.Parent != is.Parent || !slices.Equal(was.DependsOn, is.DependsOn) {
			withDescendants, rewired = append(withDescendants, id), append(rewired, id)
		}
		if was.Status != is.Status || was.Retired != is.Retired || was.Parent != is.Parent {
			single = append(single, id, was.Parent, is.Parent)
		}
		if (was.Status == cards.Done) != (is.Status == cards.Done) {
			withDescendants = append(withDescendants, u.Dependents(id)...)
		}
		if appeared {
			created = append(created, id)
		}
	}

	survey := cards.NewSurvey(g)
	affected := append(u.Below(withDescendants...), single...)
	slices.Sort(affected)
	for _, id := range slices.Compact(affected) {
		if n := g.Node(id); n.Status != "" {
			u.exec("UPDATE cards SET stage = ?2, family = ?3 WHERE id = ?1 AND (stage != ?2 OR family != ?3)",
				id, int(stageOf(n, survey.Ready(id))), survey.Family(id))
		}
	}
	u.place(created)
	u.markCycles(rewired)
	u.markTwins(created)
}

// place gives cards their places in the queue.
func (u *update) place(created []string) {
	if !u.requeued && len(created) == 0 {
		return
	}
	const set = "UPDATE cards SET place = ?2 WHERE id = ?1 AND place != ?2"
	for _, id := range u.queued {
		u.exec(set, id, unqueued)
	}
	queue, _ := Queues().Get(u.View, cards.QueueID)
	for i, id := range queue.Cards() {
		if _, isNew := slices.BinarySearch(created, id); isNew || u.requeued {
			u.exec(set, id, i)
		}
	}
}

// cycleSID is the sid under which the inbox holds the cards on a cycle.
const cycleSID = 0

// markCycles finds the cycles that a merge has made, and forgets those that an
// edit has broken.
func (u *update) markCycles(rewired []string) {
	if len(rewired) == 0 {
		return
	}
	g := u.Graph()
	if id := rewired[0]; len(rewired) == 1 && len(g.Children(id)) == 0 && !u.Awaited(id) {
		rewired = nil
	}
	marked := column[string](u.View, "SELECT card FROM inbox WHERE sid = ?", cycleSID)
	u.exec("DELETE FROM inbox WHERE sid = ?", cycleSID)
	for n, id := range cards.Cyclic(g, append(marked, rewired...)...) {
		if g.Node(id).Status != "" {
			u.await(filed{sid: cycleSID}, n, Waiting{
				Kind: WaitCycle, ID: id, Card: id,
				Text: "its parents and dependencies form a cycle, so it can never be finished",
				Hint: "dipper card show " + cards.Callsign(id),
			})
		}
	}
}

// OnCycle reports whether a merge has left the card on a cycle.
func (v *View) OnCycle(id string) bool {
	return v.count("inbox WHERE sid = ? AND card = ?", cycleSID, id) > 0
}

// markTwins reports cards, made on different machines, that share a callsign.
func (u *update) markTwins(created []string) {
	for _, id := range created {
		callsign := cards.Callsign(id)
		twins := column[string](u.View, "SELECT id FROM keys CROSS JOIN subjects USING (sid) WHERE key = ?", NameKey(callsign))
		twins = slices.DeleteFunc(twins, func(other string) bool { return cards.Callsign(other) != callsign })
		for _, twin := range twins {
			if len(twins) > 1 {
				u.report("twin:"+twin, Problem{Card: twin, Message: "another card has the callsign " + callsign + "; name this one by its id, " + twin})
			}
		}
	}
}
