package importers

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/library"
)

// A markdownPlace is where a Markdown file or folder lies. A file is known by its
// place, so it is the same document whether it is imported alone or with its folder.
type markdownPlace struct {
	// key has a digest for each step of the path, since a path of this machine must
	// not sync. A step that the import of a folder passes over starts with a dot.
	key string
	// name is the steps that go into a document's name.
	name []string
}

// markdownPlace returns the place of the request's path: within its namespace if
// it has one, else within the checkout if it lies there, else on this machine.
func (r Request) markdownPlace(isFolder bool) markdownPlace {
	path := r.abs(r.Path)
	if r.Namespace != "" {
		named := markdownPlace{key: "named", name: []string{r.Namespace}}
		if isFolder || r.Path == "-" {
			return named
		}
		return named.down(filepath.Base(path), false)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if rel, err := filepath.Rel(r.Top, path); err == nil && filepath.IsLocal(rel) {
		return markdownPlace{key: "checkout"}.down(rel, isFolder)
	}
	outside := markdownPlace{key: "machine"}.down(path, isFolder)
	kept := 2 // The folder and the file.
	if isFolder {
		kept = 1
	}
	outside.name = outside.name[max(0, len(outside.name)-kept):]
	return outside
}

// down returns the place at a path below p.
func (p markdownPlace) down(path string, isFolder bool) markdownPlace {
	steps := strings.FieldsFunc(filepath.ToSlash(path), func(r rune) bool { return r == '/' })
	p.name = slices.Clone(p.name)
	for i, step := range steps {
		if step == "." {
			continue
		}
		isDir := isFolder || i < len(steps)-1
		p.key += "/"
		if !isWalked(step, isDir) {
			p.key += "."
		}
		p.key += derive(step)[:10]
		if !isDir {
			step = strings.TrimSuffix(step, filepath.Ext(step))
		}
		p.name = append(p.name, step)
	}
	return p
}

// documentName returns the file's name in the Library. One that would be too long
// loses its first folders.
func (p markdownPlace) documentName() string {
	const longest = 80
	name := ""
	for _, step := range slices.Backward(p.name) {
		longer := text.Join("/", documentName(step), name)
		if name != "" && len(longer) > longest {
			break
		}
		name = longer
	}
	return name
}

// addRemoved adds a record for each file that an earlier import had in the folder
// that was read, and that is no longer there, so that recall stops finding it.
func (p *planner) addRemoved() {
	if p.folderKey == "" {
		return
	}
	present := map[string]bool{}
	for _, r := range p.records {
		present[r.key] = true
	}
	source := *p.Source
	source.records = slices.Clone(p.records)
	version := derive(library.Removed)[:16]
	for _, key := range slices.Sorted(maps.Keys(p.ledger.Marks)) {
		mark := p.ledger.Marks[key]
		below, inside := strings.CutPrefix(key, p.folderKey+"/")
		if !inside || strings.Contains(below, ".") || present[key] || slices.Contains(p.unreadKeys, key) || mark.Version() == version {
			continue
		}
		r := &record{shape: asDocument, id: mark.Document, key: key, name: key, version: version}
		r.content.Purpose = library.Removed
		source.records = append(source.records, r)
		p.report.Warnings = append(p.report.Warnings, r.warning(warnAbsent, "its file is gone, so the document is emptied; its history keeps the text"))
	}
	p.Source = &source
}
