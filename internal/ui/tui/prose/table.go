package prose

import (
	"charm.land/lipgloss/v2"
	"charm.land/lipgloss/v2/table"
	"github.com/yuin/goldmark/v2/ast"

	"github.com/dipper/dipper/internal/ui/markdown"
	"github.com/dipper/dipper/internal/ui/tui/paint"
)

func tableCell(source string, style paint.Style) paint.Line {
	d, root := markdown.Parse(source)
	if root.HasChildren() && root.FirstChild().Kind() == ast.KindParagraph {
		return paint.Join(inline(d, []paint.Line{""}, root.FirstChild(), style)...)
	}
	return style.Text(source)
}

// tableLines sets rows in columns, and wraps their cells to fit. Where the columns
// would be too narrow to read, each row runs on as text.
func tableLines(rows [][]string, width int) []paint.Line {
	const narrowestColumn = 6
	cells := make([][]paint.Line, len(rows))
	columns := 0
	for y, row := range rows {
		columns = max(columns, len(row))
		for _, source := range row {
			cells[y] = append(cells[y], tableCell(source, paint.Style{Bold: y == 0}))
		}
	}
	if columns*narrowestColumn > width {
		var lines []paint.Line
		for _, row := range cells {
			lines = append(lines, paint.Between(paint.Faint.Text(" │ "), row...).Wrap(width)...)
		}
		return lines
	}

	// The header is an ordinary row, since the library cuts a header where it would wrap a row.
	t := table.New().Border(lipgloss.NormalBorder()).BorderStyle(paint.Style{Ink: paint.Faint}.Lipgloss()).
		BorderTop(false).BorderBottom(false).BorderLeft(false).BorderRight(false)
	for _, row := range cells {
		t.Row(paint.Strings(row)...)
	}
	rendered := t.Render()
	if lipgloss.Width(rendered) > width {
		rendered = t.Width(width).Render()
	}
	return paint.Split(rendered)
}
