package widget

import (
	"math"

	"pawnterm/ui/art"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

// picture is a tile pixel by pixel.
type picture struct {
	tile
	sprite        art.Sprite
	width, height int
}

// cell shows pixel rows y and y+1.
func (p picture) cell(x, y int) canvas.Cell {
	ground := theme.Square(p.dark, p.Tint)
	switch {
	case p.occupied() && p.sprite.Width() > p.width:
		return p.quartersCell(x, y, ground)
	case p.Target && !p.occupied() && p.dotReach(x) > 0:
		return p.dotCell(x, y, ground)
	}
	return canvas.Halves(p.color(x, y), p.color(x, y+1), ground)
}

// quartersCell shows four pixels of a drawing that has two across each cell.
func (p picture) quartersCell(x, y int, ground theme.Role) canvas.Cell {
	quarters := 0
	for i := range 4 {
		if p.sprite.At(2*x+i%2, y+i/2) != art.Clear {
			quarters |= 1 << i
		}
	}
	glyph, body := []rune(" ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█")[quarters], theme.Pieces(p.black()).Body
	switch {
	case glyph == ' ':
		p.sprite = nil
		return canvas.Halves(p.color(x, y), p.color(x, y+1), ground)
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
func (p picture) dotReach(x int) int {
	const overhang = 0.3 // past the middle of its last column, which keeps it round
	radius, dx := float64(p.height/6)+overhang, float64(x-p.width/2)
	return int(math.Round(eighthsPerPixel * math.Sqrt(max(0, radius*radius-dx*dx))))
}

// dotCell draws in eighths, as a dot of so few pixels would be a box.
func (p picture) dotCell(x, y int, ground theme.Role) canvas.Cell {
	dot, middle := theme.Square(p.dark, theme.Target), p.height/2
	gap := max(y-middle, middle-y-2) // pixels between the cell and the middle; -1 if that is inside it
	switch filled := p.dotReach(x) - gap*eighthsPerPixel; {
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

func (p picture) color(x, y int) theme.Role {
	paint := theme.Pieces(p.black())
	switch tone := p.sprite.At(x, y); {
	case tone == art.Line:
		return paint.Line
	case tone == art.Body && p.shaded(x, y):
		return paint.Shade
	case tone == art.Body:
		return paint.Body
	case p.inCursor(x, y):
		return theme.Cursor
	case p.inTarget(x, y):
		return theme.Square(p.dark, theme.Target)
	}
	return theme.Square(p.dark, p.Tint)
}

// shaded lights pieces from the left: White's right edge is darker, Black's left edge lighter.
func (p picture) shaded(x, y int) bool {
	outward := 1
	if p.black() {
		outward = -1
	}
	depth := 1 + p.height/24
	return p.sprite.At(x+depth*outward, y) == art.Clear && p.sprite.At(x-outward, y) != art.Clear && p.sprite.At(x-2*outward, y) != art.Clear
}

func (p picture) fromCorner(x, y int) (dx, dy int) {
	return min(x, p.width-1-x), min(y, p.height-1-y)
}

func (p picture) inCursor(x, y int) bool {
	dx, dy := p.fromCorner(x, y)
	return p.Cursor && min(dx, dy) <= p.height/24 && max(dx, dy) < max(2, p.height/4)
}

// inTarget is a dot on an empty square, and the corners around a piece.
func (p picture) inTarget(x, y int) bool {
	if dx, dy := p.fromCorner(x, y); p.occupied() {
		return p.Target && dx+dy < (p.height+2)/4
	}
	dy := 2*y + 1 - p.height // in half pixels
	return p.Target && max(dy, -dy)*eighthsPerPixel/2 < p.dotReach(x)
}

// monoCell fills the side whose colour is the terminal's ink, and outlines the other.
func (p picture) monoCell(x, y int, lightTerminal bool) canvas.Cell {
	inked := func(y int) bool {
		switch {
		case p.sprite.At(x, y) == art.Clear:
			return p.inCursor(x, y) || p.inTarget(x, y)
		case p.black() == lightTerminal:
			return p.sprite.At(x, y) == art.Body
		}
		return p.sprite.IsEdge(x, y)
	}
	if !inked(y) && !inked(y+1) && p.sprite.At(x, y) == art.Clear && p.sprite.At(x, y+1) == art.Clear {
		if p.Tint == theme.Plain && p.dark != lightTerminal {
			return canvas.NewCell(' ', Plain)
		}
		return canvas.NewCell(p.texture(), Plain)
	}
	return canvas.Inked(inked(y), inked(y+1), Plain)
}
