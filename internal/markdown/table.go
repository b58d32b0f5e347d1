package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"

	"github.com/dipper/dipper/internal/paint"
)

// tableRows returns the cells of a paragraph that is a pipe table, or nil.
// Goldmark's own tables drop the cells beyond the header's, and pad every row to
// its width, which a hostile text can make quadratic.
func (d document) tableRows(n *ast.Paragraph) [][]string {
	var lines []string
	for _, line := range n.Source() {
		lines = append(lines, strings.TrimSpace(line.Str(d)))
	}
	if len(lines) < 2 || strings.Trim(lines[1], "|-: \t") != "" || !strings.Contains(lines[1], "|") || !strings.Contains(lines[1], "-") {
		return nil
	}
	var rows [][]string
	for _, line := range slices.Delete(lines, 1, 2) {
		// No line holds a line break, so one can stand in for an escaped pipe.
		line = strings.ReplaceAll(line, `\|`, "\n")
		row := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
		for i, cell := range row {
			row[i] = strings.TrimSpace(strings.ReplaceAll(cell, "\n", "|"))
		}
		rows = append(rows, row)
	}
	return rows
}

func tableCell(source string, style paint.Style) paint.Line {
	if d, root := parse(source); root.HasChildren() && root.FirstChild().Kind() == ast.KindParagraph {
		return paint.Join(d.inline([]paint.Line{nil}, root.FirstChild(), style)...)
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
