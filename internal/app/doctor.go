package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/gitcmd"
	"github.com/dipper/dipper/internal/text"
)

// DoctorRequest asks whether all is well.
type DoctorRequest struct {
	// Fix mends what can be mended without loss.
	Fix bool `json:"fix,omitempty"`
	// Salvage is Fix, and then gives up the objects of which no copy was found.
	Salvage bool `json:"salvage,omitempty"`
	Transfer
}

// A Diagnosis is what doctor's checks found.
type Diagnosis struct {
	// OK is true if no check found a problem. Warnings do not count.
	OK     bool      `json:"ok"`
	Checks []Finding `json:"checks"`
}

// With returns d with further findings.
func (d Diagnosis) With(more ...Finding) Diagnosis {
	checks := slices.Concat(d.Checks, more)
	return Diagnosis{!slices.ContainsFunc(checks, func(f Finding) bool { return f.Status == Failing }), checks}
}

// ExitCode is 1 while there is a problem.
func (d Diagnosis) ExitCode() int { return exitCode(d.OK) }

func healthy(name, format string, args ...any) Finding {
	return Finding{Name: name, Status: Healthy, Detail: fmt.Sprintf(format, args...)}
}

func mended(name, format string, args ...any) Finding {
	f := healthy(name, format, args...)
	f.Fixed = true
	return f
}

// failing turns an error into a finding, whose mend is the error's hint.
func failing(name string, err error) Finding {
	f := fault.From(err)
	return Finding{Name: name, Status: Failing, Detail: f.Error(), Mend: f.Hint}
}

// Doctor checks this machine, and the caller's project if there is one. It
// touches no other project.
func (a *App) Doctor(ctx context.Context, req DoctorRequest) (Diagnosis, error) {
	req.Fix = req.Fix || req.Salvage
	d := Diagnosis{}.With(checkGit(ctx))
	p, err := a.open(ctx)
	attached := false
	if req.Fix && fault.Is(err, "store-missing") && !a.Sync.Offline {
		if _, attachErr := a.Attach(ctx, AttachRequest{Transfer: req.Transfer}); attachErr == nil {
			attached = true
			p, err = a.open(ctx)
		}
	}
	if err != nil {
		link := failing("link", err)
		if fault.Is(err, "unlinked") || fault.Is(err, "not-a-checkout") {
			link.Status = Warning
		}
		c, _ := checkout.Find(ctx, a.Dir) // The link's finding tells of it.
		return d.With(link).With(a.checkRemote(ctx, c)...), ctx.Err()
	}
	defer p.close()

	// The store comes first: the index may hold the last copy of what it has lost.
	locks, store := p.checkLocks(ctx, req), p.checkStore(ctx, req)
	whole := store.Status == Healthy
	index := p.checkIndex(ctx, req.Fix && whole, store.Fixed)
	link := healthy("link", "project %s", p.id)
	if attached {
		link = mended("link", "fetched project %s from the remote", p.id)
	}
	d = d.With(link, store, index, locks)
	if whole && index.Status == Healthy {
		d = d.With(p.checkEvents(ctx))
	}
	d = d.With(a.checkRemote(ctx, p.checkout)...)
	if whole && index.Status == Healthy {
		d = d.With(p.checkUnsynced(ctx, req)...)
	}
	return d, ctx.Err()
}

func checkGit(ctx context.Context) Finding {
	said, err := gitcmd.Git{}.Line(ctx, "version")
	if err != nil {
		return failing("git", err)
	}
	var major, minor int
	if _, err := fmt.Sscanf(said, "git version %d.%d", &major, &minor); err != nil || major < 2 || major == 2 && minor < 36 {
		return Finding{Name: "git", Status: Failing, Mend: "install git 2.36 or later",
			Detail: text.Line(said, 80) + " cannot be told to flush what it fetches to the disk"}
	}
	return healthy("git", "%s", strings.TrimPrefix(said, "git "))
}
