package sync

import (
	"context"

	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/remote"
	"github.com/dipper/dipper/memory"
)

// ConnectRequest names this machine's memory remote.
type ConnectRequest struct {
	// Remote is OWNER/REPO on GitHub, a git URL, or a path.
	Remote string `json:"remote"`
	Create bool   `json:"create,omitempty"`
	// Encrypt makes a key for a remote that holds no project yet.
	Encrypt bool `json:"encrypt,omitempty"`
	// Key, if it is set, is the key of an encrypted remote, or with Encrypt the one to use.
	Key *string `json:"-"`
	// Login, if it is set, runs a command on the user's terminal.
	Login func(args []string) error `json:"-"`
}

// Connected is this machine's memory remote.
type Connected struct {
	Remote string `json:"remote"`
	// GitHub is HOST/OWNER/REPO, or null for another host.
	GitHub  *string `json:"github"`
	Created bool    `json:"created"`
	// Private is true if that was confirmed, which only GitHub can do.
	Private   bool `json:"private"`
	Encrypted bool `json:"encrypted"`
	// NewKey is true if a key was made, of which this machine has the only copy.
	NewKey bool `json:"newKey"`
	// KeyNotKept is true if the key came from DIPPER_KEY, and this machine has no copy.
	KeyNotKept bool `json:"keyNotKept,omitempty"`
	// PersonalElsewhere is true if the personal memory was shared with another remote, and now syncs with none.
	PersonalElsewhere bool `json:"personalElsewhere,omitempty"`
	// Shared counts the projects here that sync with it, and SharedElsewhere
	// those that were shared with another, and now sync with none.
	Shared          int `json:"shared"`
	SharedElsewhere int `json:"sharedElsewhere"`
}

// Connect sets this machine's memory remote. It uploads no project, and works from any folder.
func Connect(ctx context.Context, m *memory.Memory, req ConnectRequest) (Connected, error) {
	keys, err := newKeyring(m, req)
	if err != nil {
		return Connected{}, err
	}
	c, _ := checkout.Find(ctx, m.Dir) // Outside a checkout, share makes the same check.
	r, err := remote.Connect(ctx, remote.Target{
		Name: req.Remote, Dir: project.TypedIn(m), Create: req.Create, Login: req.Login, Encryption: keys.encryption(req.Encrypt),
		Admit: func(r remote.Remote) error { return project.ApartFromCode(ctx, c, r) },
	})
	if err == nil {
		err = project.RemoteFile(m).Write(r)
	}
	if err != nil {
		return Connected{}, project.Explain(m, err)
	}
	result := Connected{Remote: r.URL, Created: req.Create, Private: r.GitHub.Name != "", Encrypted: r.Encrypted, NewKey: keys.made}
	if result.Private {
		result.GitHub = new(r.GitHub.String())
	}
	result.KeyNotKept = r.Encrypted && project.KeptKey(m, r.URL) != r.Key
	personal := project.ConsentFile(project.HomeOf(m, project.PersonalID)).Recall()
	result.PersonalElsewhere = personal.URL != "" && personal.URL != r.Address()
	ids, err := project.IDs(m)
	for _, id := range ids {
		switch project.ConsentFile(project.HomeOf(m, id)).Recall().URL {
		case "":
		case r.Address():
			result.Shared++
		default:
			result.SharedElsewhere++
		}
	}
	return result, err
}

// Disconnected names the remote that this machine has left. It is null if there was none.
type Disconnected struct {
	Remote *string `json:"remote"`
}

// Disconnect stops all sync. Every project stays, here and on the remote.
func Disconnect(_ context.Context, m *memory.Memory, _ struct{}) (Disconnected, error) {
	left := Disconnected{project.OrNull(project.RemoteFile(m).Recall().URL)}
	return left, project.Explain(m, project.RemoteFile(m).Remove())
}
