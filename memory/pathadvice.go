package memory

import (
	"context"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/scope"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
)

// filesToSuggest lists the checkout's files. If git cannot, nothing is suggested.
func filesToSuggest(ctx context.Context, p *project.Project) []string {
	files, _, _ := p.Checkout.Files(ctx, nil)
	return lists.Map(files, func(f checkout.File) string { return f.Path })
}

// suggestion asks whether a path that names no file was meant for another. It is
// empty if no file is like it.
func suggestion(ctx context.Context, p *project.Project, path string) string {
	if inCheckout(p, path) {
		return ""
	}
	meant := scope.Meant(path, filesToSuggest(ctx, p))
	if len(meant) == 0 {
		return ""
	}
	names := text.Few(meant, 3, func(name string) string { return text.Line(name, 200) })
	return "did you mean " + strings.Join(names, " or ") + "?"
}

// warnOfTopGlobs warns of each glob such as *.go that leaves out files below the
// top folder, which the same glob in a .gitignore would take.
func warnOfTopGlobs(ctx context.Context, p *project.Project, paths []string) {
	for _, glob := range paths {
		if !strings.HasPrefix(glob, "*.") || strings.Contains(glob, "/") {
			continue
		}
		advice := text.Line(glob, 200) + " covers only the top folder; write **/" + text.Line(glob, 200) + " for files at any depth"
		if p.Personal {
			p.Warnf("%s", advice)
			continue
		}
		files := filesToSuggest(ctx, p)
		leftOut := slices.IndexFunc(files, func(file string) bool { return scope.Covers("**/"+glob, file) && !scope.Covers(glob, file) })
		if leftOut >= 0 {
			p.Warnf("%s, such as %s", advice, text.Line(files[leftOut], 200))
		}
	}
}

// warnOfAbsentRulePaths warns of the files and folders of a rule that do not exist.
// A rule has no freshness, so nothing else would show that it applies nowhere.
func warnOfAbsentRulePaths(ctx context.Context, p *project.Project, paths []string) {
	if p.Personal {
		return
	}
	absent := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return inCheckout(p, scope.Base(path)) })
	for _, path := range absent[:min(len(absent), project.Few)] {
		base := scope.Base(path)
		p.Warnf("%s", text.Join("; ", text.Line(base, 200)+" does not exist, so the rule applies to nothing there yet", suggestion(ctx, p, base)))
	}
}
