package prose

import (
	"slices"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/dipper/dipper/internal/ui/markdown"
	"github.com/dipper/dipper/internal/ui/tui/paint"
)

func tableCell(source string, style paint.Style) paint.Line {
	if d, root := markdown.Parse(source); root.HasChildren() && root.FirstChild().Kind() == ast.KindParagraph {
		return paint.Join(inline(d, []paint.Line{nil}, root.FirstChild(), style)...)
	}
	return style.Text(source)
}

// table sets rows in columns, and wraps the widest until all fit. Where even
// that fails, each row runs on as text.
func table(rows [][]string, width int) []paint.Line {
	const gap, slimmest = 2, 4
	var widths []int
	cells := make([][]paint.Line, len(rows))
	for y, row := range rows {
		for x, source := range row {
			if x == len(widths) {
				widths = append(widths, slimmest)
			}
			cells[y] = append(cells[y], tableCell(source, paint.Style{Bold: y == 0}))
			widths[x] = min(max(widths[x], cells[y][x].Width()), width)
		}
	}
	var lines []paint.Line
	if len(widths)*(slimmest+gap) > width {
		for _, row := range cells {
			lines = append(lines, paint.Between(paint.Faint.Text(" │ "), row...).Wrap(width)...)
		}
		return lines
	}
	total := gap * (len(widths) - 1)
	for _, w := range widths {
		total += w
	}
	for ; total > width; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	for y, row := range cells {
		top, left := len(lines), 0
		for x, cell := range row {
			for i, l := range cell.Wrap(widths[x]) {
				if top+i == len(lines) {
					lines = append(lines, nil)
				}
				lines[top+i] = paint.Join(lines[top+i].Pad(left), l)
			}
			left += widths[x] + gap
		}
		if y == 0 {
			lines = append(lines, rule(total))
		}
	}
	return lines
}
