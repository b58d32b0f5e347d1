package importers

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/dipper/dipper/internal/base/input"
)

// readTaskMasterDocs reads the requirements and research that Task Master keeps
// beside its tasks, if dir is its own folder.
func (r Request) readTaskMasterDocs(ctx context.Context, s *Source, dir string) error {
	docs := filepath.Join(dir, "docs")
	if info, err := os.Lstat(r.abs(docs)); err != nil || !info.IsDir() || filepath.Base(r.abs(dir)) != ".taskmaster" {
		return nil
	}
	files, err := r.walk(ctx, s, docs, func(file string, isDir bool) verdict {
		if isDir || isMarkdown(file) || filepath.Ext(file) == ".txt" {
			return wanted
		}
		return unwanted
	})
	for _, f := range files {
		name, _ := filepath.Rel(r.abs(docs), f.path) // The walk started there.
		s.addPlainDocument(filepath.ToSlash(name), f.place, f.data)
	}
	return err
}

// addPlainDocument reads a text that has no front matter.
func (s *Source) addPlainDocument(name, place string, data []byte) {
	body, err := input.Text(data)
	if err == nil {
		err = conflictIn(body)
	}
	if err != nil {
		s.refuseFile(place, err)
		return
	}
	r := &record{shape: asDocument, id: name, key: "docs/" + name, place: at(place, 1)}
	r.content.Title, r.content.Purpose = documentName(strings.TrimSuffix(name, path.Ext(name))), cmp.Or(body, name+"\n")
	s.records = append(s.records, r)
}
