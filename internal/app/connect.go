package app

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/sync"
)

// ConnectRequest names this machine's memory remote.
type ConnectRequest struct {
	// Remote is OWNER/REPO on GitHub, a git URL, or a path.
	Remote string `json:"remote"`
	Create bool   `json:"create,omitempty"`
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
	Private bool `json:"private"`
	// Shared counts the projects here that sync with it, and SharedElsewhere
	// those that were shared with another, and now sync with none.
	Shared          int `json:"shared"`
	SharedElsewhere int `json:"sharedElsewhere"`
}

// Connect sets this machine's memory remote. It uploads nothing, and works from any folder.
func (a *App) Connect(ctx context.Context, req ConnectRequest) (Connected, error) {
	c, _ := checkout.Find(ctx, a.Dir) // Outside a checkout, share makes the same check.
	r, err := sync.Connect(ctx, sync.Target{
		Name: req.Remote, Dir: a.Dir, Create: req.Create, Login: req.Login,
		Admit: func(r sync.Remote) error { return apartFromCode(ctx, c, r) },
	})
	if err == nil {
		err = a.remoteFile().Write(r)
	}
	if err != nil {
		return Connected{}, a.explain(err)
	}
	result := Connected{Remote: r.URL, Created: req.Create, Private: r.GitHub.Name != ""}
	if result.Private {
		result.GitHub = new(r.GitHub.String())
	}
	ids, err := a.projectIDs()
	for _, id := range ids {
		switch a.home(id).consent().Recall().URL {
		case "":
		case r.URL:
			result.Shared++
		default:
			result.SharedElsewhere++
		}
	}
	return result, err
}

// apartFromCode refuses a remote that is the checkout's repository or one of its remotes.
func apartFromCode(ctx context.Context, c checkout.Checkout, r sync.Remote) error {
	if c.Top == "" {
		return nil
	}
	locations, err := c.Locations(ctx)
	if err == nil && slices.ContainsFunc(locations, r.Is) {
		err = fault.Usage("code-remote", "%s holds this checkout's code, and memory never goes there", r.URL).
			WithHint("give memory a private repository of its own, such as with `dipper connect OWNER/memory --create`")
	}
	return err
}

// Disconnected names the remote that this machine has left. It is null if there was none.
type Disconnected struct {
	Remote *string `json:"remote"`
}

// Disconnect stops all sync. Every project stays, here and on the remote.
func (a *App) Disconnect(context.Context, struct{}) (Disconnected, error) {
	left := Disconnected{orNull(a.remoteFile().Recall().URL)}
	return left, a.explain(a.remoteFile().Remove())
}
