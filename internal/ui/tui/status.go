package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/dipper/dipper/internal/ui/tui/paint"
)

// newsStays is how long good news covers the hints.
const newsStays = 3 * time.Second

// A status is what the last lines of the screen have to tell. A warning stays
// until the next key or click.
type status struct {
	news string
	// warnings come newest first.
	warnings []string
	// warningCut is true if the last frame had room for only a part of the warning.
	warningCut bool
}

func (s *status) clear() { *s = status{} }

func (m *model) say(news string) {
	m.status.news = news
	m.pending = append(m.pending, tea.Tick(newsStays, func(time.Time) tea.Msg {
		return effect(func() {
			if m.status.news == news {
				m.status.news = ""
			}
		})
	}))
}

func (s *status) warning() string { return strings.Join(s.warnings, "\n") }

// warn shows a warning once, however often the screen is read again.
func (m *model) warn(warning string) {
	warning = capitalize(warning)
	if !slices.Contains(m.status.warnings, warning) {
		m.status.warnings = slices.Insert(m.status.warnings, 0, warning)
	}
}

// fail shows why something that the person asked for was not done.
func (m *model) fail(err error) {
	m.open(&sheet{title: "Not done", body: func(width int) []paint.Line { return errorLines(err, width) }})
}

func (m *model) showText(title, s string) {
	m.open(&sheet{title: title, body: func(width int) []paint.Line { return paint.Plain.Wrap(s, width) }})
}

func (m *model) drawStatus(c *paint.Canvas) {
	var lines []paint.Line
	if len(m.status.warnings) > 0 {
		lines = paint.Hang(paint.Yellow.Bold("! "), paint.Yellow.Wrap(m.status.warning(), c.W-4))
		m.status.warningCut = len(lines) > c.H/4
		lines = firstLines(lines, c.H/4)
	}
	switch {
	case m.leaving:
		lines = append(lines, paint.Yellow.Text("… Finishing a write; quit again to stop it"))
	case m.running != "":
		lines = append(lines, paint.Join(paint.Muted.Text("… Running "), paint.Cyan.Text(m.running).Clip(c.W-26), paint.Space(2), keyHint("Esc", "Stop")))
	case m.writing > 0:
		lines = append(lines, paint.Muted.Text("… Working"))
	case m.status.news != "":
		lines = append(lines, paint.Green.Text("✓ "+m.status.news))
	}
	_, area := c.Top(c.H - len(lines))
	c.Fill(area, paint.NoFill)
	c.Lines(area.Inset(1, 0), lines)
	m.onClick(area, func() {})
}
