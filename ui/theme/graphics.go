package theme

import (
	"image"
	"image/color"
)

// GraphicsProtocol is a way to send pictures to a terminal.
type GraphicsProtocol uint8

// The protocols.
const (
	NoGraphics GraphicsProtocol = iota
	Sixel
	Kitty
)

// Graphics is what a terminal has said about pictures. The zero value is text only.
type Graphics struct {
	Protocol   GraphicsProtocol
	Cell       image.Point // in pixels
	Colors     int         // that one picture may have
	PixelMouse bool        // the mouse is reported to the pixel, not only to the cell
}

// PictureColors is a theme for a board that is a picture. Its pieces have
// outlines, so its squares can be lighter than those of text.
type PictureColors struct {
	Light, Dark, White, Black, Cursor color.RGBA
	// Marks are translucent, and laid over a square.
	Marks [tintCount]color.NRGBA
}

// HasPictures reports whether boards are drawn as pictures.
func (l *Look) HasPictures() bool { return l.Graphics.Protocol != NoGraphics }

func (t Theme) pictureColors() PictureColors {
	c := PictureColors{Light: t.Light, Dark: t.Dark, White: t.White, Black: t.Black, Cursor: rgb(0x1040e0)}
	if t.bright != [2]uint32{} {
		c.Light, c.Dark = rgb(t.bright[0]), rgb(t.bright[1])
	}
	mark := func(tint Tint, over color.RGBA, percent int) {
		c.Marks[tint] = color.NRGBA{R: over.R, G: over.G, B: over.B, A: uint8(255 * min(percent+t.thicken, 100) / 100)}
	}
	mark(LastMove, t.LastMove, 58)
	mark(Selected, mix(t.Selected, t.Black, 20), 62)
	mark(Premove, t.Premove, 62)
	mark(Check, t.Check, 100)
	mark(Target, mix(t.Selected, t.Black, 35), 62)
	return c
}
