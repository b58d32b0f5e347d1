package memory

import (
	"bytes"
	"context"
	"crypto/sha1"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dipper/dipper/internal/gitcmd"
)

// shelter guards a write against `git gc --prune=now`, which deletes every
// loose object that the head did not reach when it looked. While a gc runs, or
// if one has just taken an object, the objects also go into a pack, where
// pruning does not reach.
func (s *Store) shelter(ctx context.Context, objects []object) error {
	missing := func(o object) bool {
		_, err := os.Stat(s.objects.path(o.hash))
		return err != nil
	}
	// In this order: a gc that has ended has also done all its deleting.
	if len(objects) == 0 || !s.collecting() && !slices.ContainsFunc(objects, missing) {
		return nil
	}
	_, err := gitcmd.Store(s.dir).Feed(ctx, bytes.NewReader(encodePack(objects)), "index-pack", "--stdin")
	return err
}

// collecting reports whether a `git gc` is running, by git's own rule.
func (s *Store) collecting() bool {
	info, err := os.Stat(filepath.Join(s.dir, "gc.pid"))
	return err == nil && time.Since(info.ModTime()) < 12*time.Hour
}

// encodePack writes objects as a version 2 pack without deltas.
func encodePack(objects []object) []byte {
	pack := binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(objects)))
	var z deflater
	for _, o := range objects {
		// The kind and the size's low four bits, then the rest as a varint.
		size := uint64(len(o.data))
		first := byte(o.kind)<<4 | byte(size&0xf)
		if size >>= 4; size == 0 {
			pack = append(pack, first)
		} else {
			pack = binary.AppendUvarint(append(pack, first|0x80), size)
		}
		pack = append(pack, z.deflate(o.data)...)
	}
	sum := sha1.Sum(pack)
	return append(pack, sum[:]...)
}
