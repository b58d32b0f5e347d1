package app

import (
	"context"
	"fmt"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/sync"
	"github.com/dipper/dipper/internal/text"
)

// checkRemote checks this machine's remote, its privacy and the login.
func (a *App) checkRemote(ctx context.Context, c checkout.Checkout) []Finding {
	r, err := a.connected()
	if fault.Is(err, codeNoRemote) {
		return []Finding{healthy("remote", "none: memory stays on this machine")}
	}
	if err == nil {
		err = apartFromCode(ctx, c, r)
	}
	if err != nil {
		return []Finding{failing("remote", err)}
	}
	if a.Sync.Offline {
		return []Finding{{Name: "remote", Status: Warning, Detail: r.URL + " was not asked, nor its privacy or the login checked: offline",
			Mend: "run `dipper doctor` without --offline and DIPPER_OFFLINE"}}
	}
	return remoteFindings(r, r.Check(ctx))
}

func remoteFindings(r sync.Remote, c sync.Checkup) []Finding {
	remote, privacy := healthy("remote", "%s answers", r.URL), healthy("privacy", "GitHub confirms that it is private")
	login := healthy("login", "the remote lets you read")
	if c.Reach != nil {
		remote = failing("remote", c.Reach)
		login = Finding{Name: "login", Status: Warning, Detail: "unknown, since the remote did not answer", Mend: "mend the remote"}
	}
	// One cause is told once, under the check that it belongs to.
	if c.Login != nil {
		if login = failing("login", c.Login); c.Reach != nil {
			remote = Finding{Name: "remote", Status: Warning, Detail: r.URL + " cannot be asked without a login", Mend: "mend the login"}
		}
	}
	switch {
	case c.Privacy != nil && !fault.Is(c.Privacy, "not-private") && (c.Reach != nil || c.Login != nil):
		privacy = Finding{Name: "privacy", Status: Warning, Detail: "unknown, so nothing is pushed", Mend: "mend the remote or the login"}
	case c.Privacy != nil:
		privacy = failing("privacy", c.Privacy)
	case !c.OnGitHub:
		privacy = Finding{Name: "privacy", Status: Warning, Detail: "unknown: only GitHub can be asked", Mend: "see for yourself who can read " + r.URL}
	}
	return []Finding{remote, privacy, login}
}

// checkUnsynced checks that the remote has every event, and tells what was noticed on it.
func (p *project) checkUnsynced(ctx context.Context, req DoctorRequest) []Finding {
	const name = "unsynced"
	r, err := p.remote()
	if isUnshared(err) {
		if p.dir.consent().Recall().URL == "" {
			return []Finding{healthy(name, "this project is not shared")}
		}
		stopped := failing(name, err)
		stopped.Status = Warning
		return []Finding{stopped}
	}
	if err != nil {
		return []Finding{failing(name, err)}
	}

	l := p.ledger(r)
	fixing := req.Fix && !p.Sync.Offline && (p.ahead(l) || l.Failure != nil)
	if fixing {
		_, _ = p.exchange(ctx, r, course{send: true, progress: req.Progress}) // The ledger tells how it went.
		l = p.ledger(r)
	}
	unsent, err := p.unsent(ctx, l)
	found := Finding{Name: name, Status: Warning, Detail: text.Count(unsent, "event") + " not on the remote", Mend: "run `dipper sync`"}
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
	return append([]Finding{found}, each(l.notices(p.Now()), func(n SyncNotice) Finding {
		return Finding{Name: "remote-history", Status: Warning, Detail: text.Ago(n.Time, p.Now()) + ": " + n.Message,
			Mend: "nothing is lost; find out who else pushes to the remote"}
	})...)
}
