package app

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/index"
	"github.com/dipper/dipper/internal/sync"
	"github.com/dipper/dipper/internal/text"
)

// Syncing is what a front end knows of how automatic sync should behave.
type Syncing struct {
	// Offline turns off every automatic use of the network.
	Offline bool
	// Mode is the value of DIPPER_SYNC, and Timeout that of DIPPER_SYNC_TIMEOUT.
	Mode, Timeout string
	// Detach starts Background for a project in a process of its own, and does
	// not wait for it. If it is nil, nothing happens in the background.
	Detach func(root, projectID string, offline bool) error
}

// waits reports whether every write must reach the remote before it returns.
func (s Syncing) waits() bool {
	return !s.Offline && strings.EqualFold(strings.TrimSpace(s.Mode), "wait")
}

// check refuses a mistyped mode, which would pass unnoticed until a container
// had vanished with its last writes.
func (s Syncing) check() error {
	if d, _ := time.ParseDuration(s.Timeout); s.Timeout != "" && d <= 0 {
		return fault.Usage("usage", "DIPPER_SYNC_TIMEOUT is %q, which is no length of time", text.Clip(s.Timeout, 40)).
			WithHint("give it a unit, such as DIPPER_SYNC_TIMEOUT=10s")
	}
	switch strings.ToLower(strings.TrimSpace(s.Mode)) {
	case "", "auto", "wait":
		return nil
	}
	return fault.Usage("usage", "DIPPER_SYNC is %q, and must be wait or auto", text.Clip(s.Mode, 40)).
		WithHint("set DIPPER_SYNC=wait to push every write before it returns, or DIPPER_OFFLINE=1 to stay off the network")
}

// How long a command waits for the remote unasked, and with DIPPER_SYNC=wait.
const (
	briefly   = 4 * time.Second
	patiently = time.Minute
)

// limit bounds the wait for the remote by the user's timeout, or else by usual.
func (s Syncing) limit(ctx context.Context, usual time.Duration) (context.Context, context.CancelFunc) {
	if d, _ := time.ParseDuration(s.Timeout); d > 0 {
		usual = d
	}
	return context.WithTimeout(ctx, usual)
}

// refresh fetches what other machines wrote, if the project is shared. It never fails its command.
func (p *project) refresh(ctx context.Context) {
	r, err := p.remote()
	if err != nil {
		return
	}
	asked := p.now()
	resting := func(l ledger) bool { return l.pausing(p.Now()) && !l.PushOnly }
	if p.stale = p.Sync.Offline || resting(p.ledger(r)); p.stale {
		return
	}
	limited, cancel := p.Sync.limit(ctx, briefly)
	defer cancel()
	o, err := p.exchange(limited, r, course{needless: func(l ledger) bool {
		return l.Seen.After(asked) && !l.Seen.After(p.now()) || resting(l)
	}})
	p.warnOf(o)
	l := p.ledger(r)
	p.stale = err != nil || resting(l)
	needsLonger := err != nil && limited.Err() != nil && ctx.Err() == nil
	overdue := !p.urgent && !p.stale && p.ahead(l) && !l.pausing(p.Now())
	if needsLonger || overdue || len(o.Added) > 0 && p.wantsUpkeep() {
		p.detach()
	}
}

func (p *project) warnOf(o sync.Outcome) {
	for _, n := range noticesOf(o, p.now()) {
		p.warn("%s", n.Message)
	}
}

// hurry pushes now, once in a call, unless the remote has lately failed.
func (p *project) hurry(ctx context.Context) {
	r, err := p.remote()
	if err != nil || p.Sync.Offline || p.hurried {
		return
	}
	patience := briefly
	if p.Sync.waits() {
		patience = patiently
	} else if p.ledger(r).pausing(p.Now()) {
		return
	}
	ctx, cancel := p.Sync.limit(ctx, patience)
	defer cancel()
	o, err := p.exchange(ctx, r, course{send: true, needless: func(l ledger) bool { return !p.ahead(l) }})
	p.hurried, p.pushFailure, p.stale = true, err, p.stale && !o.Current
	p.warnOf(o)
}

// deliver ends a call that writes: it sees to it that the remote gets the
// events, now or in the background, and counts those that it lacks. Its only
// error is that of DIPPER_SYNC=wait.
func (p *project) deliver(ctx context.Context) (unsent int, err error) {
	p.delivered = true
	r, err := p.remote()
	if err != nil {
		if p.Sync.waits() || !isUnshared(err) {
			p.warn("saved on this machine only: %v", err)
		}
		if p.behind || p.wrote && p.wantsUpkeep() {
			p.detach()
		}
		return 0, nil
	}
	if p.urgent || p.Sync.waits() {
		p.hurry(ctx)
	}
	l := p.ledger(r)
	if p.ahead(l) {
		unsent, _ = p.unsent(context.WithoutCancel(ctx), l) // The write stands, counted or not.
	}
	if p.pushFailure != nil && p.Sync.waits() {
		f := fault.From(p.pushFailure)
		return unsent, fault.Environment("unsynced", "the write is saved locally, but it is not on the remote: %s", f.Message).
			WithHint("do not write it again; run `dipper sync` before this machine goes away (%s)", f.Hint)
	}
	if unsent > 0 && l.Failure != nil && !p.Sync.Offline && (p.urgent || l.PushOnly) {
		p.warn("saved locally, with %s unsent: %s", text.Count(unsent, "event"), l.Failure.Message)
	}
	// A claim or a handoff is worth one more try, unless the remote has just said no.
	eager := p.urgent && (!p.hurried || fault.Is(p.pushFailure, "timeout")) && !l.PushOnly
	if !p.Sync.Offline && p.ahead(l) && (eager || !l.pausing(p.Now())) || p.wrote && p.wantsUpkeep() {
		p.detach()
	}
	return unsent, nil
}

// syncLines tells a brief how old its view is and how much is unsent, where that is worth a line.
func (p *project) syncLines(v *index.View) []string {
	r, err := p.remote()
	if isUnshared(err) {
		return nil
	}
	if err != nil {
		return []string{"Sync: its settings cannot be read, so nothing syncs (dipper doctor)"}
	}
	l := p.ledger(r)
	unsent := v.CountEventsAfter(l.Head)
	why := ""
	switch {
	case p.Sync.Offline:
		why = "offline"
	case l.Failure != nil:
		why = "failing (" + l.Failure.Code + ")"
	case p.stale:
		why = "could not fetch"
	case unsent == 0:
		return nil
	}
	age := ""
	if why != "" {
		if age = "this view is of unknown age"; !l.Seen.IsZero() {
			age = "this view is " + text.Span(p.Now().Sub(l.Seen)) + " old"
		}
	}
	return []string{fmt.Sprintf("Sync: %s (dipper sync status)", text.Join("; ", why, age, text.Count(unsent, "event")+" unsent"))}
}
