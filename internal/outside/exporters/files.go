package exporters

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/fault"
)

// WriteLines writes JSON Lines.
func WriteLines(w io.Writer, lines []json.RawMessage) error {
	out := bufio.NewWriterSize(w, 64<<10)
	for _, line := range lines {
		// A bufio.Writer keeps its first error for Flush.
		_, _ = out.Write(line)
		_ = out.WriteByte('\n')
	}
	return out.Flush()
}

// WriteFile puts JSON Lines at path, whole or not at all: a failed export must
// not cost the backup that was there.
func WriteFile(path string, lines []json.RawMessage) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	switch info, err := os.Stat(path); {
	case err == nil && info.IsDir():
		return fault.Usage(fault.CodeUsage, "%s is a folder, and this format is one file", path).WithHint("name a file, as in -o %s", filepath.Join(path, "memory.jsonl"))
	case err == nil && !info.Mode().IsRegular():
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(WriteLines(f, lines), f.Close())
	}
	if err := os.MkdirAll(filepath.Dir(path), disk.DirMode); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".dipper-export-")
	if err != nil {
		return err
	}
	err = errors.Join(WriteLines(f, lines), f.Sync(), f.Close())
	if err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return disk.SyncDir(filepath.Dir(path))
}

// listFile names, in a folder, the files that the last export put there.
const listFile = ".dipper-export"

// WriteFolder puts files in a folder that is new, is empty, or holds an earlier
// export. It overwrites and removes only what that export wrote.
func WriteFolder(dir string, files map[string][]byte) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fault.Usage(fault.CodeUsage, "%s is a file, and this format is a folder", dir).WithHint("name a new or empty folder with -o")
	}
	if err := os.MkdirAll(dir, disk.DirMode); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	paths := slices.Sorted(maps.Keys(files))
	old, err := ownFiles(root, paths)
	if err != nil {
		return err
	}

	// Until the end the list has both, so that an interrupted export can be run again.
	list := func(paths []string) error {
		return root.WriteFile(listFile, []byte(strings.Join(paths, "\n")+"\n"), disk.FileMode)
	}
	if err := list(slices.Concat(old, paths)); err != nil {
		return err
	}
	for _, path := range paths {
		if err := errors.Join(root.MkdirAll(filepath.Dir(path), disk.DirMode), root.WriteFile(path, files[path], disk.FileMode)); err != nil {
			return err
		}
	}
	for _, path := range old {
		if _, kept := files[path]; !kept && strings.HasSuffix(path, ".md") {
			if err := root.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return list(paths)
}

// ownFiles returns the files of an earlier export, and refuses a folder in which
// writing paths would harm any other.
func ownFiles(root *os.Root, paths []string) ([]string, error) {
	refuse := func(why string) error {
		return fault.Usage(fault.CodeNotEmpty, "%s %s", root.Name(), why).WithHint("name a new or empty folder with -o")
	}
	listed, err := root.ReadFile(listFile)
	if errors.Is(err, fs.ErrNotExist) {
		entries, err := fs.ReadDir(root.FS(), ".")
		if err == nil && len(entries) > 0 {
			err = refuse("is not empty, and holds no earlier export")
		}
		return nil, err
	}
	if err != nil {
		return nil, err
	}
	old := slices.Compact(slices.Sorted(strings.FieldsSeq(string(listed))))
	for _, path := range paths {
		if _, own := slices.BinarySearch(old, path); !own {
			if _, err := root.Lstat(path); err == nil {
				return nil, refuse(fmt.Sprintf("has a file %s that no export wrote", path))
			}
		}
	}
	return old, nil
}
