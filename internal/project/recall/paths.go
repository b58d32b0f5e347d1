package recall

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/recording"
	"github.com/dipper/dipper/internal/store/index"
)

// NamesOf returns the words by which a text would speak of some paths: the last
// name in each, without its extension.
func NamesOf(paths []string) string {
	var names []string
	for _, p := range paths {
		name := path.Base(scope.Base(p))
		names = append(names, cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name))
	}
	return strings.Join(names, "\n")
}

// WithoutLines drops what a compiler writes after a path, as in main.go:12:7.
func WithoutLines(file string) string {
	name, lines, found := strings.Cut(path.Base(file), ":")
	if !found || name == "" || strings.Trim(lines, "0123456789:-") != "" {
		return file
	}
	return strings.TrimSuffix(file, ":"+lines)
}

// PathsIn returns the files and folders of the checkout that a question names. It
// also returns the question with each cut down to its name, since "src" and "ts" say
// nothing, or "" if it has nothing else. A word counts only if it has a slash or a
// dot inside it, since a folder may be called "test".
func PathsIn(p *project.Project, question string) (paths []string, rest string) {
	const mostTried, longest = 2 * MostPaths, 512
	apart := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`,;", r) }
	tried := 0
	hasWords := false
	var shortened []string
	for field := range strings.FieldsFuncSeq(question, apart) {
		name := WithoutLines(strings.TrimRight(strings.TrimLeft(field, "@(<"), ")>.:!?"))
		if !strings.ContainsAny(name, `/\.`) || !strings.ContainsFunc(name, unicode.IsLetter) || len(name) > longest || tried == mostTried {
			hasWords = true
			continue
		}
		tried++
		clean, err := p.CleanPath(name)
		if err == nil {
			_, err = os.Lstat(filepath.Join(p.Checkout.Top, clean))
		}
		if err != nil || clean == "." || p.Checkout.Top == "" {
			hasWords = true
			continue
		}
		shortened = append(shortened, name, NamesOf([]string{clean}))
		if !slices.Contains(paths, clean) {
			paths = append(paths, clean)
		}
	}
	if !hasWords {
		return paths, ""
	}
	return paths, strings.NewReplacer(shortened...).Replace(question)
}

// NamedWork returns, newest first, the files among some paths that recent commits
// changed, each with a card that the commit's message names. A commit whose record
// has a card is left out, since the index knows of it.
func NamedWork(ctx context.Context, p *project.Project, v *index.View, paths []string) ([]index.Touch, error) {
	const latestCommits, mostCommits = 2000, 200
	if len(paths) == 0 || p.Checkout.Top == "" {
		return nil, nil
	}
	commits, err := p.Checkout.RecentChanges(ctx, lists.Map(paths[:min(len(paths), MostPaths)], scope.Base), latestCommits, mostCommits)
	commits = slices.DeleteFunc(commits, func(c checkout.Touch) bool { return recording.RecordOf(v, c.Commit).Card() != "" })
	named, namingErr := recording.NamedCards(ctx, p, v, lists.Map(commits, func(c checkout.Touch) string { return c.Commit }))
	var work []index.Touch
	for _, c := range commits {
		for _, id := range named[c.Commit] {
			for _, file := range c.Files {
				work = append(work, index.Touch{Path: file, Card: id})
			}
		}
	}
	return work, cmp.Or(err, namingErr)
}
