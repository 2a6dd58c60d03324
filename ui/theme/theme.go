// Package theme turns a handful of chosen colours into all that a screen needs,
// for the terminal's colour depth and background.
package theme

import "image/color"

// Theme is the colours that a person chooses. The rest are mixed from them.
type Theme struct {
	Name         string
	Light, Dark  color.RGBA // the squares
	White, Black color.RGBA // the pieces
	// The marks, each laid over a square's own colour.
	LastMove, Selected, Premove, Check color.RGBA
	Accent                             color.RGBA // the running clock, keys, the chosen row

	// thicken is added to the marks' opacity, in percent, where they would turn to mud on the squares.
	thicken int
	// cube is the squares and the frame among the 256 colours, where the nearest ones are too garish.
	cube [3]uint8
	// bright is the squares in a picture, if they are not Light and Dark.
	bright [2]uint32
	// basic is the squares and marks among the 16 colours.
	basic basicColors
}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// Builtin lists the themes that come with pawnterm. The first is the default.
func Builtin() []Theme {
	walnut := Theme{
		Name: "walnut", Light: rgb(0xb08c62), Dark: rgb(0x866242), White: rgb(0xfffdf8), Black: rgb(0x16141a),
		LastMove: rgb(0xa4b028), Selected: rgb(0x3f8f5c), Premove: rgb(0x5f78c0), Check: rgb(0xf0241c), Accent: rgb(0xe2ac54),
		cube: [3]uint8{137, 94, 238}, bright: [2]uint32{0xeed8b4, 0xb48862}, basic: warmBasics,
	}
	slate := walnut.variant("slate", 0x7e96a8, 0x536e88, 0x74b6ea, [3]uint8{103, 60, 238})
	slate.bright = [2]uint32{0xdce3e8, 0x86a0b4}
	slate.LastMove, slate.Premove, slate.basic = rgb(0x88ac40), rgb(0xa070c8), coolBasics

	moss := walnut.variant("moss", 0x8a9a68, 0x527448, 0x9cc96c, [3]uint8{108, 65, 239})
	moss.bright = [2]uint32{0xececd0, 0x7c9a5c}
	moss.LastMove, moss.Selected, moss.Premove = rgb(0xc8a418), rgb(0x1088b0), rgb(0xa070c8)

	plum := walnut.variant("plum", 0x9f89b2, 0x745c92, 0xc9a0ee, [3]uint8{140, 97, 60})
	plum.bright = [2]uint32{0xe6dcf0, 0x9a80b6}
	plum.LastMove, plum.Premove, plum.basic = rgb(0xc8903c), rgb(0x3c8cd0), coolBasics

	// Marks on grey, apart in lightness or along blue-yellow, never only along red-green.
	colorblind := walnut.variant("colorblind", 0x929292, 0x686868, 0x56b4e9, [3]uint8{246, 242, 238})
	colorblind.bright = [2]uint32{0xdcdcdc, 0x989898}
	colorblind.LastMove, colorblind.Selected = rgb(0xd0a000), rgb(0x0060d0)
	colorblind.Premove, colorblind.Check, colorblind.basic = rgb(0x60d0f0), rgb(0x983000), coolBasics

	// A projector washes colours out, so these are saturated, under pure white and black.
	projector := walnut.variant("projector", 0x489ad8, 0x2464b0, 0xffc400, [3]uint8{32, 25, 238})
	projector.bright = [2]uint32{0xc4e0f8, 0x4888d0}
	projector.White, projector.Black = rgb(0xffffff), rgb(0x000000)
	projector.LastMove, projector.Selected, projector.Premove = rgb(0xe89000), rgb(0x00b040), rgb(0xd040d0)
	projector.basic, projector.thicken = coolBasics, 30

	return []Theme{walnut, slate, moss, plum, colorblind, projector}
}

func (t Theme) variant(name string, light, dark, accent uint32, cube [3]uint8) Theme {
	t.Name, t.Light, t.Dark, t.Accent, t.cube = name, rgb(light), rgb(dark), rgb(accent), cube
	return t
}

// WithSquares is t with other squares.
func (t Theme) WithSquares(light, dark color.RGBA) Theme {
	if light != t.Light || dark != t.Dark {
		t.Light, t.Dark, t.cube, t.bright = light, dark, [3]uint8{}, [2]uint32{}
	}
	return t
}
