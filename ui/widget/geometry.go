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
	scale := Scale(min((height-1)/8, ((width-labelColumns)/8-1)/2))
	if scale > 0 && scale.Size().Y > height {
		scale--
	}
	return max(0, scale)
}

// Size is the room that the board and its labels take.
func (s Scale) Size() image.Point {
	size := image.Pt(labelColumns+8*s.Columns(), 8*int(s)+1)
	if s.straddles() {
		size.Y++
	}
	return size
}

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

// straddles reports whether ranks are shifted by half a row, so that a square
// two rows high still has a middle row for its glyph.
func (s Scale) straddles() bool { return s == 2 }

// Geometry is where the squares were drawn.
type Geometry struct {
	origin image.Point // of the top left square, on the screen
	scale  Scale
	bottom protocol.Side
}

// Squares is all of them together. It is empty if there is no board.
func (g Geometry) Squares() image.Rectangle {
	return image.Rect(0, 0, 8*g.scale.Columns(), g.scale.Size().Y-1).Add(g.origin)
}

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

// SquaresAt lists the squares in a cell of the screen: none, one, or two where
// a cell shows the edges of two ranks.
func (g Geometry) SquaresAt(cell image.Point) []board.Square {
	at := cell.Sub(g.origin)
	if g.scale == 0 || at.X < 0 || at.Y < 0 || at.X >= 8*g.scale.Columns() {
		return nil
	}
	first, last := at.Y/int(g.scale), at.Y/int(g.scale)
	if g.scale.straddles() && at.Y%2 == 0 {
		first--
	}
	var squares []board.Square
	for row := max(0, first); row <= min(7, last); row++ {
		squares = append(squares, SquareFor(g.bottom, at.X/g.scale.Columns(), row))
	}
	return squares
}

// Centre is the middle cell of a square, on the screen.
func (g Geometry) Centre(square board.Square) image.Point {
	column, row := PlaceOf(g.bottom, square)
	return g.origin.Add(image.Pt(column*g.scale.Columns()+int(g.scale), row*int(g.scale)+int(g.scale)/2))
}
