// Package widget draws the parts of a screen, each into any rectangle: the
// board, the players and their clocks, the moves, and the protocol panel.
package widget

import (
	"pawnterm/ui/art"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

// The styles of text.
var (
	Plain   = canvas.Style{}
	Strong  = canvas.Style{Bold: true}
	Muted   = canvas.Style{Fg: theme.Muted}
	Accent  = canvas.Style{Fg: theme.Accent, Bold: true}
	Good    = canvas.Style{Fg: theme.Good}
	Warn    = canvas.Style{Fg: theme.Warn}
	Bad     = canvas.Style{Fg: theme.Bad}
	Chosen  = canvas.Style{Fg: theme.OnAccent, Bg: theme.AccentFill}
	Alarm   = canvas.Style{Bg: theme.LowTime}
	Resting = canvas.Style{Fg: theme.OnSurface, Bg: theme.Surface}
)

// Stamp draws a sprite in one colour, its top at pixel row top, and returns
// the column after it.
func Stamp(a canvas.Area, x, top int, sprite art.Sprite, style canvas.Style) int {
	for y := top / 2; 2*y < top+len(sprite); y++ {
		for column := range sprite.Width() {
			upper, lower := sprite.At(column, 2*y-top), sprite.At(column, 2*y+1-top)
			a.Put(x+column, y, canvas.Inked(upper == art.Body, lower == art.Body, style))
		}
	}
	return x + sprite.Width()
}
