package importers

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
)

// readMarkdown reads a file, or every Markdown file in a folder, as documents.
// Each stays as it was written, front matter included.
func (r Request) readMarkdown(ctx context.Context) (*Source, error) {
	s := &Source{Format: Markdown, Namespace: r.Namespace}
	info, err := os.Stat(r.abs(r.Path))
	isFolder := r.Path != "-" && err == nil && info.IsDir()
	if r.Path == "-" && r.Namespace == "" {
		return nil, fault.Usage(fault.CodeInvalidInput, "a document from standard input has no name").
			WithHint("give it one with --namespace NAME, or import its file")
	}
	source := r.markdownPlace(isFolder)
	if !isFolder {
		return s, r.readMarkdownFile(s, source)
	}

	s.folderKey = source.key
	files, err := r.walk(ctx, s, r.Path, func(file string, isDir bool) verdict {
		name := filepath.Base(file)
		if !isDir && slices.Contains([]string{".txt", ".rst", ".adoc", ".org"}, strings.ToLower(filepath.Ext(name))) {
			s.warn(&record{place: filepath.Join(r.Path, r.below(file))}, warnIgnored, "it is not Markdown; import it by its own path if you want it")
		}
		if isWalked(name, isDir) {
			return wanted
		}
		return settings
	})
	if err == nil && len(files) == 0 {
		err = fault.Usage(fault.CodeUnknownFormat, "%s holds no Markdown file", r.Path).
			WithHint("give a folder of .md files, or the path of one file; hidden folders and links in it are passed over")
	}
	for _, f := range files {
		s.addMarkdown(source.down(r.below(f.path), false), f.place, f.data)
	}
	return s, err
}

// below returns the path of a file within the folder that is read.
func (r Request) below(file string) string {
	rel, _ := filepath.Rel(r.abs(r.Path), file) // The walk started there.
	return rel
}

// isWalked reports whether the import of a folder reads a file or a folder of this name in it.
func isWalked(name string, isDir bool) bool {
	switch {
	case strings.HasPrefix(name, "."):
		return false
	case isDir:
		return name != "node_modules" && name != "vendor"
	}
	return slices.Contains([]string{".md", ".markdown", ".mdx", ".mdc"}, strings.ToLower(filepath.Ext(name)))
}

func (r Request) readMarkdownFile(s *Source, p markdownPlace) error {
	name := r.Path
	if name != "-" || r.Stdin == nil {
		name = r.abs(name)
	}
	data, err := input.ReadFile(name, r.Stdin, "an import", input.MaxImport)
	if err == nil {
		s.addMarkdown(p, input.Label(r.Path), data)
	}
	return err
}

func (s *Source) addMarkdown(p markdownPlace, place string, data []byte) {
	body, err := input.Text(data)
	if err == nil {
		err = conflictIn(body)
	}
	if err != nil {
		s.refuseFile(place, err)
		s.unreadKeys = append(s.unreadKeys, p.key)
		return
	}
	if strings.TrimSpace(body) == "" {
		body = ""
	}
	r := &record{shape: asDocument, id: p.documentName(), key: p.key, place: at(place, 1)}
	r.content.Title = r.id
	r.content.Purpose = cmp.Or(body, "(This file is empty.)\n")
	s.records = append(s.records, r)
}
