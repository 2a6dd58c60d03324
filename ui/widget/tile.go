package widget

import (
	"slices"

	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/ui/art"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

// tile is all that decides how a square looks.
type tile struct {
	Spot
	dark bool
}

func (t tile) black() bool { return t.Piece.Side == protocol.Black }

func (t tile) occupied() bool { return t.Piece.Kind != board.None }

// render returns the square's cells, row after row, without a piece that is a glyph.
func (t tile) render(look *theme.Look, scale Scale) []canvas.Cell {
	if !showsArt(look, scale) {
		return t.renderBehindGlyph(look, scale)
	}
	var sprite art.Sprite
	if t.occupied() {
		sprite = art.Piece(int(t.Piece.Kind-board.Pawn), int(scale))
	}
	picture := picture{tile: t, sprite: sprite, width: scale.Columns(), height: 2 * int(scale)}
	cells := make([]canvas.Cell, 0, scale.Columns()*int(scale))
	for y := 0; y < picture.height; y += 2 {
		for x := range picture.width {
			if look.Mono {
				cells = append(cells, picture.monoCell(x, y, look.Light))
			} else {
				cells = append(cells, canvas.Halves(picture.color(x, y), picture.color(x, y+1), theme.Square(t.dark, t.Tint)))
			}
		}
	}
	return cells
}

func (t tile) renderBehindGlyph(look *theme.Look, scale Scale) []canvas.Cell {
	ground := t.glyphGround()
	cells := slices.Repeat([]canvas.Cell{canvas.NewCell(' ', canvas.Style{Bg: ground})}, scale.Columns()*int(scale))
	middle := int(scale)/2*scale.Columns() + int(scale)
	flank := func(left, right rune, fg theme.Role) {
		style := canvas.Style{Fg: fg, Bg: ground, Bold: true}
		cells[middle-1], cells[middle+1] = canvas.NewCell(left, style), canvas.NewCell(right, style)
	}
	switch {
	case t.Cursor:
		flank('[', ']', theme.Cursor)
	case look.Mono && t.Target && t.occupied():
		flank('(', ')', theme.Default)
	case look.Mono && t.Tint != theme.Plain:
		flank(t.texture(), t.texture(), theme.Default)
	}
	if t.Target && !t.occupied() {
		cells[middle] = canvas.NewCell([]rune(look.Dot)[0], canvas.Style{Fg: theme.Square(t.dark, theme.Target), Bg: ground})
	}
	return cells
}

// glyphGround tints a piece that can be taken, as a glyph leaves no room for a ring.
func (t tile) glyphGround() theme.Role {
	if t.Target && t.occupied() {
		return theme.Square(t.dark, theme.Selected)
	}
	return theme.Square(t.dark, t.Tint)
}

func (t tile) glyph(look *theme.Look) (string, canvas.Style) {
	text := Figure(look, t.Piece.Kind)
	letter := len(text) == 1
	if letter && t.black() {
		text = [...]string{"", "p", "n", "b", "r", "q", "k"}[t.Piece.Kind]
	}
	// Many terminals turn bold black into grey.
	return text, canvas.Style{Fg: theme.Pieces(t.black()).Body, Bg: t.glyphGround(), Bold: letter && !t.black()}
}

// texture stands in for a tint where there are no colours.
func (t tile) texture() rune {
	return [...]rune{theme.Plain: '░', theme.LastMove: ':', theme.Selected: '*', theme.Premove: '~', theme.Check: '!'}[t.Tint]
}

// picture is a tile pixel by pixel.
type picture struct {
	tile
	sprite        art.Sprite
	width, height int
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
	dx, dy, diameter := 2*x+1-p.width, 2*y+1-p.height, max(5, p.height/3)
	if p.height < 12 {
		diameter = 3
	}
	return p.Target && dx*dx+dy*dy < diameter*diameter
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
