package importers

import (
	"cmp"
	"encoding/hex"
	"strconv"
	"time"

	"github.com/zeebo/blake3"

	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/parallel"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// derive returns an id that depends on parts alone.
func derive(parts ...string) string {
	data := make([]byte, 0, 1024)
	for _, part := range parts {
		data = append(append(strconv.AppendInt(data, int64(len(part)), 10), ':'), part...)
	}
	sum := blake3.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

func (p *planner) idOf(name string) string {
	return derive(p.ledger.Project, string(p.Format), p.ledger.Namespace, name)
}

// add drafts an event. first is true if its subject is known to be new.
func (p *planner) add(d event.Draft, first bool) {
	if _, drafted := p.after[d.Subject]; !drafted {
		p.after[d.Subject] = nil
		if !first {
			p.after[d.Subject] = p.project.Heads(d.Subject)
		}
	}
	p.drafts = append(p.drafts, d)
}

func (p *planner) drafted(kind, id string) bool {
	_, drafted := p.after[event.About(kind, id)]
	return drafted
}

// identify gives each draft an id that follows from what it says and what it
// comes after, so that two machines which write it write one event.
func (p *planner) identify() {
	says := make([]string, len(p.drafts))
	parallel.Each(len(says), func(i int) {
		d := p.drafts[i]
		data, _ := event.Marshal(d.Payload) // A payload that has no JSON form fails the write.
		says[i] = derive(string(d.Subject), d.Payload.EventType(), string(data))
	})
	for i := range p.drafts {
		d := &p.drafts[i]
		d.ID = says[i]
		if len(p.after[d.Subject]) > 0 {
			d.ID = derive(append([]string{d.ID}, p.after[d.Subject]...)...)
		}
		p.after[d.Subject] = []string{d.ID}
	}
}

// addAs is add for what someone did in the source. Where the source names
// nobody, the tool stands for them; where it gives no time, the record's last does.
func (p *planner) addAs(it *item, by event.Stamp, d event.Draft, first bool) {
	d.Actor = text.Clip(cmp.Or(by.Actor, string(p.Format)), input.MaxTitle)
	d.Time = cmp.Or(by.Time, it.changed, it.created.Time, p.asOf).Truncate(time.Millisecond)
	p.add(d, first)
}
