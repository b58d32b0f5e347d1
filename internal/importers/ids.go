package importers

import (
	"cmp"
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/blake3"

	"github.com/dipper/dipper/internal/digest"
	"github.com/dipper/dipper/internal/input"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/text"
)

// derive returns an id that depends on parts alone.
func derive(parts ...string) string {
	var data []byte
	for _, part := range parts {
		data = append(append(strconv.AppendInt(data, int64(len(part)), 10), ':'), part...)
	}
	sum := blake3.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

func (p *planner) idOf(name string) string {
	return derive(p.ledger.Project, string(p.Format), p.Namespace, name)
}

// BeadsIDs returns the id that each card had in Beads, by the card's own, for
// those that were imported with no namespace.
func BeadsIDs(project Project) map[string]string {
	p := planner{Source: &Source{Format: Beads}, project: project}
	p.open()
	ids := map[string]string{}
	for name := range p.ledger.Marks {
		if !strings.Contains(name, "~") {
			ids[p.idOf(name)] = name
		}
	}
	return ids
}

// add gives a draft an id that follows from what it says and what it comes
// after, so that two machines which write it write one event.
func (p *planner) add(d event.Draft, first bool) {
	after := []string{p.last[d.Subject]}
	if after[0] == "" && !first {
		after = p.project.Heads(d.Subject)
	}
	d.ID = derive(append([]string{string(d.Subject), d.Payload.EventType(), digest.Of(d.Payload)}, after...)...)
	p.drafts, p.last[d.Subject] = append(p.drafts, d), d.ID
}

// addAs is add for what someone did in the source. Where the source names
// nobody, the tool stands for them; where it gives no time, the record's last does.
func (p *planner) addAs(it *item, by event.Stamp, d event.Draft, first bool) {
	d.Actor = text.Clip(cmp.Or(by.Actor, string(p.Format)), input.MaxTitle)
	d.Time = cmp.Or(by.Time, it.changed, it.created.Time, p.asOf).Truncate(time.Millisecond)
	p.add(d, first)
}
