package memory

import (
	"context"
	"fmt"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/remote"
)

// checkRemote checks this machine's remote, its privacy and the login.
func checkRemote(ctx context.Context, m *Memory, c checkout.Checkout) []Finding {
	r, err := project.ConnectedRemote(m)
	if fault.Is(err, fault.CodeNoRemote) {
		return []Finding{healthy("remote", "none: memory stays on this machine")}
	}
	if err == nil && !project.LacksCheckout(m) {
		err = project.ApartFromCode(ctx, c, r)
	}
	if err != nil {
		return []Finding{failing("remote", err)}
	}
	if m.Sync.Offline {
		return []Finding{{Name: "remote", Status: project.Warning, Detail: r.URL + " was not asked, nor its privacy or the login checked: offline",
			Mend: "run `dipper doctor` without --offline and DIPPER_OFFLINE"}}
	}
	return remoteFindings(r, r.Check(ctx))
}

func remoteFindings(r remote.Remote, c remote.Checkup) []Finding {
	remote := healthy("remote", "%s answers", r.URL)
	privacy := healthy("privacy", "GitHub confirms that it is private")
	login := healthy("login", "the remote lets you read")
	if c.Reach != nil {
		remote = failing("remote", c.Reach)
		login = Finding{Name: "login", Status: project.Warning, Detail: "unknown, since the remote did not answer", Mend: "mend the remote"}
	}
	// One cause is told once, under the check that it belongs to.
	if c.Login != nil {
		login = failing("login", c.Login)
		if c.Reach != nil {
			remote = Finding{Name: "remote", Status: project.Warning, Detail: r.URL + " cannot be asked without a login", Mend: "mend the login"}
		}
	}
	switch {
	case c.Privacy != nil && !fault.Is(c.Privacy, fault.CodeNotPrivate) && (c.Reach != nil || c.Login != nil):
		privacy = Finding{Name: "privacy", Status: project.Warning, Detail: "unknown, so nothing is pushed", Mend: "mend the remote or the login"}
	case c.Privacy != nil:
		privacy = failing("privacy", c.Privacy)
	case !c.OnGitHub:
		privacy = Finding{Name: "privacy", Status: project.Warning, Detail: "unknown: only GitHub can be asked", Mend: "see for yourself who can read " + r.URL}
	}
	return append([]Finding{remote, privacy, login}, encryptionFindings(r, c)...)
}

// encryptionFindings says nothing of a plain remote, or of one that did not answer.
func encryptionFindings(r remote.Remote, c remote.Checkup) []Finding {
	const name = "encryption"
	switch {
	case c.Key != nil:
		return []Finding{failing(name, c.Key)}
	case len(c.Exposed) > 0:
		return []Finding{{Name: name, Status: project.Failing,
			Detail: "in plain text on the encrypted remote: project " + strings.Join(c.Exposed, ", "),
			Mend:   "upgrade the Dipper that shared it, delete its branch and its label there, then share it again"}}
	case r.Encrypted && c.Reach == nil:
		return []Finding{healthy(name, "the remote is encrypted, and this machine has its key")}
	}
	return nil
}

// checkUnsynced checks that the remote has every event, and tells what was noticed on it.
func checkUnsynced(ctx context.Context, p *project.Project, req DoctorRequest) []Finding {
	const name = "unsynced"
	r, err := p.Remote()
	if project.IsUnshared(err) {
		if project.ConsentFile(p.Home).Recall().URL == "" {
			return []Finding{healthy(name, "this project is not shared")}
		}
		stopped := failing(name, err)
		stopped.Status = project.Warning
		return []Finding{stopped}
	}
	if err != nil {
		return []Finding{failing(name, err)}
	}

	l := p.SyncRecord(r)
	fixing := req.Fix && !p.Sync.Offline && (p.Ahead(l) || l.Failure != nil)
	if fixing {
		_, _ = p.Exchange(ctx, r, project.ExchangeOptions{Send: true, Progress: req.Progress}) // The ledger tells how it went.
		l = p.SyncRecord(r)
	}
	unsent, err := p.Unsent(ctx, l)
	found := Finding{Name: name, Status: project.Warning, Detail: text.Count(unsent, "event") + " not on the remote", Mend: "run `dipper sync`"}
	switch {
	case err != nil:
		found = failing(name, err)
	case l.Failure != nil:
		found.Detail += fmt.Sprintf("; the last sync failed %s: %s", text.Ago(l.Failure.Time, p.Now()), l.Failure.Message)
		found.Mend = l.Failure.Hint
	case unsent == 0:
		found = healthy(name, "the remote has every event")
		found.Fixed = fixing
	}
	return append([]Finding{found}, lists.Map(l.RecentNotices(p.Now()), func(n project.SyncNotice) Finding {
		return Finding{Name: "remote-history", Status: project.Warning, Detail: text.Ago(n.Time, p.Now()) + ": " + n.Message,
			Mend: "nothing is lost; find out who else pushes to the remote"}
	})...)
}
