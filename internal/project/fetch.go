package project

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/store/gitstore"
	"github.com/dipper/dipper/internal/store/index"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/internal/store/remote"
)

// SameRepository reports whether two lists of root commits are known to be of one repository.
func SameRepository(a, b []string) bool {
	return slices.ContainsFunc(a, func(root string) bool { return slices.Contains(b, root) })
}

// OtherRepository reports whether they are known not to be.
func OtherRepository(a, b []string) bool { return len(a) > 0 && len(b) > 0 && !SameRepository(a, b) }

// OfferLabel names a project that the remote holds, on one line.
func OfferLabel(p remote.Project) string {
	return p.ID + "  " + cmp.Or(text.Line(p.Name, 80), "(no name)")
}

// OfAnotherRepository refuses projects that were made for other code than this checkout has.
func OfAnotherRepository(offered ...remote.Project) error {
	return fault.Usage(fault.CodeOtherRepository, "what the remote holds was made for another repository than this one").
		Because(lists.Map(offered, OfferLabel)...).
		WithHint("to attach a project all the same, run `dipper attach PROJECT_ID`")
}

// FetchProject makes this machine hold all that the remote has of a project, unless
// its events say that it belongs to a repository with other roots.
func FetchProject(ctx context.Context, m *Memory, r remote.Remote, id string, roots []string, t Transfer) (received int, err error) {
	if _, err := RestoreStore(ctx, m, id); err != nil {
		return 0, err
	}
	fetch := func(dir local.Home, fresh bool) error {
		p, err := OpenAt(m, dir, id, checkout.Checkout{})
		if err != nil {
			return err
		}
		defer p.Close()
		o, err := p.Exchange(ctx, r, ExchangeOptions{Progress: t.Progress})
		if err != nil {
			return err
		}
		p.WarnOf(o)
		if o.Head == "" && id == PersonalID {
			return fault.Usage(fault.CodeNoPersonal, "the remote holds no personal memory").WithHint("run `dipper share --personal` on a machine that has one")
		}
		if o.Head == "" && fresh {
			return fault.Usage(fault.CodeUnknownProject, "the remote no longer has project %s", id).WithHint("run `dipper share` on a machine that has it")
		}
		if t.Progress != nil {
			t.Progress("Indexing")
		}
		err = p.Index.Read(ctx, func(v *index.View) error {
			if about, _ := index.Projects().Get(v, id); OtherRepository(roots, about.RootCommits) {
				return OfAnotherRepository(remote.Project{ID: id, Name: about.Name})
			}
			received = v.CountEventsIn(o.Added)
			return nil
		})
		if err != nil {
			return err
		}
		return ConsentFile(dir).Write(Consent{r.Address()})
	}

	if err := fetch(HomeOf(m, id), false); !errors.Is(err, gitstore.ErrNoStore) {
		return received, err
	}
	err = CreateHome(m, id, func(dir local.Home) error {
		if _, err := gitstore.Init(dir.Store()); err != nil {
			return err
		}
		return fetch(dir, true)
	})
	// The project's folder may have been there without its store, or another
	// checkout's attach may have come first.
	if _, absent := gitstore.Open(HomeOf(m, id).Store()); absent == nil && (err == nil || errors.Is(err, fs.ErrExist)) {
		err = ConsentFile(HomeOf(m, id)).Write(Consent{r.Address()})
	}
	return received, err
}

// ApartFromCode refuses a remote that is the checkout's repository or one of its remotes.
func ApartFromCode(ctx context.Context, c checkout.Checkout, r remote.Remote) error {
	if c.Top == "" {
		return nil
	}
	locations, err := c.Locations(ctx)
	if err == nil && slices.ContainsFunc(locations, r.Is) {
		err = fault.Usage(fault.CodeCodeRemote, "%s holds this checkout's code, and memory never goes there", r.URL).
			WithHint("give memory a private repository of its own, such as with `dipper connect OWNER/memory --create`")
	}
	return err
}

// A Transfer is the part that every request to move a project has.
type Transfer struct {
	// Progress, if it is set, is given each line of git's meters.
	Progress func(line string) `json:"-"`
}
