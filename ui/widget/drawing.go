package widget

import (
	"math"

	"pawnterm/ui/art"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

// drawing is a tile pixel by pixel, in block characters.
type drawing struct {
	tile
	sprite        art.Sprite
	width, height int
}

// cell shows pixel rows y and y+1.
func (d drawing) cell(x, y int) canvas.Cell {
	ground := theme.Square(d.dark, d.Tint)
	switch {
	case d.occupied() && d.sprite.Width() > d.width:
		return d.quartersCell(x, y, ground)
	case d.Target && !d.occupied() && d.dotReach(x) > 0:
		return d.dotCell(x, y, ground)
	}
	return canvas.Halves(d.color(x, y), d.color(x, y+1), ground)
}

// quartersCell shows four pixels of a drawing that has two across each cell.
func (d drawing) quartersCell(x, y int, ground theme.Role) canvas.Cell {
	quarters := 0
	for i := range 4 {
		if d.sprite.At(2*x+i%2, y+i/2) != art.Clear {
			quarters |= 1 << i
		}
	}
	glyph, body := []rune(" ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█")[quarters], theme.Pieces(d.black()).Body
	switch {
	case glyph == ' ':
		d.sprite = nil
		return canvas.Halves(d.color(x, y), d.color(x, y+1), ground)
	case glyph == '█' && y == 0:
		glyph = '▇' // a small drawing has no row to spare, but must not touch the square above
	case glyph == '█':
		return canvas.Halves(body, body, ground)
	}
	return canvas.NewCell(glyph, canvas.Style{Fg: body, Bg: ground})
}

// eighthsPerPixel is how finely the blocks from ▁ to ▇ cut a pixel's height.
const eighthsPerPixel = 4

// dotReach is how far a target's dot goes above and below the middle in column x, in eighths of a cell.
func (d drawing) dotReach(x int) int {
	const overhang = 0.3 // past the middle of its last column, which keeps it round
	radius, dx := float64(d.height/6)+overhang, float64(x-d.width/2)
	return int(math.Round(eighthsPerPixel * math.Sqrt(max(0, radius*radius-dx*dx))))
}

// dotCell draws in eighths, as a dot of so few pixels would be a box.
func (d drawing) dotCell(x, y int, ground theme.Role) canvas.Cell {
	dot, middle := theme.Square(d.dark, theme.Target), d.height/2
	gap := max(y-middle, middle-y-2) // pixels between the cell and the middle; -1 if that is inside it
	switch filled := d.dotReach(x) - gap*eighthsPerPixel; {
	case filled <= 0:
		return canvas.Halves(ground, ground, ground)
	case filled >= 8 || gap < 0:
		return canvas.Halves(dot, dot, ground)
	case y < middle:
		return canvas.NewCell([]rune(eighths)[filled], canvas.Style{Fg: dot, Bg: ground})
	default:
		return canvas.NewCell([]rune(eighths)[8-filled], canvas.Style{Fg: ground, Bg: dot})
	}
}

func (d drawing) color(x, y int) theme.Role {
	paint := theme.Pieces(d.black())
	switch tone := d.sprite.At(x, y); {
	case tone == art.Line:
		return paint.Line
	case tone == art.Body && d.shaded(x, y):
		return paint.Shade
	case tone == art.Body:
		return paint.Body
	case d.inCursor(x, y):
		return theme.Cursor
	case d.inTarget(x, y):
		return theme.Square(d.dark, theme.Target)
	}
	return theme.Square(d.dark, d.Tint)
}

// shaded lights pieces from the left: White's right edge is darker, Black's left edge lighter.
func (d drawing) shaded(x, y int) bool {
	outward := 1
	if d.black() {
		outward = -1
	}
	depth := 1 + d.height/24
	return d.sprite.At(x+depth*outward, y) == art.Clear && d.sprite.At(x-outward, y) != art.Clear && d.sprite.At(x-2*outward, y) != art.Clear
}

func (d drawing) fromCorner(x, y int) (dx, dy int) {
	return min(x, d.width-1-x), min(y, d.height-1-y)
}

func (d drawing) inCursor(x, y int) bool {
	dx, dy := d.fromCorner(x, y)
	return d.Cursor && min(dx, dy) <= d.height/24 && max(dx, dy) < max(2, d.height/4)
}

// inTarget is a dot on an empty square, and the corners around a piece.
func (d drawing) inTarget(x, y int) bool {
	if dx, dy := d.fromCorner(x, y); d.occupied() {
		return d.Target && dx+dy < (d.height+2)/4
	}
	dy := 2*y + 1 - d.height // in half pixels
	return d.Target && max(dy, -dy)*eighthsPerPixel/2 < d.dotReach(x)
}

// monoCell fills the side whose colour is the terminal's ink, and outlines the other.
func (d drawing) monoCell(x, y int, lightTerminal bool) canvas.Cell {
	inked := func(y int) bool {
		switch {
		case d.sprite.At(x, y) == art.Clear:
			return d.inCursor(x, y) || d.inTarget(x, y)
		case d.black() == lightTerminal:
			return d.sprite.At(x, y) == art.Body
		}
		return d.sprite.IsEdge(x, y)
	}
	if !inked(y) && !inked(y+1) && d.sprite.At(x, y) == art.Clear && d.sprite.At(x, y+1) == art.Clear {
		if d.Tint == theme.Plain && d.dark != lightTerminal {
			return canvas.NewCell(' ', Plain)
		}
		return canvas.NewCell(d.texture(), Plain)
	}
	return canvas.Inked(inked(y), inked(y+1), Plain)
}
