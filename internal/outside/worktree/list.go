package worktree

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/rules/fingerprint"
)

const (
	// mostInline is how many files a fingerprint lists itself.
	mostInline = 8
	// The cache keeps this many longer lists, of this many bytes in all.
	mostLists  = 1000
	listBudget = 64 << 20
	// afterPath is the size of the mode and the sum that follow a path and its NUL.
	afterPath = 2 + len(sum{})
)

// encodeList writes what a digest is the hash of: for each file in order, its
// path, a NUL, its mode in two bytes, and the hash of its content.
func encodeList(files []file) []byte {
	size := 0
	for i := range files {
		size += len(files[i].path) + 1 + afterPath
	}
	list := make([]byte, 0, size)
	for i := range files {
		f := &files[i]
		list = append(append(list, f.path...), 0)
		list = append(binary.BigEndian.AppendUint16(list, uint16(f.mode)), f.sum[:]...)
	}
	return list
}

func decodeList(list string) []file {
	var files []file
	for {
		path, rest, _ := strings.Cut(list, "\x00")
		if len(rest) < afterPath {
			return files
		}
		f := file{path: path, mode: mode(rest[0])<<8 | mode(rest[1])}
		copy(f.sum[:], rest[2:])
		files, list = append(files, f), rest[afterPath:]
	}
}

func digestOf(list []byte) string {
	s := sumOf(list)
	return hex.EncodeToString(s[:])
}

// inline returns a list as a fingerprint carries it, or nil if it cannot.
func inline(files []file) map[string]string {
	if len(files) == 0 || len(files) > mostInline || slices.ContainsFunc(files, func(f file) bool { return !utf8.ValidString(f.path) }) {
		return nil
	}
	m := make(map[string]string, len(files))
	for _, f := range files {
		m[f.path] = f.content()
	}
	return m
}

// listOf returns the files that f was taken of, if they are known here. A list
// counts only if it has f's digest.
func (w Worktree) listOf(f fingerprint.Fingerprint) ([]file, bool) {
	var files []file
	for path, content := range f.Files {
		one, hash := file{path: path}, []byte{}
		if _, err := fmt.Sscanf(content, "%o %x", &one.mode, &hash); err == nil {
			copy(one.sum[:], hash)
			files = append(files, one)
		}
	}
	slices.SortFunc(files, byPath)
	if digestOf(encodeList(files)) == f.Digest {
		return files, true
	}
	if w.Cache == "" {
		return nil, false
	}
	list, _ := os.ReadFile(w.listFile(f.Digest))
	return decodeList(string(list)), digestOf(list) == f.Digest
}

func (w Worktree) listFile(digest string) string { return filepath.Join(w.Cache, "lists", digest) }

// keepList saves a long list. A failure costs only the names of what changed,
// so it is not reported.
func (w Worktree) keepList(digest string, list []byte) {
	name := w.listFile(digest)
	if w.Cache == "" || os.Chtimes(name, time.Time{}, time.Now()) == nil || disk.Replace(name, list, false) != nil {
		return
	}
	entries, _ := os.ReadDir(filepath.Dir(name))
	var kept []fs.FileInfo
	total := int64(0)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			kept = append(kept, info)
			total += info.Size()
		}
	}
	// Lists of the whole checkout come often and are soon useless, while a
	// note's is small and wanted for years. So the old and large go first.
	weight := func(info fs.FileInfo) float64 { return time.Since(info.ModTime()).Seconds() * float64(info.Size()) }
	for total > listBudget && len(kept) > 1 || len(kept) > mostLists {
		worst := 0
		for i := range kept {
			if weight(kept[i]) > weight(kept[worst]) {
				worst = i
			}
		}
		_ = os.Remove(w.listFile(kept[worst].Name()))
		total -= kept[worst].Size()
		kept = slices.Delete(kept, worst, worst+1)
	}
}
