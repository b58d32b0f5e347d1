package gitstore

import (
	"bytes"
	"crypto/rand"
	"crypto/sha1"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"

	"github.com/dipper/dipper/internal/base/disk"
)

// shelter guards a write against `git gc --prune=now`, which deletes every
// loose object that the head did not reach when it looked. While a gc runs, or
// if one has just taken an object, the objects also go into a pack, where
// pruning does not reach. Git cannot write that pack for us, since pruning
// also deletes its temporary files.
func (s *Store) shelter(objects []object) error {
	missing := func(o object) bool {
		_, err := os.Stat(s.objects.path(o.hash))
		return err != nil
	}
	// In this order: a gc that has ended has also done all its deleting.
	if len(objects) == 0 || !s.collecting() && !slices.ContainsFunc(objects, missing) {
		return nil
	}
	pack, index, err := encodePack(objects)
	if err != nil {
		return err
	}
	// The name is new each time, since a repack deletes the packs that it saw
	// when it began. Git finds a pack by its index, so that comes last.
	var name plumbing.Hash
	_, _ = rand.Read(name[:]) // It never fails.
	base := filepath.Join(s.dir, "objects", "pack", "pack-"+hex.EncodeToString(name[:]))
	if err := disk.Replace(base+".pack", pack, true); err != nil {
		return err
	}
	return disk.Replace(base+".idx", index, true)
}

// collecting reports whether a `git gc` is running, by git's own rule.
func (s *Store) collecting() bool {
	info, err := os.Stat(filepath.Join(s.dir, "gc.pid"))
	return err == nil && time.Since(info.ModTime()) < 12*time.Hour
}

// encodePack writes objects as a version 2 pack without deltas, and its index.
func encodePack(objects []object) (pack, index []byte, err error) {
	pack = binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(objects)))
	var entries idxfile.Writer
	for _, o := range objects {
		// The kind and the size's low four bits, then the rest as a varint.
		at, size := len(pack), uint64(len(o.data))
		first := byte(o.kind)<<4 | byte(size&0xf)
		size >>= 4
		if size == 0 {
			pack = append(pack, first)
		} else {
			pack = binary.AppendUvarint(append(pack, first|0x80), size)
		}
		pack = append(pack, deflate(o.data)...)
		entries.Add(o.hash, uint64(at), crc32.ChecksumIEEE(pack[at:]))
	}
	sum := sha1.Sum(pack)
	if err := entries.OnFooter(sum); err != nil {
		return nil, nil, err
	}
	table, err := entries.Index()
	if err != nil {
		return nil, nil, err
	}
	var encoded bytes.Buffer
	_, err = idxfile.NewEncoder(&encoded).Encode(table)
	return append(pack, sum[:]...), encoded.Bytes(), err
}
