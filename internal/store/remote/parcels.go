package remote

import (
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/store/gitstore"
)

// An encrypted remote holds a chain of parcels, one for each push. A parcel is
// an encrypted docket and git pack. Once opened, its commits are merged like any
// that were fetched, so only this file knows the difference.

// A docket says what a parcel holds and where it belongs. It is encrypted with
// the pack, so a host cannot move a parcel to another project or place unnoticed.
type docket struct {
	ProjectID string `json:"projectId"`
	// Previous is the parcel before it, or "" for the first.
	Previous string `json:"previous"`
	// Head is the store's commit that the parcels up to this one make whole.
	Head string `json:"head"`
}

// wrap stores a parcel of what head has and known lacks, and returns its id.
func (x *exchange) wrap(ctx context.Context, head, known, previous string) (string, error) {
	revisions := head + "\n"
	if known != "" {
		revisions += "^" + known + "\n"
	}
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	pack, err := gitcmd.Store(x.local.Dir()).Feed(ctx, strings.NewReader(revisions),
		"pack-objects", "--revs", "--stdout", "--quiet", "--delta-base-offset")
	if err != nil {
		return "", x.explain(err)
	}
	line, err := json.Marshal(docket{ProjectID: x.ProjectID, Previous: previous, Head: head})
	if err != nil {
		return "", fmt.Errorf("encode a parcel: %w", err)
	}
	sealed, err := x.Key.seal(line, []byte("\n"), pack)
	if err != nil {
		return "", err
	}
	return x.store.AddParcel(ctx, previous, sealed)
}

// unwrap brings the commits of the parcels up to last into the local store's
// objects, and returns the latest. If a parcel is not as it was sent, it brings none.
func (x *exchange) unwrap(ctx context.Context, last string) (head string, err error) {
	var packs [][]byte
	holdsKnown := x.local.Holds(ctx, x.Head)
	for id := last; id != ""; {
		d, pack, err := x.openParcel(ctx, id)
		if err != nil {
			return "", err
		}
		if head == "" {
			head = d.Head
		}
		if d.Head == x.Head && (holdsKnown || id == last && x.local.Supersedes(ctx, x.Head)) {
			break
		}
		packs = append(packs, pack)
		id = d.Previous
	}
	if err := x.takeIn(ctx, packs); err != nil {
		return "", x.explain(err)
	}
	return head, x.store.NoteLastParcel(last)
}

func (x *exchange) openParcel(ctx context.Context, id string) (d docket, pack []byte, err error) {
	parcel, err := x.store.Parcel(ctx, id)
	if err != nil {
		return d, nil, x.explain(err)
	}
	content, err := x.Key.open(parcel.Content)
	if err != nil && !errors.Is(err, errSealed) {
		return d, nil, err
	}
	line, pack, _ := bytes.Cut(content, []byte("\n"))
	sound := json.Unmarshal(line, &d) == nil && len(pack) >= packHeader+sha1.Size
	if sound && d.ProjectID == x.ProjectID && d.Previous == parcel.Parent {
		return d, pack, nil
	}
	altered := fault.Environment(fault.CodeAltered, "commit %.12s on %s is not as Dipper encrypted it, so nothing was merged", id, x.URL).
		WithHint("nothing here is lost; delete the remote's branch dipper/%s, then run `dipper sync` on each machine", x.ProjectID)
	return d, nil, x.blameKey(ctx, altered)
}

// packHeader is the size of a pack's signature, version and count of objects.
const packHeader = 12

// takeIn gives git all the packs as one, since a first fetch may bring
// thousands. A delta names its base by a distance within its own pack, so their
// bodies can be joined as they are.
func (x *exchange) takeIn(ctx context.Context, packs [][]byte) error {
	joined := []byte("PACK\x00\x00\x00\x02\x00\x00\x00\x00")
	var objects uint32
	for _, pack := range slices.Backward(packs) {
		objects += binary.BigEndian.Uint32(pack[packHeader-4:])
		joined = append(joined, pack[packHeader:len(pack)-sha1.Size]...)
	}
	if objects == 0 {
		return nil
	}
	binary.BigEndian.PutUint32(joined[packHeader-4:], objects)
	sum := sha1.Sum(joined)

	// As in a fetch, a few objects are better loose than in a pack of their own.
	const fewObjects = 100
	command := []string{"index-pack", "--stdin"}
	if objects < fewObjects {
		command = []string{"unpack-objects", "-q"}
	}
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	_, err := gitcmd.Store(x.local.Dir()).Feed(ctx, bytes.NewReader(append(joined, sum[:]...)), command...)
	return err
}

// openMirror opens the disposable repository in which a project's parcels are made and received.
func openMirror(dir string) (*gitstore.Store, error) {
	mirror, err := gitstore.Open(dir)
	if errors.Is(err, gitstore.ErrNoStore) {
		return gitstore.Init(dir)
	}
	return mirror, err
}
