package gitstore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/rules/erasure"
)

// Sources are where a repair may find what the store has lost. Objects are
// named by their content, so a wrong source can do no harm.
type Sources struct {
	ProjectID string
	// Fetch, if it is set, brings a remote's objects into an empty store.
	Fetch func(into *Store)
	// Files holds files of events as they are remembered elsewhere, by path.
	Files map[string][]byte
	// Keeper is needed if a lost head is found in several generations.
	Keeper
}

// asideDir is where a repair keeps each damaged file that it takes out of use.
func (s *Store) asideDir() string { return filepath.Join(s.dir, "damaged") }

// Repair restores what it can of a damaged store, and deletes nothing. Sound
// objects are gathered in a spare store, and put in place before any damaged
// file is moved aside, so it may be cut short at any point.
func (s *Store) Repair(ctx context.Context, from Sources, now time.Time) error {
	release, err := s.lockUpkeep(ctx)
	if err != nil {
		return err
	}
	defer release()
	if err := makeFolders(s.dir); err != nil {
		return err
	}
	d, err := s.Inspect(ctx)
	if err != nil || len(d.Flaws) == 0 {
		return err
	}

	spareDir := filepath.Join(s.dir, "dipper-spare")
	if err := os.RemoveAll(spareDir); err != nil {
		return err
	}
	defer os.RemoveAll(spareDir)
	spare, err := Init(spareDir)
	if err != nil {
		return err
	}
	defer spare.Close()
	if from.Fetch != nil {
		from.Fetch(spare)
	}
	for _, stem := range d.packs {
		if err := s.rescuePack(ctx, stem, spare); err != nil {
			return err
		}
	}
	remembered := (&Writer{store: spare}).newCommit()
	if _, err := remembered.whole(ctx, from.ProjectID, from.Files); err != nil {
		return err
	}
	if err := errors.Join(spare.takeIn(ctx, remembered.objects), spare.repack(ctx)); err != nil {
		return err
	}
	// The remote, or the index, may still have had the erased text.
	head, _ := s.Head() // It may be what is damaged.
	if len(s.generationOf(ctx, head))+len(erasure.Files(from.Files).Generation()) > 0 {
		if err := s.markUnpurged(); err != nil {
			return err
		}
	}
	if err := s.locked(ctx, func() error { return s.adopt(spare, d) }); err != nil {
		return fmt.Errorf("repair the store: %w", err)
	}
	s.objects.close()
	_ = s.repack(ctx) // It only drops what is now there twice, and may trip on what is still missing.
	if d.head {
		return s.findHead(ctx, from, now)
	}
	return nil
}

// whole adds the objects of a store that holds just these files, and returns its top folder.
func (c *commit) whole(ctx context.Context, projectID string, files map[string][]byte) (entry, error) {
	if err := c.addHeader(projectID, erasure.Files(files).Generation()); err != nil {
		return entry{}, err
	}
	for path, content := range files {
		if isEventPath(path) {
			c.addFile(path, content)
		}
	}
	return c.graft(ctx, tree{}, c.files)
}

// takeIn durably writes objects as one pack.
func (s *Store) takeIn(ctx context.Context, objects []object) error {
	distinct := map[plumbing.Hash]object{}
	for _, o := range objects {
		distinct[o.hash] = o
	}
	pack, _, err := encodePack(slices.Collect(maps.Values(distinct)))
	if err != nil || len(objects) == 0 {
		return err
	}
	if _, err := gitcmd.Store(s.dir).Feed(ctx, bytes.NewReader(pack), "index-pack", "--stdin"); err != nil {
		return err
	}
	// git flushes the pack, and not its name.
	return s.writeOutDir(filepath.Join(s.dir, "objects", "pack"))
}

// rescuePack copies into spare every object that can still be had from a pack.
func (s *Store) rescuePack(ctx context.Context, stem string, spare *Store) error {
	feed := func(extension string, args ...string) ([]byte, error) {
		f, err := os.Open(stem + extension)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		return gitcmd.Store(spare.dir).Feed(ctx, f, args...)
	}
	if _, err := feed(".pack", "index-pack", "--stdin"); err == nil {
		return nil
	}
	// Read from its start, a pack gives up what lies before the damage, and
	// through its index, what lies after. Each way is bound to end in an error.
	_, _ = feed(".pack", "unpack-objects", "-q", "-r")
	listing, _ := feed(".idx", "show-index")
	var ids bytes.Buffer
	for line := range strings.Lines(string(listing)) {
		if fields := strings.Fields(line); len(fields) > 1 {
			ids.WriteString(fields[1] + "\n")
		}
	}
	known, err := gitcmd.Store(spare.dir).Feed(ctx, &ids, "cat-file", "--batch-check")
	if err != nil {
		return err
	}
	var wanted []string
	for line := range strings.Lines(string(known)) {
		if id, lacks := strings.CutSuffix(line, " missing\n"); lacks {
			wanted = append(wanted, id)
		}
	}
	return spare.takeIn(ctx, s.readable(ctx, wanted))
}

// readable returns those of the objects with these ids that can be read.
func (s *Store) readable(ctx context.Context, ids []string) []object {
	var rescued []object
	// git may stop at a damaged one, so it is asked again for what follows.
	for rest := ids; len(rest) > 0 && ctx.Err() == nil; {
		out, _ := gitcmd.Store(s.dir).Feed(ctx, strings.NewReader(strings.Join(rest, "\n")+"\n"), "cat-file", "--batch-check=%(objecttype)")
		kinds := strings.Split(string(out), "\n")
		for i, name := range kinds[:len(kinds)-1] {
			if kind, err := plumbing.ParseObjectType(name); err == nil {
				h := plumbing.NewHash(rest[i])
				if data, err := s.objects.read(ctx, h, kind); err == nil {
					rescued = append(rescued, object{kind, h, data})
				}
			}
		}
		rest = rest[min(len(rest), len(kinds)):]
	}
	return rescued
}

// adopt moves spare's packs in, and the damaged files aside.
func (s *Store) adopt(spare *Store, d Damage) error {
	bad := slices.Clone(d.loose)
	for _, stem := range d.packs {
		bad = append(bad, stem+".idx", stem+".rev", stem+".pack")
	}
	if err := s.keepAside(bad...); err != nil {
		return err
	}
	packDir := filepath.Join(s.dir, "objects", "pack")
	for _, stem := range spare.packs() {
		for _, extension := range []string{".pack", ".idx"} {
			// A sound pack may have the very name of the damaged one.
			path := filepath.Join(packDir, filepath.Base(stem)+extension)
			if err := os.Rename(stem+extension, path); err != nil {
				return err
			}
			bad = slices.DeleteFunc(bad, func(p string) bool { return p == path })
		}
	}
	err := disk.SyncDir(packDir)
	for _, path := range bad {
		if err == nil {
			err = removeIfThere(path)
		}
	}
	return err
}

// keepAside gives each of paths that exists a second name, in a new folder under asideDir.
func (s *Store) keepAside(paths ...string) error {
	if len(paths) == 0 {
		return nil
	}
	if err := os.MkdirAll(s.asideDir(), disk.DirMode); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(s.asideDir(), "")
	if err != nil {
		return err
	}
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(path)) + "-" + filepath.Base(path)
		if err := os.Link(path, filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return disk.SyncDir(dir)
}
