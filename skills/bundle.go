// Package skills puts the embedded skills on the disk, and compares copies with them.
package skills

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/digest"
	"github.com/dipper/dipper/internal/base/disk"
)

// A bundled is one of the embedded skills, by its name.
type bundled string

// allBundled returns every skill, in order of name.
func allBundled() []bundled {
	entries, _ := fs.ReadDir(FS(), ".") // Embedded files can always be read.
	all := make([]bundled, len(entries))
	for i, entry := range entries {
		all[i] = bundled(entry.Name())
	}
	return all
}

// findBundled returns the skill of this name. Little Dipper's ld stands for dipper.
func findBundled(name string) (bundled, bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "ld" || strings.HasPrefix(name, "ld-") {
		name = "dipper" + name[len("ld"):]
	}
	return bundled(name), slices.Contains(allBundled(), bundled(name))
}

// bundleVersion names the content of all the skills.
func bundleVersion() string {
	var contents []map[string][]byte
	for _, s := range allBundled() {
		contents = append(contents, s.files())
	}
	return digest.Of(contents)
}

// files returns the skill's files by their paths inside its folder.
func (s bundled) files() map[string][]byte {
	files := map[string][]byte{}
	_ = fs.WalkDir(FS(), string(s), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[filepath.FromSlash(path[len(s)+1:])], err = fs.ReadFile(FS(), path)
		}
		return err
	})
	return files
}

// Description says what the skill does and when to use it.
func (s bundled) Description() string {
	_, rest, _ := strings.Cut(string(s.files()["SKILL.md"]), "\ndescription: ")
	description, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(description)
}

// In returns the skill's folder in dir.
func (s bundled) In(dir string) string { return filepath.Join(dir, string(s)) }

// Current reports whether the skill's folder in dir has each of its files as it is here.
func (s bundled) Current(dir string) bool {
	for name, want := range s.files() {
		if have, err := os.ReadFile(filepath.Join(s.In(dir), name)); err != nil || !bytes.Equal(have, want) {
			return false
		}
	}
	return true
}

// Mirror makes the skill's folder in dir hold its files and no others. Files
// are replaced one by one, so a reader never finds the folder missing.
func (s bundled) Mirror(dir string) error {
	files := s.files()
	for name, want := range files {
		path := filepath.Join(s.In(dir), name)
		if have, err := os.ReadFile(path); err != nil || !bytes.Equal(have, want) {
			if err := disk.Replace(path, want, false); err != nil {
				return err
			}
		}
	}
	return fs.WalkDir(os.DirFS(s.In(dir)), ".", func(name string, entry fs.DirEntry, err error) error {
		// A name that starts with a dot may be another process's file on its way in.
		if err != nil || entry.IsDir() || files[filepath.FromSlash(name)] != nil || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		return os.Remove(filepath.Join(s.In(dir), name))
	})
}

// copyBundled puts new folders for all of list into dir, or none. It replaces nothing.
func copyBundled(list []bundled, dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var made []string
	for _, s := range list {
		files, err := fs.Sub(FS(), string(s))
		if err == nil {
			err = os.Mkdir(s.In(dir), 0o777)
		}
		if err == nil {
			made = append(made, s.In(dir))
			err = os.CopyFS(s.In(dir), files)
		}
		if err != nil {
			for _, folder := range made {
				err = errors.Join(err, os.RemoveAll(folder))
			}
			return err
		}
	}
	return nil
}
