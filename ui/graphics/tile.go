// Package graphics shows boards as pictures, in the kitty graphics protocol or
// in sixels. A board is cut into tiles of whole cells, and only the tiles that
// change are sent.
package graphics

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/font"

	"pawnterm/internal/pieces"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/ui/theme"
)

// MaxSquare is the most pixels that a square may be wide or high. A board of
// such squares is as high as a 5K screen.
const MaxSquare = 320

// Square is one square of a board, and what it shows.
type Square struct {
	Rect   image.Rectangle // in pixels, from its tile's top left corner
	Dark   bool
	Piece  board.Piece
	Lifted bool // the piece is being dragged, and only its ghost is here
	Tint   theme.Tint
	Target bool
	Hover  bool // a dragged piece would land here
	Cursor bool
	// The coordinates, on the squares along the edges.
	Rank, File rune
}

// Tile is all that decides how a rectangle of cells looks.
type Tile struct {
	Cells     image.Point // its size
	Squares   [2]Square   // the second is empty unless two ranks share the cells
	PieceSize int
	Held      board.Piece // a dragged piece that reaches into the tile
	HeldAt    image.Point // its top left corner
}

// Placed is a tile on the screen.
type Placed struct {
	At image.Point // the top left cell
	Tile
}

// Rect is the cells that p covers.
func (p Placed) Rect() image.Rectangle { return image.Rectangle{Max: p.Cells}.Add(p.At) }

// Crop is the part of p in some of its cells, each of the given size.
func (p Placed) Crop(to image.Rectangle, cell image.Point) Placed {
	shift := Pixels(to.Min.Sub(p.At), cell)
	p.At, p.Cells = to.Min, to.Size()
	for i := range p.Squares {
		p.Squares[i].Rect = p.Squares[i].Rect.Sub(shift)
	}
	p.HeldAt = p.HeldAt.Sub(shift)
	return p
}

// Pixels converts from cells of the given size.
func Pixels(cells, cell image.Point) image.Point { return image.Pt(cells.X*cell.X, cells.Y*cell.Y) }

// painter turns tiles into pixels, and keeps the pieces that it has rasterised.
type painter struct {
	look    *theme.Look
	size    int // of the sprites
	sprites map[board.Piece]*image.RGBA
	face    font.Face
	pixels  []byte
}

// paint returns a picture that is good until the next call.
func (p *painter) paint(t Tile) *image.RGBA {
	if t.PieceSize != p.size {
		p.size, p.sprites, p.face = t.PieceSize, map[board.Piece]*image.RGBA{}, labelFace(t.PieceSize)
	}
	size := Pixels(t.Cells, p.look.Graphics.Cell)
	if bytes := 4 * size.X * size.Y; len(p.pixels) < bytes {
		p.pixels = make([]byte, bytes)
	}
	picture := &image.RGBA{Pix: p.pixels[:4*size.X*size.Y], Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
	for _, s := range t.Squares {
		if !s.Rect.Overlaps(picture.Rect) {
			continue
		}
		p.paintGround(picture, s)
		p.paintLabels(picture, s)
		if s.Piece.Kind == board.None {
			continue
		}
		var ghost image.Image
		if s.Lifted {
			ghost = image.NewUniform(color.Alpha{A: 0x50})
		}
		sprite := p.sprite(s.Piece)
		corner := s.Rect.Min.Add(s.Rect.Size().Sub(sprite.Rect.Max).Div(2))
		draw.DrawMask(picture, sprite.Rect.Add(corner), sprite, image.Point{}, ghost, image.Point{}, draw.Over)
	}
	if t.Held.Kind != board.None {
		sprite := p.sprite(t.Held)
		draw.Draw(picture, sprite.Rect.Add(t.HeldAt), sprite, image.Point{}, draw.Over)
	}
	return picture
}

func (p *painter) sprite(piece board.Piece) *image.RGBA {
	if p.sprites[piece] == nil {
		colors := &p.look.Picture
		paint := pieces.Paint{Body: colors.White, Outline: colors.Black, Line: colors.Black}
		if piece.Side == protocol.Black {
			paint.Body, paint.Line = blend(colors.Black, colors.White, 0.08), blend(colors.Black, colors.White, 0.85)
		}
		p.sprites[piece] = pieces.Draw(piece.Kind, p.size, paint)
	}
	return p.sprites[piece]
}

func (p *painter) paintGround(picture *image.RGBA, s Square) {
	// In widths of a square.
	const dotRadius, captureRadius, glowCore, glowRadius, cursorWidth = 0.15, 0.56, 0.16, 0.62, 0.07
	colors := &p.look.Picture
	ground := colors.Light
	if s.Dark {
		ground = colors.Dark
	}
	if s.Tint != theme.Check {
		ground = marked(ground, colors.Marks[s.Tint], 1)
	}
	if s.Hover {
		ground = marked(ground, colors.Marks[theme.Target], 0.6)
	}
	draw.Draw(picture, s.Rect, image.NewUniform(ground), image.Point{}, draw.Src)

	width := float64(s.Rect.Dx()+s.Rect.Dy()) / 2
	if s.Tint == theme.Check {
		paintRound(picture, s.Rect, colors.Marks[theme.Check], func(r float64) float64 { return (glowRadius - r/width) / (glowRadius - glowCore) })
	}
	switch {
	case !s.Target || s.Hover:
	case s.Piece.Kind == board.None:
		paintRound(picture, s.Rect, colors.Marks[theme.Target], func(r float64) float64 { return dotRadius*width - r + 0.5 })
	default:
		paintRound(picture, s.Rect, colors.Marks[theme.Target], func(r float64) float64 { return r - captureRadius*width + 0.5 })
	}
	if s.Cursor {
		out, in := s.Rect, s.Rect.Inset(max(2, int(cursorWidth*width)))
		for _, edge := range [...]image.Rectangle{
			{out.Min, image.Pt(out.Max.X, in.Min.Y)}, {out.Min, image.Pt(in.Min.X, out.Max.Y)},
			{image.Pt(out.Min.X, in.Max.Y), out.Max}, {image.Pt(in.Max.X, out.Min.Y), out.Max},
		} {
			draw.Draw(picture, edge, image.NewUniform(colors.Cursor), image.Point{}, draw.Src)
		}
	}
}

// paintRound lays a mark on a square, as thickly as cover says for each distance from its middle.
func paintRound(picture *image.RGBA, square image.Rectangle, mark color.NRGBA, cover func(radius float64) float64) {
	middle, visible := square.Min.Add(square.Max), square.Intersect(picture.Rect) // middle is in half pixels
	for y := visible.Min.Y; y < visible.Max.Y; y++ {
		for x := visible.Min.X; x < visible.Max.X; x++ {
			dx, dy := 2*x+1-middle.X, 2*y+1-middle.Y
			if share := cover(math.Sqrt(float64(dx*dx+dy*dy)) / 2); share > 0 {
				picture.SetRGBA(x, y, marked(picture.RGBAAt(x, y), mark, min(share, 1)))
			}
		}
	}
}

func marked(ground color.RGBA, mark color.NRGBA, share float64) color.RGBA {
	return blend(ground, color.RGBA{R: mark.R, G: mark.G, B: mark.B}, share*float64(mark.A)/255)
}

func blend(base, over color.RGBA, share float64) color.RGBA {
	channel := func(a, b uint8) uint8 { return uint8(float64(a) + share*(float64(b)-float64(a)) + 0.5) }
	return color.RGBA{R: channel(base.R, over.R), G: channel(base.G, over.G), B: channel(base.B, over.B), A: 0xff}
}
