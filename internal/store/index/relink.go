package index

import (
	"maps"
	"slices"

	"github.com/dipper/dipper/internal/rules/card"
)

// relinks gathers the changes to cards during an update. A card's row depends on
// the cards around it, so it is written once, at the end.
type relinks struct {
	changed map[string]listed
	// queued is the queue as it was, if it changed.
	queued   []string
	requeued bool
}

// listed is a card's own columns. It is zero if there is no such card.
type listed struct {
	listing
	sid, clock int64
}

func (a listed) equals(b listed) bool {
	return a.sid == b.sid && a.clock == b.clock && a.tranche == b.tranche && a.priority == b.priority &&
		a.wakes == b.wakes && a.arrivedBlocked == b.arrivedBlocked &&
		a.node.Status == b.node.Status && a.node.Retired == b.node.Retired && sameLinks(a.node, b.node)
}

func sameLinks(a, b card.Node) bool {
	return a.Parent == b.Parent && slices.Equal(a.DependsOn, b.DependsOn)
}

// list notes what a card is now, or with nil that it is no more.
func (u *update) list(id string, sid, clock int64, now *listing) {
	u.changed[id] = (listed{})
	if now != nil {
		u.changed[id] = listed{*now, sid, clock}
	}
}

// relink writes the rows of the cards that changed, and of those that the
// changes can reach.
func (u *update) relink() {
	awake := u.meta.awake
	woken := u.wake()
	g := u.links()
	if len(u.changed) > max(4, u.CountCards(CardFilter{Retired: true})/8) {
		g.readAll()
	}
	before := g.overlay(u.changed)

	var affected, rewired, created []string
	withDescendants := woken
	rescheduled := !awake.holds(u.now)
	for _, id := range slices.Sorted(maps.Keys(before)) {
		was, is := before[id].node, g.Node(id)
		appeared := (was.Status == "") != (is.Status == "")
		if appeared || !sameLinks(was, is) {
			withDescendants = append(withDescendants, id)
			rewired = append(rewired, id)
		}
		if before[id].wakes != g.row(id).wakes {
			withDescendants = append(withDescendants, id)
			rescheduled = true
		}
		affected = append(affected, id)
		if was.Status != is.Status || was.Retired != is.Retired || was.Parent != is.Parent {
			affected = append(affected, was.Parent, is.Parent)
		}
		if !g.whole && (was.Status == card.Done) != (is.Status == card.Done) {
			withDescendants = append(withDescendants, u.Dependents(id)...)
		}
		if appeared {
			created = append(created, id)
		}
	}
	if g.whole {
		affected = slices.Collect(maps.Keys(g.rows))
	} else {
		affected = append(affected, u.Below(withDescendants...)...)
	}
	slices.Sort(affected)

	survey := card.NewSurvey(g)
	added := rows{into: "cards"}
	for _, id := range slices.Compact(affected) {
		is := g.row(id)
		was, changed := before[id]
		if !changed {
			was = is
		}
		if is.exists() {
			is.stage = stageOf(is.listing, survey.Ready(id))
			is.family = survey.Family(id)
		}
		u.writeCard(id, was, is, &added)
	}
	added.flush(u.View)
	u.meta.awake = awake
	if rescheduled {
		u.findStretch()
	}
	u.place(created)
	u.markCycles(rewired)
	u.markTwins(created)
}

// writeCard sets no column that it need not, since SQLite rewrites every index
// that holds one.
func (u *update) writeCard(id string, was, is cardRow, added *rows) {
	if was.exists() {
		u.meta.stages[was.stage]--
	}
	if is.exists() {
		u.meta.stages[is.stage]++
	}
	deps := func() []byte {
		if len(is.node.DependsOn) == 0 {
			return nil
		}
		return encode(u.View, is.node.DependsOn)
	}
	status := string(is.node.Status)
	retired := is.node.Retired
	switch {
	case !was.exists() && !is.exists():
	case !is.exists():
		u.exec("DELETE FROM cards WHERE id = ?", id)
	case !was.exists():
		added.add(u.View, id, is.sid, status, retired, is.node.Parent, deps(), is.tranche, is.family, int64(is.stage), int64(unqueued), int64(is.priority), is.clock,
			is.wakes, is.arrivedBlocked)
	default:
		if was.stage != is.stage || was.node.Status != is.node.Status || was.node.Retired != retired || was.arrivedBlocked != is.arrivedBlocked {
			u.exec("UPDATE cards SET status = ?, retired = ?, stage = ?, arrived_blocked = ? WHERE id = ?", status, retired, int64(is.stage), is.arrivedBlocked, id)
		}
		was.node.Status, was.node.Retired, was.arrivedBlocked = is.node.Status, retired, is.arrivedBlocked
		if was.family != is.family || !was.equals(is.listed) {
			u.exec("UPDATE cards SET parent = ?, depends_on = ?, tranche = ?, family = ?, priority = ?, clock = ?, wakes = ? WHERE id = ?",
				is.node.Parent, deps(), is.tranche, is.family, is.priority, is.clock, is.wakes, id)
		}
	}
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
	queue, _ := Queues().Get(u.View, card.QueueID)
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
	if len(marked) > 0 {
		u.dismiss(cycleSID)
	}
	for n, id := range card.Cyclic(g, append(marked, rewired...)...) {
		if g.Node(id).Status != "" {
			u.await(cycleSID, n, 0, Waiting{
				Kind: WaitCycle, Subject: card.SubjectKind, ID: id, Card: id,
				Text: "its parents and dependencies form a cycle, so it can never be finished",
				Hint: "dipper card show " + card.Callsign(id),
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
	if g := u.links(); g.whole {
		owners := make(map[string]int, len(g.rows))
		for id := range g.rows {
			owners[card.Callsign(id)]++
		}
		created = slices.DeleteFunc(created, func(id string) bool { return owners[card.Callsign(id)] < 2 })
	}
	for _, id := range created {
		callsign := card.Callsign(id)
		twins := column[string](u.View, "SELECT id FROM keys CROSS JOIN subjects USING (sid) WHERE key = ?", NameKey(callsign))
		twins = slices.DeleteFunc(twins, func(other string) bool { return card.Callsign(other) != callsign })
		for _, twin := range twins {
			if len(twins) > 1 {
				u.report("twin:"+twin, Problem{Card: twin, Message: "another card has the callsign " + callsign + "; name this one by its id, " + twin})
			}
		}
	}
}
