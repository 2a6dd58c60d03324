package widget

import (
	"image"

	"pawnterm/ui/canvas"
	"pawnterm/ui/graphics"
	"pawnterm/ui/theme"
)

// pictureMargin is the columns on each side of a board of pictures.
const pictureMargin = 1

// fitPicture is the largest board of pictures that fits, if the
// terminal shows them. Its squares are whole cells, and as near to square as those allow.
func fitPicture(look *theme.Look, width, height int) (Geometry, bool) {
	// Half a row is worth having only on a small board, such as the one at 80x24.
	const smallHalfRows = 5
	const leastHalfRows = 4 // below that, glyphs are as good
	cell := look.Graphics.Cell
	for halfRows := height / 4; halfRows >= leastHalfRows && look.HasPictures(); halfRows-- {
		if halfRows%2 == 1 && (halfRows != smallHalfRows || !look.Graphics.PixelMouse) {
			continue
		}
		pixels := halfRows * cell.Y / 2
		g := Geometry{columns: (pixels + cell.X/2) / cell.X, halfRows: halfRows, cell: cell}
		if g.size().X > width && 10*(g.columns-1)*cell.X >= 9*pixels { // a little narrow is better than much smaller
			g.columns--
		}
		if g.columns > 0 && g.size().X <= width && max(pixels, g.columns*cell.X) <= graphics.MaxSquare {
			return g, true
		}
	}
	return Geometry{}, false
}

// size is the room that a picture takes, with its margins. Its labels are inside it.
func (g Geometry) size() image.Point { return g.Squares().Size().Add(image.Pt(2*pictureMargin, 0)) }

func (t tile) square() graphics.Square {
	return graphics.Square{Dark: t.dark, Piece: t.Piece, Tint: t.Tint, Target: t.Target, Cursor: t.Cursor}
}

// edge is how many pixels down the board a rank begins.
func (g Geometry) edge(rank int) int { return rank * g.halfRows * g.cell.Y / 2 }

func (g Geometry) pieceSize() int { return min(g.columns*g.cell.X, g.edge(1)) }

// tile is some rows of a file, from the row top down, with the one or two squares that they show.
func (g Geometry) tile(top, rows int, squares ...graphics.Square) graphics.Tile {
	t := graphics.Tile{Cells: image.Pt(g.columns, rows), PieceSize: g.pieceSize()}
	for i, square := range squares {
		rank := 2*top/g.halfRows + i
		square.Rect = image.Rect(0, g.edge(rank), g.columns*g.cell.X, g.edge(rank+1)).Sub(image.Pt(0, top*g.cell.Y))
		t.Squares[i] = square
	}
	return t
}

// drawPicture makes a tile of each square's own rows, and of each row that two squares share.
func (g Geometry) drawPicture(a canvas.Area, spots *Spots, drag *Drag) {
	var squares [8][8]graphics.Square // by column and row
	for column := range squares {
		for row := range squares[column] {
			square := SquareFor(g.bottom, column, row)
			squares[column][row] = tile{spots[square], !square.Light()}.square()
		}
	}
	for i := range 8 {
		square := SquareFor(g.bottom, i, i)
		squares[0][i].Rank, squares[i][7].File = '1'+rune(square.Rank()), 'a'+rune(square.File())
	}
	var held image.Rectangle
	if drag != nil {
		held = g.heldRect(drag.To, a.Look().Graphics.PixelMouse)
		column, row := PlaceOf(g.bottom, drag.From)
		squares[column][row].Lifted = true
		if over, ok := g.SquareAt(drag.To); ok && spots[over].Target {
			column, row = PlaceOf(g.bottom, over)
			squares[column][row].Hover = true
		}
	}
	corner := g.origin.Sub(a.Rect.Min)
	for top := 0; top < g.Squares().Dy(); {
		first, last := 2*top/g.halfRows, (2*top+1)/g.halfRows
		rows := g.halfRows / 2
		if first != last {
			rows = 1
		}
		for column := range squares {
			at := image.Pt(column*g.columns, top)
			t := g.tile(top, rows, squares[column][first:last+1]...)
			if reach := held.Sub(graphics.Pixels(at, g.cell)); reach.Overlaps(image.Rectangle{Max: graphics.Pixels(t.Cells, g.cell)}) {
				t.Held, t.HeldAt = spots[drag.From].Piece, reach.Min
			}
			a.Picture(corner.X+at.X, corner.Y+at.Y, t)
		}
		top += rows
	}
}

// heldRect is the pixels of the board that a piece under the mouse covers. It stays on the board.
func (g Geometry) heldRect(p Pointer, exact bool) image.Rectangle {
	if !exact {
		p.Pixel = g.cell.Div(2)
	}
	size, board := g.pieceSize(), graphics.Pixels(g.Squares().Size(), g.cell)
	at := graphics.Pixels(p.Cell.Sub(g.origin), g.cell).Add(p.Pixel).Sub(image.Pt(size/2, size/2))
	return image.Rect(0, 0, size, size).Add(image.Pt(min(max(at.X, 0), board.X-size), min(max(at.Y, 0), board.Y-size)))
}
