package memory

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/outside/exporters"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/project/transfer"
	"github.com/dipper/dipper/internal/store/index"
)

// An ExportFormat is a form in which a project can leave.
type ExportFormat string

// The formats of an export.
const (
	ExportDipper   ExportFormat = "dipper"
	ExportMarkdown ExportFormat = "markdown"
	ExportBeads    ExportFormat = "beads"
)

// Choices lists the formats.
func (ExportFormat) Choices() []string {
	return []string{string(ExportDipper), string(ExportMarkdown), string(ExportBeads)}
}

// ExportRequest asks for the whole project.
type ExportRequest struct {
	// Format is dipper if empty.
	Format ExportFormat `json:"format,omitempty"`
	// Output is a file, or for Markdown a folder. If it is empty or "-", the result holds the lines.
	Output string `json:"output,omitempty"`
}

func (r ExportRequest) inline() bool { return r.Output == "" || r.Output == "-" }

// Exported tells of an export.
type Exported struct {
	Format    ExportFormat `json:"format"`
	ProjectID string       `json:"projectId"`
	// Path is where it was written, if it was.
	Path string `json:"path,omitempty"`
	// Total counts its lines, or for Markdown its files.
	Total int `json:"total"`
	// Lines is the export itself, if it was not written to Path.
	Lines []json.RawMessage `json:"lines,omitzero"`
}

// Export writes the whole project out.
func Export(ctx context.Context, m *Memory, req ExportRequest) (Exported, error) {
	return project.Use(ctx, m, &req, func(p *project.Project) (Exported, error) {
		result := Exported{Format: cmp.Or(req.Format, ExportDipper), ProjectID: p.ID}
		if result.Format == ExportMarkdown && req.inline() {
			return Exported{}, fault.Usage(fault.CodeUsage, "a Markdown export is a folder, so it needs a path").
				WithHint("run `dipper export --format markdown -o FOLDER`")
		}
		lines, files, err := exportLines(ctx, p, result.Format)
		result.Total = len(lines) + len(files)
		if err != nil || req.inline() {
			result.Lines = lists.NonNil(lines)
			return result, err
		}

		result.Path = req.Output
		if !filepath.IsAbs(req.Output) {
			result.Path = filepath.Join(project.TypedIn(m), req.Output)
		}
		if files != nil {
			err = exporters.WriteFolder(result.Path, files)
		} else {
			err = exporters.WriteFile(result.Path, lines)
		}
		if _, explained := errors.AsType[*fault.Error](err); err != nil && !explained {
			err = fault.Environment(fault.CodeUnwritableOutput, "write the export: %w", err).WithHint("give -o a path that you can write, with room for it")
		}
		return result, err
	})
}

// exportLines returns the project as lines, or for Markdown as files by path.
func exportLines(ctx context.Context, p *project.Project, format ExportFormat) (lines []json.RawMessage, files map[string][]byte, err error) {
	if format == ExportDipper {
		lines, err = backupLines(ctx, p)
		return lines, nil, err
	}
	whole, err := project.View(ctx, p, func(v *index.View) (exporters.Project, error) {
		return transfer.Whole(p, v, format == ExportMarkdown), nil
	})
	if err != nil || format == ExportMarkdown {
		return nil, exporters.Markdown(whole), err
	}
	lines, err = exporters.Beads(whole)
	return lines, nil, err
}
