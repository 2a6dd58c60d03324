package theme

import (
	"image/color"
	"math"

	"github.com/charmbracelet/x/ansi"
)

// reduceToCube moves every colour to one of the 256. The cube has no soft
// colours, so a mark mixed with its square would turn to mud: marks are opaque,
// and each takes a colour that no square or other mark has.
func (l *Look) reduceToCube(t Theme) {
	var taken [256]bool
	take := func(want color.RGBA) ansi.IndexedColor {
		index := nearest(want, &taken)
		taken[index] = true
		return index
	}
	for i, role := range [...]Role{Square(false, Plain), Square(true, Plain), Frame} {
		if t.cube[i] != 0 {
			l.colors[role] = ansi.IndexedColor(t.cube[i])
		}
		l.colors[role] = take(toRGBA(l.colors[role]))
	}
	const lightestMark = 150 // White's pieces must show on it
	for i, mark := range [...]color.RGBA{t.LastMove, t.Selected, t.Premove, t.Check, withLuma(t.Selected, 55)} {
		tint, index := LastMove+Tint(i), take(withLuma(mark, min(luma(mark), lightestMark)))
		l.colors[Square(false, tint)], l.colors[Square(true, tint)] = index, index
	}
	for role, c := range l.colors[:squares] {
		if c != nil {
			l.colors[role] = nearest(toRGBA(c), &[256]bool{})
		}
	}
}

// nearest passes over the first 16 colours, which each terminal sets as it likes.
func nearest(want color.RGBA, taken *[256]bool) ansi.IndexedColor {
	best, least := 0, math.MaxInt
	for index := 16; index < len(taken); index++ {
		if d := distance(want, toRGBA(ansi.IndexedColor(index))); d < least && !taken[index] {
			best, least = index, d
		}
	}
	return ansi.IndexedColor(best)
}

// distance weighs lightness, which keeps text legible, apart from hue.
func distance(a, b color.RGBA) int {
	r, g, bl := int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B)
	light := luma(a) - luma(b)
	return 12*light*light + (r-g)*(r-g) + (g-bl)*(g-bl)
}

// basicColors is a board in the 16 colours. Its backgrounds are among the first
// eight, as the Linux console has no others.
type basicColors struct {
	light, dark, lastMove, selected, premove, accent ansi.BasicColor
}

var (
	warmBasics = basicColors{ansi.Yellow, ansi.Green, ansi.Cyan, ansi.Magenta, ansi.Blue, ansi.Yellow}
	coolBasics = basicColors{ansi.Cyan, ansi.Blue, ansi.Yellow, ansi.Green, ansi.Magenta, ansi.Cyan}
)

func (b basicColors) palette(lightTerminal bool) (c [roleCount]color.Color) {
	c[Accent], c[Good], c[Note], c[Warn], c[Bad] = b.accent, ansi.Green, ansi.Cyan, ansi.Yellow, ansi.Red
	if lightTerminal {
		c[Accent], c[Warn] = ansi.Blue, ansi.Magenta
	}
	c[AccentFill], c[OnAccent] = b.accent, ansi.Black
	c[whitePiece], c[whiteShade], c[whiteLine] = ansi.BrightWhite, ansi.BrightWhite, ansi.White
	c[blackPiece], c[blackShade], c[blackLine] = ansi.Black, ansi.Black, ansi.BrightBlack
	c[Frame], c[Cursor] = b.dark, ansi.Red
	for _, dark := range []bool{false, true} {
		c[Square(dark, LastMove)], c[Square(dark, Selected)] = b.lastMove, b.selected
		c[Square(dark, Premove)], c[Square(dark, Check)], c[Square(dark, Target)] = b.premove, ansi.Red, ansi.Magenta
	}
	c[Square(false, Plain)], c[Square(true, Plain)] = b.light, b.dark
	return c
}
