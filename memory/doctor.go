package memory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/conversations"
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
func (d Diagnosis) With(more ...project.Finding) Diagnosis {
	checks := slices.Concat(d.Checks, more)
	return Diagnosis{OK: !slices.ContainsFunc(checks, func(f Finding) bool { return f.Status == project.Failing }), Checks: checks}
}

// ExitCode is 1 while there is a problem.
func (d Diagnosis) ExitCode() int { return project.ExitCode(d.OK) }

func healthy(name, format string, args ...any) Finding {
	return Finding{Name: name, Status: project.Healthy, Detail: fmt.Sprintf(format, args...)}
}

func mended(name, format string, args ...any) Finding {
	f := healthy(name, format, args...)
	f.Fixed = true
	return f
}

// failing turns an error into a finding, whose mend is the error's hint.
func failing(name string, err error) Finding {
	f := fault.From(err)
	return Finding{Name: name, Status: project.Failing, Detail: f.Error(), Mend: f.Hint}
}

// Doctor checks this machine, and the caller's project if there is one. It
// touches no other project.
func Doctor(ctx context.Context, m *Memory, req DoctorRequest) (Diagnosis, error) {
	req.Fix = req.Fix || req.Salvage
	d := Diagnosis{}.With(checkGit(ctx))
	p, err := project.Open(ctx, m)
	recovered := ""
	if req.Fix && fault.Is(err, fault.CodeStoreMissing) {
		var failure error
		recovered, failure = recoverStore(ctx, m, req.Transfer)
		if failure != nil {
			err = failure
		} else if recovered != "" {
			p, err = project.Open(ctx, m)
		}
	}
	if err != nil {
		link := failing("link", err)
		if fault.Is(err, fault.CodeUnlinked) || fault.Is(err, fault.CodeNotACheckout) {
			link.Status = project.Warning
		}
		c, _ := checkout.Find(ctx, m.Dir) // The link's finding tells of it.
		return d.With(link).With(checkRemote(ctx, m, c)...), ctx.Err()
	}
	defer p.Close()

	// The store comes first: the index may hold the last copy of what it has lost.
	locks := checkLocks(ctx, p, req)
	store := checkStore(ctx, p, req)
	whole := store.Status != project.Failing
	index := checkIndex(ctx, p, req.Fix && whole, store.Fixed)
	link := healthy("link", "project %s", p.ID)
	if recovered != "" {
		link = mended("link", "%s", recovered)
	}
	d = d.With(link, store, index, locks)
	if whole {
		d = d.With(checkPurged(ctx, p)...)
	}
	if whole && index.Status == project.Healthy {
		d = d.With(checkEvents(ctx, p))
	}
	d = d.With(conversations.Findings(ctx, p)...)
	d = d.With(checkRemote(ctx, m, p.Checkout)...)
	if whole && index.Status == project.Healthy {
		d = d.With(checkUnsynced(ctx, p, req)...).With(checkSecrets(ctx, p))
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
		return Finding{Name: "git", Status: project.Failing, Mend: "install git 2.36 or later",
			Detail: text.Line(said, 80) + " cannot be told to flush what it fetches to the disk"}
	}
	return healthy("git", "%s", strings.TrimPrefix(said, "git "))
}

// recoverStore brings back the missing store of the checkout's project: from
// its index if that is still here, or else from the remote. It says which, or
// nothing if neither has it.
func recoverStore(ctx context.Context, m *Memory, t Transfer) (string, error) {
	c, err := project.FindCheckout(ctx, m)
	if err != nil {
		return "", err
	}
	id := strings.ToLower(c.Project)
	restored, err := project.RestoreStore(ctx, m, id)
	switch {
	case err != nil:
		return "", err
	case restored:
		return "restored project " + id + " from its index", nil
	case !m.Sync.Offline && fetchMissing(ctx, m, c, t) == nil:
		return "fetched project " + id + " from the remote", nil
	}
	return "", nil
}

// fetchMissing gets the project that a checkout is linked to from the remote.
func fetchMissing(ctx context.Context, m *Memory, c checkout.Checkout, t Transfer) error {
	r, err := project.ConnectedRemote(m)
	if err != nil {
		return err
	}
	if err := project.ApartFromCode(ctx, c, r); err != nil {
		return err
	}
	_, err = project.FetchProject(ctx, m, r, strings.ToLower(c.Project), nil, t)
	return err
}
