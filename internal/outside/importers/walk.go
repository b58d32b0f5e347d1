package importers

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
)

// A verdict says what to do with a file or a folder of a source.
type verdict int

const (
	unwanted verdict = iota // left out, with a warning
	settings                // left out, since it holds no records
	wanted
)

// A sourceFile is a file that was read, with its absolute path and its path for the user.
type sourceFile struct {
	path, place string
	data        []byte
}

// walk reads each wanted file below dir. Hidden files are no part of any source.
func (r Request) walk(ctx context.Context, s *Source, dir string, judge func(file string, isDir bool) verdict) ([]sourceFile, error) {
	var files []sourceFile
	room := input.MaxImport
	// The separator at the end makes the walk follow a link to the folder itself.
	err := filepath.WalkDir(r.abs(dir)+string(filepath.Separator), func(file string, e fs.DirEntry, err error) error {
		below, _ := filepath.Rel(r.abs(dir), file) // The walk started there.
		place := filepath.Join(dir, below)
		skip := ctx.Err()
		if err != nil {
			return unreadable(err)
		}
		if e.IsDir() {
			skip = fs.SkipDir
		}
		switch v := judge(file, e.IsDir()); {
		case below == ".", v == wanted && e.IsDir() && !strings.HasPrefix(e.Name(), "."):
			return nil
		case v == settings, strings.HasPrefix(e.Name(), "."):
			return skip
		case v == unwanted:
			s.warn(&record{place: place}, warnIgnored, "it holds no tasks or documents, so it is not imported")
			return skip
		case !e.Type().IsRegular():
			s.warn(&record{place: place}, warnIgnored, "it is a link, which could lead to any file of this machine, so it is not imported")
			return skip
		}
		data, err := input.ReadFile(file, nil, "an import", room)
		room -= len(data)
		if fault.Is(err, fault.CodeTooLarge) {
			return tooLarge(dir)
		}
		if err == nil {
			files = append(files, sourceFile{file, place, data})
		}
		return cmp.Or(err, ctx.Err())
	})
	return files, err
}
