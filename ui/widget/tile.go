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
	if !showsArt(look, scale) || scale == art.MinRows && t.Target && !t.occupied() && !t.Cursor { // there the best dot is a glyph
		return t.renderBehindGlyph(look, scale)
	}
	if scale == art.TinyRows {
		return t.renderTiny()
	}
	var sprite art.Sprite
	if t.occupied() {
		sprite = art.Piece(int(t.Piece.Kind-board.Pawn), int(scale))
	}
	d := drawing{tile: t, sprite: sprite, width: scale.Columns(), height: 2 * int(scale)}
	cells := make([]canvas.Cell, 0, scale.Columns()*int(scale))
	for y := 0; y < d.height; y += 2 {
		for x := range d.width {
			if look.Mono {
				cells = append(cells, d.monoCell(x, y, look.Light))
			} else {
				cells = append(cells, d.cell(x, y))
			}
		}
	}
	return cells
}

// renderTiny has no pixels to spare for marks, so a capture is a tint and the cursor is two bars.
func (t tile) renderTiny() (cells []canvas.Cell) {
	const columns, middle = 2*art.TinyRows + 1, art.TinyRows
	ground, dot := t.glyphGround(), theme.Square(t.dark, theme.Target)
	for row := range art.TinyRows {
		glyphs := slices.Repeat([]rune{' '}, columns)
		if t.occupied() {
			glyphs = []rune(art.Tiny(int(t.Piece.Kind-board.Pawn), row))
		}
		for x, glyph := range glyphs {
			style := canvas.Style{Fg: theme.Pieces(t.black()).Body, Bg: ground}
			switch {
			case !t.Cursor:
			case x == 0:
				glyph, style.Fg = '▌', theme.Cursor
			case x == columns-1:
				glyph, style.Fg = '▐', theme.Cursor
			}
			cells = append(cells, canvas.NewCell(glyph, style))
		}
	}
	if t.Target && !t.occupied() {
		cells[middle], cells[columns+middle] = canvas.NewCell('▂', canvas.Style{Fg: dot, Bg: ground}), canvas.NewCell('▆', canvas.Style{Fg: ground, Bg: dot})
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
		cells[middle] = canvas.NewCell([]rune(look.Dot)[0], canvas.Style{Fg: theme.Square(t.dark, theme.Target), Bg: ground, Bold: look.Style == theme.LetterPieces})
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
