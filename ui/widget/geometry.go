package widget

import (
	"image"

	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// Scale is the height of a square in rows. A square is 2*Scale+1 columns wide:
// about square on screen, and with a middle column for glyphs and labels.
type Scale int

const labelColumns = 2

// FitScale is the largest board that fits, labels included, or 0 if none does.
func FitScale(width, height int) Scale {
	return Scale(max(0, min((height-1)/8, ((width-labelColumns)/8-1)/2)))
}

// Size is the room that the board and its labels take.
func (s Scale) Size() image.Point { return image.Pt(labelColumns+8*s.Columns(), 8*int(s)+1) }

// framedIn reports whether there is room for a frame too, where one looks well.
func (s Scale) framedIn(width, height int) bool {
	return s > 2 && s.Size().X+2 <= width && s.Size().Y+2 <= height
}

// sizeIn is Size with the frame, if that fits.
func (s Scale) sizeIn(width, height int) image.Point {
	if s.framedIn(width, height) {
		return s.Size().Add(image.Pt(2, 2))
	}
	return s.Size()
}

// Columns is the width of a square.
func (s Scale) Columns() int { return 2*int(s) + 1 }

// Geometry is where the squares were drawn.
type Geometry struct {
	origin   image.Point // of the top left square, on the screen
	columns  int         // of a square
	halfRows int         // of a square; odd only where the mouse tells which half of a row it is in
	cell     image.Point // in pixels, if the board is a picture
	bottom   protocol.Side
}

// Pointer is where the mouse is.
type Pointer struct {
	Cell  image.Point
	Pixel image.Point // within the cell, where the terminal says
}

// Squares is all of them together. It is empty if there is no board.
func (g Geometry) Squares() image.Rectangle {
	return image.Rect(0, 0, 8*g.columns, 4*g.halfRows).Add(g.origin)
}

// IsPicture reports whether the board is a picture, and not text.
func (g Geometry) IsPicture() bool { return g.cell != image.Point{} }

// SquareFor is the square shown in a column and a row, both from 0 to 7, with
// the given side at the bottom.
func SquareFor(bottom protocol.Side, column, row int) board.Square {
	if bottom == protocol.Black {
		return board.SquareAt(7-column, row)
	}
	return board.SquareAt(column, 7-row)
}

// PlaceOf is the inverse of SquareFor.
func PlaceOf(bottom protocol.Side, square board.Square) (column, row int) {
	if bottom == protocol.Black {
		return 7 - square.File(), square.Rank()
	}
	return square.File(), 7 - square.Rank()
}

// SquareAt is the square that is drawn under the mouse, if any is.
func (g Geometry) SquareAt(p Pointer) (board.Square, bool) {
	if !p.Cell.In(g.Squares()) {
		return 0, false
	}
	at := p.Cell.Sub(g.origin)
	halfRow := 2 * at.Y
	if p.Pixel.Y >= g.cell.Y/2 {
		halfRow++
	}
	return SquareFor(g.bottom, at.X/g.columns, halfRow/g.halfRows), true
}

// Centre is the middle cell of a square, on the screen.
func (g Geometry) Centre(square board.Square) image.Point {
	column, row := PlaceOf(g.bottom, square)
	return g.origin.Add(image.Pt(column*g.columns+g.columns/2, (row*g.halfRows+g.halfRows/2)/2))
}
