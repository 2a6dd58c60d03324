package graphics

import (
	"fmt"
	"image"

	"pawnterm/protocol/board"
)

// floating is a dragged piece in a kitty terminal, which can lay one picture over
// others. So a drag sends no pixels, only where the piece now is.
type floating struct {
	piece board.Piece
	size  int
	at    image.Point // its top left corner, in pixels of the screen
}

// floatingID is below the ids of tiles.
const floatingID = 1

// liftHeld takes the dragged piece out of tiles. It returns none if text covers a part of it.
func liftHeld(tiles []Placed, cell image.Point) (f floating) {
	area := 0
	for i, p := range tiles {
		if p.Held.Kind == board.None {
			continue
		}
		f = floating{p.Held, p.PieceSize, Pixels(p.At, cell).Add(p.HeldAt)}
		part := image.Rect(0, 0, f.size, f.size).Add(p.HeldAt).Intersect(image.Rectangle{Max: Pixels(p.Cells, cell)})
		area += part.Dx() * part.Dy()
		tiles[i].Held, tiles[i].HeldAt = board.Piece{}, image.Point{}
	}
	if area < f.size*f.size {
		return floating{}
	}
	return f
}

func (s *Screen) appendFloating(out []byte, next floating, moveTo cursorMove) []byte {
	was := s.floating
	switch s.floating = next; {
	case next == was:
		return out
	case next == floating{}:
		return fmt.Appendf(out, kittyRemove, floatingID, floatingID)
	case next.piece != was.piece || next.size != was.size:
		out = s.png.appendStore(out, floatingID, s.painter.sprite(next.piece))
	}
	cell := s.painter.look.Graphics.Cell
	out = moveTo(out, image.Pt(next.at.X/cell.X, next.at.Y/cell.Y))
	return fmt.Appendf(out, kittyFloat, floatingID, floatingID, next.at.X%cell.X, next.at.Y%cell.Y)
}
