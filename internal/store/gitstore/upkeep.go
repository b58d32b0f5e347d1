package gitstore

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/gitcmd"
)

// Untidy reports whether it is time to Pack. Every write asks, so it counts the
// loose objects in only four of their 256 folders.
func (s *Store) Untidy() bool {
	const mostLoose, mostPacks = 1280, 24
	sampled := 0
	for _, dir := range []string{"17", "57", "97", "d7"} {
		sampled += len(s.names("objects", dir))
	}
	return sampled*64 >= mostLoose || len(s.packs()) > mostPacks
}

// names lists a folder of the store. One that cannot be read is empty.
func (s *Store) names(elem ...string) []string {
	entries, _ := os.ReadDir(filepath.Join(s.dir, filepath.Join(elem...)))
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
	}
	return names
}

// packs returns the path of each pack, without its extension.
func (s *Store) packs() []string {
	var stems []string
	for _, name := range s.names("objects", "pack") {
		if stem, ok := strings.CutSuffix(name, ".pack"); ok && strings.HasPrefix(stem, "pack-") {
			stems = append(stems, filepath.Join(s.dir, "objects", "pack", stem))
		}
	}
	return stems
}

func (s *Store) looseObjects() []plumbing.Hash {
	var hashes []plumbing.Hash
	for _, dir := range s.names("objects") {
		for _, name := range s.names("objects", dir) {
			if plumbing.IsHash(dir + name) {
				hashes = append(hashes, plumbing.NewHash(dir+name))
			}
		}
	}
	return hashes
}

// Layout counts the store's loose objects and its packs.
func (s *Store) Layout() (loose, packs int) { return len(s.looseObjects()), len(s.packs()) }

// Pack rolls the loose objects and the smallest packs into one, so that each
// pack is at least twice the size of the next. It drops no object, reachable or
// not, which is what makes it safe beside writers and fetches.
func (s *Store) Pack(ctx context.Context) error {
	release, err := s.lockUpkeep(ctx)
	if err != nil {
		return err
	}
	defer release()
	if err := s.repack(ctx); err != nil {
		return err
	}
	return s.Write(ctx, func(w *Writer) error { return s.warm(ctx, w.head) })
}

func (s *Store) lockUpkeep(ctx context.Context) (release func(), err error) {
	return disk.Lock(ctx, filepath.Join(s.dir, "dipper-upkeep"))
}

func (s *Store) repack(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	git := gitcmd.Store(s.dir).With("pack.packSizeLimit=0", "pack.threads=1", "repack.writeBitmaps=false")
	// Among very many loose trees, only a walk of the history tells git which are
	// versions of one folder. What that cannot reach or read is left to the next step.
	const veryMany = 2500
	if len(s.looseObjects()) > veryMany {
		_, _ = git.Run(ctx, "repack", "-d", "-n", "-q", "--window=32", "--depth=50")
	}
	if _, err := git.Run(ctx, "repack", "-d", "-n", "-q", "--geometric=2", "--window=32", "--depth=50"); err != nil {
		return fmt.Errorf("pack the store: %w", err)
	}
	return nil
}

// warm leaves loose what the next write reads, so that it need not start git:
// the head, and the folders down to the latest events.
func (s *Store) warm(ctx context.Context, head string) error {
	e, err := s.topOf(ctx, head)
	if err != nil || head == "" {
		return err
	}
	hot := []object{{kind: plumbing.CommitObject, hash: plumbing.NewHash(head)}}
	for e.isDir() {
		hot = append(hot, object{kind: plumbing.TreeObject, hash: e.hash})
		t, err := s.readTree(ctx, e)
		if err != nil {
			return err
		}
		e = (entry{})
		if len(t) > 0 {
			e = t[slices.Max(t.names())]
		}
	}
	for i, o := range hot {
		hot[i].data, err = s.objects.read(ctx, o.hash, o.kind)
		if err != nil {
			return err
		}
	}
	return s.writeLoose(hot)
}

// Litter lists the temporary files that killed writes, fetches and repacks left
// before the given time. No part of the store needs them.
func (s *Store) Litter(before time.Time) []string {
	var litter []string
	for _, dir := range s.names("objects") {
		for _, name := range s.names("objects", dir) {
			if !strings.HasPrefix(name, "tmp_") && !strings.HasPrefix(name, ".tmp-") {
				continue
			}
			path := filepath.Join(s.dir, "objects", dir, name)
			if info, err := os.Lstat(path); err == nil && info.ModTime().Before(before) {
				litter = append(litter, path)
			}
		}
	}
	return litter
}
