package graphics

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"

	"github.com/charmbracelet/x/ansi/kitty"

	"pawnterm/protocol/board"
)

// In these commands q=2 asks for no answer, and C=1 leaves the cursor where it is.
const (
	// KittyQuestion sends one pixel that is not kept. A terminal that has the protocol answers OK.
	KittyQuestion = "\x1b_Ga=q,i=1,s=1,v=1,f=24;AAAA\x1b\\"
	// KittyClear deletes every picture on the screen.
	KittyClear = "\x1b_Ga=d,d=A,q=2\x1b\\"

	kittyStore  = "\x1b_Ga=t,f=100,i=%d,q=2,"
	kittyPlace  = "\x1b_Ga=p,i=%d,p=%d,C=1,q=2\x1b\\"
	kittyFloat  = "\x1b_Ga=p,i=%d,p=%d,X=%d,Y=%d,z=1,C=1,q=2\x1b\\"
	kittyRemove = "\x1b_Ga=d,d=i,i=%d,p=%d,q=2\x1b\\"
	kittyForget = "\x1b_Ga=d,d=I,i=%d,q=2\x1b\\"
)

// placement names a picture's place on the screen.
func placement(at image.Point) int { return 1 + at.Y<<12 + at.X }

// pngEncoder keeps its compressor, which takes longer to make than a tile takes to compress.
type pngEncoder struct {
	kept *png.EncoderBuffer
	file bytes.Buffer
}

func (e *pngEncoder) Get() *png.EncoderBuffer       { return e.kept }
func (e *pngEncoder) Put(buffer *png.EncoderBuffer) { e.kept = buffer }

// appendStore has the terminal keep a picture under an id.
func (e *pngEncoder) appendStore(out []byte, id int, picture image.Image) []byte {
	const chunk = kitty.MaxChunkSize / 4 * 3 // before base64
	e.file.Reset()
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: e}).Encode(&e.file, picture) // fails only if it is empty
	out = fmt.Appendf(out, kittyStore, id)
	for e.file.Len() > chunk {
		out = base64.StdEncoding.AppendEncode(append(out, "m=1;"...), e.file.Next(chunk))
		out = append(out, "\x1b\\\x1b_Gq=2,"...)
	}
	return append(base64.StdEncoding.AppendEncode(append(out, "m=0;"...), e.file.Bytes()), "\x1b\\"...)
}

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
