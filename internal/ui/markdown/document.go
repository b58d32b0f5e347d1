package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

// A Document is the source that a tree's nodes point into.
type Document []byte

// Parse reads Markdown.
func Parse(source string) (Document, ast.Node) {
	d := Document(strings.ReplaceAll(source, "\r\n", "\n"))
	return d, parser.New().Parse(d)
}

// TableRows returns the cells of a paragraph that is a pipe table, or nil.
// Goldmark's own tables drop the cells beyond the header's, and pad every row to
// its width, which a hostile text can make quadratic.
func (d Document) TableRows(n *ast.Paragraph) [][]string {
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
