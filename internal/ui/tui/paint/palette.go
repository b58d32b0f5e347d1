package paint

import (
	"image/color"

	"charm.land/lipgloss/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// An Ink is the role of a text's colour. Until a Palette is applied, each is
// carried by one of the terminal's 16 colours.
type Ink ansi.BasicColor

// The inks. Plain is the terminal's own, and Muted, Ghost and Faint are ever paler greys.
const (
	Plain  Ink = 0
	Muted      = Ink(ansi.BrightWhite)
	Ghost      = Ink(ansi.White)
	Faint      = Ink(ansi.BrightBlack)
	Accent     = Ink(ansi.Blue)
	Green      = Ink(ansi.Green)
	Yellow     = Ink(ansi.Yellow)
	Red        = Ink(ansi.Red)
	Violet     = Ink(ansi.Magenta)
	Cyan       = Ink(ansi.Cyan)
)

// A Fill is the role of a background. It is carried as an Ink is.
type Fill ansi.BasicColor

// The fills.
const (
	NoFill   Fill = 0
	Surface       = Fill(ansi.BrightBlack)
	Selected      = Fill(ansi.White)
	Primary       = Fill(ansi.Blue)
)

// A Palette gives inks and fills their colours. The zero one reads on any
// background: it has only the terminal's own colours, and reverses what is selected.
type Palette struct {
	background  color.Color
	inks, fills [16]color.Color
}

// For returns a palette for a terminal with this background. Unless it has true
// colour the selection is grey, since 256 colours hold no faint tints.
func For(background color.Color, trueColour bool) Palette {
	pick := lipgloss.LightDark(uv.BackgroundColorEvent{Color: background}.IsDark())
	hue := func(onLight, onDark string) color.Color { return pick(lipgloss.Color(onLight), lipgloss.Color(onDark)) }
	// greys[n] lies n percent of the way from the background to its opposite.
	greys := lipgloss.Blend1D(101, background, hue("#000000", "#ffffff"))

	p := Palette{background: background}
	p.inks = [16]color.Color{
		Muted:  greys[62],
		Ghost:  greys[44],
		Faint:  greys[26],
		Accent: hue("#1d56c9", "#82aaff"),
		Green:  hue("#15733a", "#7fd491"),
		Yellow: hue("#8f5b00", "#f0c674"),
		Red:    hue("#c42533", "#ff8087"),
		Violet: hue("#7a3fcb", "#c8a0ff"),
		Cyan:   hue("#086c7d", "#6fcfdc"),
	}
	p.fills = [16]color.Color{Surface: greys[6], Selected: greys[15], Primary: p.inks[Accent]}
	if trueColour {
		p.fills[Selected] = lipgloss.Blend1D(101, background, p.inks[Accent])[20]
	}
	return p
}

// apply replaces the roles in a cell's style with colours.
func (p *Palette) apply(style *uv.Style) {
	fg, _ := style.Fg.(ansi.BasicColor)
	bg, _ := style.Bg.(ansi.BasicColor)
	ink, fill := Ink(fg), Fill(bg)
	style.Bg = p.fills[fill]
	switch {
	case p.background != nil && fill == Primary:
		style.Fg = p.background
	case p.background != nil:
		style.Fg = p.inks[ink]
	case fill == Selected || fill == Primary:
		style.Fg = nil
		style.Attrs |= uv.AttrReverse
	case ink == Muted || ink == Ghost || ink == Faint:
		style.Fg = nil
		style.Attrs |= uv.AttrFaint
	}
}
