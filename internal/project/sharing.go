package project

import (
	"cmp"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/internal/store/remote"
)

// RemoteFile holds this machine's remote.
func RemoteFile(m *Memory) local.File[remote.Remote] {
	return local.At[remote.Remote](local.Root(m.Root).Remote())
}

// A Consent names the remote that a project was shared with, or attached from.
// It syncs with no other, so connecting elsewhere uploads nothing by itself.
type Consent struct {
	URL string `json:"url"`
}

// ConsentFile names the remote that a project was shared with.
func ConsentFile(h local.Home) local.File[Consent] { return local.At[Consent](h.Consent()) }

// ConnectedRemote returns this machine's remote, or an error if it has none.
func ConnectedRemote(m *Memory) (remote.Remote, error) {
	r, err := RemoteFile(m).Read()
	switch {
	case err != nil:
		return r, fault.Environment(fault.CodeBadSettings, "%w", err).WithHint("run `dipper connect` again")
	case r.URL == "":
		return r, fault.Usage(fault.CodeNoRemote, "this machine has no memory remote").
			WithHint("run `dipper connect OWNER/REPO --create` for a new one on GitHub, or `dipper connect URL`")
	}
	if r.Encrypted {
		given, _ := remote.ParseKey(m.Sync.Key) // A malformed key fails where it is used, so work here goes on.
		r.Key = cmp.Or(given, KeptKey(m, r.URL))
	}
	return r, nil
}

// KeysFile holds every key that this machine has had for a remote, the latest
// first. None is ever dropped, since it may be the only copy.
func KeysFile(m *Memory, url string) local.File[[]remote.Key] {
	return local.At[[]remote.Key](local.Root(m.Root).Keys(url))
}

// KeptKey returns the latest key that this machine has for a remote, or "".
func KeptKey(m *Memory, url string) remote.Key { return cmp.Or(KeysFile(m, url).Recall()...) }

// Remote returns the remote that the project syncs with. If it has none, the
// error is one that isUnshared.
func (p *Project) Remote() (remote.Remote, error) {
	given, err := ConsentFile(p.Home).Read()
	if err != nil {
		return remote.Remote{}, fault.Environment(fault.CodeBadSettings, "%w", err).WithHint("run `dipper share` again")
	}
	if given.URL == "" && p.ID == PersonalID {
		return remote.Remote{}, fault.Usage(fault.CodeNotShared, "your personal memory is not shared").WithHint("run `dipper share --personal`")
	}
	if given.URL == "" {
		return remote.Remote{}, fault.Usage(fault.CodeNotShared, "this project is not shared").
			WithHint("set a remote with `dipper connect`, if you have not, then run `dipper share`")
	}
	r, err := ConnectedRemote(p.Memory)
	if err == nil && r.Address() != given.URL {
		err = p.sharedElsewhere(given, r)
	}
	return r, err
}

func (p *Project) sharedElsewhere(given Consent, now remote.Remote) error {
	what, share := "this project", "dipper share"
	if p.ID == PersonalID {
		what, share = "your personal memory", "dipper share --personal"
	}
	return fault.Usage(fault.CodeNotShared, "%s was shared with %s, and this machine's remote is now %s", what, remote.Shown(given.URL), remote.Shown(now.Address())).
		WithHint("run `%s` to send it there, or connect to the first again", share)
}

// IsUnshared reports whether err only says that a project has no remote to sync with.
func IsUnshared(err error) bool {
	return fault.Is(err, fault.CodeNoRemote) || fault.Is(err, fault.CodeNotShared)
}
