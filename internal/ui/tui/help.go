package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"

	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// helpColumn is the width of one column of the help.
const helpColumn = 37

// help lists every action, in as many columns as fit.
func (m *model) help() {
	blocks := lists.Map(m.topics(), topic.helpLines)
	m.open(&sheet{title: "Every action", width: 3*helpColumn + 4, body: func(width int) []paint.Line {
		columns := make([][]paint.Line, max(width/helpColumn, 1))
		for _, block := range blocks {
			heights := lists.Map(columns, func(column []paint.Line) int { return len(column) })
			shortest := slices.Index(heights, slices.Min(heights))
			columns[shortest] = append(columns[shortest], block...)
		}
		moving := paint.Muted.Wrap("Move with arrows, h j k l, PgUp PgDn, Home End. Click, scroll and drag.", width)
		return append(paint.Columns(helpColumn, columns...), moving...)
	}})
}

// helpLines lists a topic's actions under its title, with an empty line after them.
func (t topic) helpLines() []paint.Line {
	bindings := lists.Map(t.actions, func(a action) key.Binding {
		names := strings.Join(lists.Map(a.keys, keyName), " ")
		return key.NewBinding(key.WithKeys(a.keys...), key.WithHelp(names, a.help))
	})
	view := help.Model{Styles: help.Styles{FullKey: paint.Style{Ink: paint.Accent}.Lipgloss().Width(12)}}
	lines := paint.Split(view.FullHelpView([][]key.Binding{bindings}))
	return slices.Concat([]paint.Line{paint.Plain.Bold(t.title)}, lines, []paint.Line{""})
}
