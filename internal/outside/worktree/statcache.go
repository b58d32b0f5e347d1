package worktree

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/rules/fingerprint"
)

// shards is how many files a stat cache is split into. A folder's entries share
// one, so a small scope reads little of it and an edit rewrites little.
const shards = 64

// A statCache remembers the hash that each file had with a given stat.
type statCache struct {
	// dir is empty if nothing is to be kept.
	dir     string
	started time.Time
	shards  [shards]shard
}

type shard struct {
	load    sync.Once
	entries map[string]cached
	hits    atomic.Int64
	// behind is true once a file has been hashed that the shard could remember.
	behind atomic.Bool
}

type cached struct {
	stat stat
	sum  sum
}

func (w Worktree) statCache() *statCache {
	c := &statCache{started: time.Now()}
	if w.Cache != "" {
		c.dir = filepath.Join(w.Cache, fmt.Sprint("stat-", fingerprint.Scheme), digest.Of(w.Top))
	}
	return c
}

// shardOf is FNV-1a of the path's folder.
func shardOf(path string) int {
	h := uint32(2166136261)
	for _, b := range []byte(folderOf(path)) {
		h = (h ^ uint32(b)) * 16777619
	}
	return int(h >> 8 % shards)
}

func (c *statCache) shardFile(i int) string { return filepath.Join(c.dir, fmt.Sprintf("%02x", i)) }

// settled reports whether any later write must change st. A file written within
// a tick of the file system's clock could be written again at the same time.
func (c *statCache) settled(st stat) bool {
	tick := 100 * time.Millisecond
	if st.changed%int64(time.Millisecond) == 0 {
		tick = 3 * time.Second // This file system may count in whole seconds, or twos.
	}
	return st.changed != 0 && st.changed < c.started.Add(-tick).UnixNano()
}

func (c *statCache) lookup(path string, st stat) (sum, bool) {
	if c.dir == "" {
		return sum{}, false
	}
	i := shardOf(path)
	s := &c.shards[i]
	s.load.Do(func() { s.entries = readShard(c.shardFile(i)) })
	if entry, ok := s.entries[path]; ok && entry.stat == st {
		s.hits.Add(1)
		return entry.sum, true
	}
	if c.settled(st) {
		s.behind.Store(true)
	}
	return sum{}, false
}

// save remembers what was hashed. If files are all there are, it forgets the
// rest. A failure costs only time, so it is not reported.
func (c *statCache) save(files []file, all bool) {
	var rewrite [shards]bool
	needed := false
	for i := range c.shards {
		s := &c.shards[i]
		rewrite[i] = s.behind.Load() || all && int(s.hits.Load()) < len(s.entries)
		needed = needed || rewrite[i]
		if rewrite[i] && (all || s.entries == nil) {
			s.entries = map[string]cached{}
		}
	}
	if !needed {
		return
	}
	for _, f := range files {
		if i := shardOf(f.path); rewrite[i] && f.err == nil && c.settled(f.stat) {
			c.shards[i].entries[f.path] = cached{f.stat, f.sum}
		}
	}
	for i := range c.shards {
		if rewrite[i] && disk.Replace(c.shardFile(i), encodeShard(c.shards[i].entries), false) != nil {
			return
		}
	}
}

// entrySize is what follows a path and its NUL in a shard: five numbers and a sum.
const entrySize = 5*8 + len(sum{})

// encodeShard writes the number of entries, the entries, and a checksum of both.
func encodeShard(entries map[string]cached) []byte {
	data := binary.LittleEndian.AppendUint32(nil, uint32(len(entries)))
	for path, e := range entries {
		data = append(append(data, path...), 0)
		for _, n := range [...]uint64{uint64(e.stat.size), uint64(e.stat.modified), uint64(e.stat.changed), e.stat.inode, uint64(e.stat.mode)} {
			data = binary.LittleEndian.AppendUint64(data, n)
		}
		data = append(data, e.sum[:]...)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// readShard returns nothing for a shard that is missing or damaged.
func readShard(name string) map[string]cached {
	data, _ := os.ReadFile(name)
	end := len(data) - 4
	if end < 4 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil
	}
	entries := make(map[string]cached, min(int(binary.LittleEndian.Uint32(data)), end/entrySize))
	all := string(data[:end]) // The paths share its memory.
	for at := 4; at < end; at += entrySize {
		path, rest, _ := strings.Cut(all[at:], "\x00")
		if len(rest) < entrySize {
			return nil
		}
		at += len(path) + 1
		number := func(i int) uint64 { return binary.LittleEndian.Uint64(data[at+8*i:]) }
		st := stat{int64(number(0)), int64(number(1)), int64(number(2)), number(3), fs.FileMode(number(4))}
		entries[path] = cached{st, sum(data[at+5*8:])}
	}
	return entries
}
