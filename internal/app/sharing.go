package app

import (
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/local"
	"github.com/dipper/dipper/internal/sync"
)

// remoteFile holds this machine's remote.
func (a *App) remoteFile() local.File[sync.Remote] {
	return local.At[sync.Remote](a.Root, "remote.json")
}

// A consent names the remote that a project was shared with, or attached from.
// It syncs with no other, so connecting elsewhere uploads nothing by itself.
type consent struct {
	URL string `json:"url"`
}

func (h home) consent() local.File[consent] { return local.At[consent](h.local("shared.json")) }

// connected returns this machine's remote, or an error if it has none.
func (a *App) connected() (sync.Remote, error) {
	r, err := a.remoteFile().Read()
	switch {
	case err != nil:
		return r, fault.Environment("bad-settings", "%w", err).WithHint("run `dipper connect` again")
	case r.URL == "":
		return r, fault.Usage(codeNoRemote, "this machine has no memory remote").
			WithHint("run `dipper connect OWNER/REPO --create` for a new one on GitHub, or `dipper connect URL`")
	}
	return r, nil
}

const (
	codeNoRemote  = "no-remote"
	codeNotShared = "not-shared"
)

// remote returns the remote that the project syncs with. If it has none, the
// error is one that isUnshared.
func (p *project) remote() (sync.Remote, error) {
	given, err := p.dir.consent().Read()
	if err != nil {
		return sync.Remote{}, fault.Environment("bad-settings", "%w", err).WithHint("run `dipper share` again")
	}
	if given.URL == "" {
		return sync.Remote{}, fault.Usage(codeNotShared, "this project is not shared").
			WithHint("set a remote with `dipper connect`, if you have not, then run `dipper share`")
	}
	r, err := p.connected()
	if err == nil && r.URL != given.URL {
		err = fault.Usage(codeNotShared, "this project was shared with %s, and this machine's remote is now %s", given.URL, r.URL).
			WithHint("run `dipper share` to send it there, or connect to the first again")
	}
	return r, err
}

func isUnshared(err error) bool { return fault.Is(err, codeNoRemote) || fault.Is(err, codeNotShared) }
