package paint

import (
	"fmt"
	"image/color"
	"strings"
)

// A Palette gives styles their looks, as parameters of the SGR sequence.
type Palette struct {
	inks  [inks]string
	fills [Primary + 1]string
	// reversed is true if the strong fills swap the terminal's own two colours.
	reversed bool
}

// Basic returns a palette that reads on any background and needs no colour: it
// has only the terminal's own, and reverses what is selected.
func Basic() Palette {
	return Palette{
		inks:     [inks]string{Muted: "2", Ghost: "2", Faint: "2", Accent: "34", Green: "32", Yellow: "33", Red: "31", Violet: "35", Cyan: "36"},
		fills:    [Primary + 1]string{Selected: "7", Primary: "7"},
		reversed: true,
	}
}

// For returns a palette for a terminal with this background. Unless it has true
// colour the selection is grey, since 256 colours hold no faint tints.
func For(background color.Color, trueColour bool) Palette {
	r, g, b, _ := background.RGBA()
	ground := rgb(r>>8<<16 | g>>8<<8 | b>>8)
	opposite := rgb(0xffffff)
	hues := [inks]rgb{Accent: 0x82aaff, Green: 0x7fd491, Yellow: 0xf0c674, Red: 0xff8087, Violet: 0xc8a0ff, Cyan: 0x6fcfdc}
	if light := 299*r+587*g+114*b > 500*0xffff; light {
		opposite = 0
		hues = [inks]rgb{Accent: 0x1d56c9, Green: 0x15733a, Yellow: 0x8f5b00, Red: 0xc42533, Violet: 0x7a3fcb, Cyan: 0x086c7d}
	}
	hues[Muted], hues[Ghost], hues[Faint] = ground.toward(opposite, 62), ground.toward(opposite, 44), ground.toward(opposite, 26)

	var p Palette
	for ink := Muted; ink < inks; ink++ {
		p.inks[ink] = "38;2;" + hues[ink].String()
	}
	p.fills[Surface] = "48;2;" + ground.toward(opposite, 6).String()
	p.fills[Selected] = "48;2;" + ground.toward(opposite, 15).String()
	if trueColour {
		p.fills[Selected] = "48;2;" + ground.toward(hues[Accent], 20).String()
	}
	p.fills[Primary] = "48;2;" + hues[Accent].String() + ";38;2;" + ground.String()
	return p
}

type rgb uint32

func (c rgb) String() string { return fmt.Sprintf("%d;%d;%d", uint8(c>>16), uint8(c>>8), uint8(c)) }

func (c rgb) toward(other rgb, percent rgb) (mixed rgb) {
	for shift := 0; shift < 24; shift += 8 {
		mixed |= ((c>>shift&0xff)*(100-percent) + (other>>shift&0xff)*percent) / 100 << shift
	}
	return mixed
}

func (p Palette) write(b *strings.Builder, st Style) {
	b.WriteString("\x1b[0")
	add := func(on bool, parameter string) {
		if on && parameter != "" {
			b.WriteByte(';')
			b.WriteString(parameter)
		}
	}
	add(st.Bold, "1")
	add(st.Italic, "3")
	add(st.Underline, "4")
	add(!p.reversed || st.Fill < Selected, p.inks[st.Ink])
	add(true, p.fills[st.Fill])
	b.WriteByte('m')
}
