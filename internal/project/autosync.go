package project

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/remote"
)

// Syncing is what a front end knows of how automatic sync should behave.
type Syncing struct {
	// Offline turns off every automatic use of the network.
	Offline bool
	// Mode is the value of DIPPER_SYNC, and Timeout that of DIPPER_SYNC_TIMEOUT.
	Mode, Timeout string
	// Key is the value of DIPPER_KEY, which outranks the key that this machine keeps.
	Key string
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
		return fault.Usage(fault.CodeUsage, "DIPPER_SYNC_TIMEOUT is %q, which is no length of time", text.Clip(s.Timeout, 40)).
			WithHint("give it a unit, such as DIPPER_SYNC_TIMEOUT=10s")
	}
	switch strings.ToLower(strings.TrimSpace(s.Mode)) {
	case "", "auto", "wait":
		return nil
	}
	return fault.Usage(fault.CodeUsage, "DIPPER_SYNC is %q, and must be wait or auto", text.Clip(s.Mode, 40)).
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

// Fetch fetches what other machines wrote, if the project is shared. It never fails its command.
func (p *Project) Fetch(ctx context.Context) {
	if p.quarantineIsDue() {
		p.StartBackground()
	}
	r, err := p.Remote()
	if err != nil {
		return
	}
	asked := p.EventTime()
	resting := func(l SyncRecord) bool { return l.Pausing(p.Now()) && !l.PushOnly }
	p.exchanged.missedFetch = p.Sync.Offline || resting(p.SyncRecord(r))
	if p.exchanged.missedFetch {
		return
	}
	limited, cancel := p.Sync.limit(ctx, briefly)
	defer cancel()
	o, err := p.Exchange(limited, r, ExchangeOptions{Needless: func(l SyncRecord) bool {
		return l.Seen.After(asked) && !l.Seen.After(p.EventTime()) || resting(l)
	}})
	p.WarnOf(o)
	l := p.SyncRecord(r)
	p.exchanged.missedFetch = err != nil || resting(l)
	needsLonger := err != nil && limited.Err() != nil && ctx.Err() == nil
	overdue := !p.urgent() && !p.exchanged.missedFetch && p.Ahead(l) && !l.Pausing(p.Now())
	if needsLonger || overdue || len(o.Added) > 0 && p.WantsUpkeep() {
		p.StartBackground()
	}
}

// WarnOf tells the caller what an exchange noticed on the remote.
func (p *Project) WarnOf(o remote.Outcome) {
	for _, n := range NoticesOf(o, p.EventTime()) {
		p.Warnf("%s", n.Message)
	}
}

// pushNow pushes now, once in a call, unless the remote has lately failed.
func (p *Project) pushNow(ctx context.Context) {
	r, err := p.Remote()
	if err != nil || p.Sync.Offline || p.exchanged.triedPush {
		return
	}
	patience := briefly
	if p.Sync.waits() {
		patience = patiently
	} else if p.SyncRecord(r).Pausing(p.Now()) {
		return
	}
	ctx, cancel := p.Sync.limit(ctx, patience)
	defer cancel()
	o, err := p.Exchange(ctx, r, ExchangeOptions{Send: true, Needless: func(l SyncRecord) bool { return !p.Ahead(l) }})
	p.exchanged.triedPush, p.exchanged.pushFailure, p.exchanged.missedFetch = true, err, p.exchanged.missedFetch && !o.Current
	p.WarnOf(o)
}

// deliver ends a call that writes: it sees to it that the remote gets the
// events, now or in the background, and counts those that it lacks. Its only
// error is that of DIPPER_SYNC=wait.
func (p *Project) deliver(ctx context.Context) (unsent int, err error) {
	p.exchanged.delivered = true
	r, err := p.Remote()
	if err != nil {
		if p.Sync.waits() || !IsUnshared(err) {
			p.Warnf("saved on this machine only: %v", err)
		}
		if p.saved == savedUnindexed || p.Wrote() && p.WantsUpkeep() {
			p.StartBackground()
		}
		return 0, nil
	}
	if p.urgent() || p.Sync.waits() {
		p.pushNow(ctx)
	}
	l := p.SyncRecord(r)
	if p.Ahead(l) {
		unsent, _ = p.Unsent(context.WithoutCancel(ctx), l) // The write stands, counted or not.
	}
	if p.exchanged.pushFailure != nil && p.Sync.waits() {
		f := fault.From(p.exchanged.pushFailure)
		return unsent, fault.Environment(fault.CodeUnsynced, "the write is saved locally, but it is not on the remote: %s", f.Message).
			WithHint("do not write it again; run `dipper sync` before this machine goes away (%s)", f.Hint)
	}
	if unsent > 0 && l.Failure != nil && !p.Sync.Offline && (p.urgent() || l.PushOnly) {
		p.Warnf("saved locally, with %s unsent: %s", text.Count(unsent, "event"), l.Failure.Message)
	}
	// A claim or a handoff is worth one more try, unless the remote has just said no.
	eager := p.urgent() && (!p.exchanged.triedPush || fault.Is(p.exchanged.pushFailure, fault.CodeTimeout)) && !l.PushOnly
	if !p.Sync.Offline && p.Ahead(l) && (eager || !l.Pausing(p.Now())) || p.Wrote() && p.WantsUpkeep() {
		p.StartBackground()
	}
	return unsent, nil
}

// SyncLines tells a brief how old its view is and how much is unsent, where that is worth a line.
func (p *Project) SyncLines(v *index.View) []string {
	r, err := p.Remote()
	if IsUnshared(err) {
		return nil
	}
	if err != nil {
		return []string{"Sync: its settings cannot be read, so nothing syncs (dipper doctor)"}
	}
	l := p.SyncRecord(r)
	unsent := v.CountEventsAfter(l.Head)
	why := ""
	switch {
	case p.Sync.Offline:
		why = "offline"
	case l.Failure != nil:
		why = "failing (" + string(l.Failure.Code) + ")"
	case p.exchanged.missedFetch:
		why = "could not fetch"
	case unsent == 0:
		return nil
	}
	age := ""
	if why != "" {
		age = "this view is of unknown age"
		if !l.Seen.IsZero() {
			age = "this view is " + text.Span(p.Now().Sub(l.Seen)) + " old"
		}
	}
	return []string{fmt.Sprintf("Sync: %s (dipper sync status)", text.Join("; ", why, age, text.Count(unsent, "event")+" unsent"))}
}
