package sessions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/starview"
	"github.com/dipper/dipper/internal/rules/library"
	"github.com/dipper/dipper/internal/rules/session"
	"github.com/dipper/dipper/internal/store/index"
)

// openingSection is the lines about the whole project with which orient begins.
func openingSection(ctx context.Context, p *project.Project, v *index.View, o Orientation) session.Section {
	lines := []string{"Project: " + text.Line(o.Name, 80)}
	if d, ok := index.Documents().Get(v, library.Northstar); ok {
		lines = append(lines, "Northstar: "+gist(d))
	}
	if o.Waiting > 0 {
		lines = append(lines, fmt.Sprintf("Waiting on the owner: %d (dipper inbox)", o.Waiting))
	}
	return session.Section{Items: slices.Concat(lines, starview.OrientLines(ctx, p, v), p.SyncLines(v))}
}

// gist returns the start of a document on one line.
func gist(d library.Document) string {
	const size = 360
	var parts []string
	for line := range strings.Lines(text.Clip(d.Text.Value(), 8*size)) {
		line = strings.TrimSpace(line)
		if heading := strings.TrimLeft(line, "# "); heading != line {
			line = strings.TrimSuffix(heading, ".") + "."
			if text.Squash(heading) == d.Name {
				continue
			}
		}
		parts = append(parts, line)
	}
	gist := text.Line(strings.Join(parts, " "), size)
	if strings.HasSuffix(gist, text.Ellipsis) {
		gist += " (dipper read library:" + d.Name + ")"
	}
	return gist
}
