package index

import "encoding/binary"

// meta is the one row that says what the index is keyed by, with the totals
// that would otherwise take a pass over a table.
type meta struct {
	head  string
	clock int64
	// revision is the exclusive or of a hash of each subject's revision, so that
	// one edit updates it without reading the rest.
	revision int64
	// subjects is their number, and so the highest sid.
	subjects int64
	// waiting counts the inbox without what is settled.
	waiting int
	// stages counts the cards at each.
	stages [2 * stageRetired]int32
	// awake is the time for which those stages hold.
	awake stretch
}

func (v *View) readMeta() {
	m, found := &v.meta, 0
	var stages []byte
	v.row("SELECT version, head, clock, revision, subjects, waiting, stages, awake_from, awake_to FROM meta")(
		&found, &m.head, &m.clock, &m.revision, &m.subjects, &m.waiting, &stages, &m.awake.from, &m.awake.to)
	if isMisfit(v.err) || v.err == nil && found != version {
		v.err = errRebuild
	}
	if v.err == nil && m.head != "" {
		_, err := binary.Decode(stages, binary.LittleEndian, m.stages[:])
		v.damaged(err)
	}
}

func (v *View) writeMeta() {
	m := v.meta
	stages, _ := binary.Append(nil, binary.LittleEndian, m.stages[:]) // Numbers always encode.
	v.exec("UPDATE meta SET head = ?, clock = ?, revision = ?, subjects = ?, waiting = ?, stages = ?, awake_from = ?, awake_to = ?",
		m.head, m.clock, m.revision, m.subjects, m.waiting, stages, m.awake.from, m.awake.to)
}
