//go:build linux

package desktop

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"

	"pawnterm/internal/pieces"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// The squares of the default theme, in a picture.
var lightSquare, darkSquare = color.RGBA{R: 0xee, G: 0xd8, B: 0xb4}, color.RGBA{R: 0xb4, G: 0x88, B: 0x62}

func difference(a, b color.Color) int {
	ar, ag, ab, _ := a.RGBA()
	br, bg, bb, _ := b.RGBA()
	return int(max(ar, br)-min(ar, br)+max(ag, bg)-min(ag, bg)+max(ab, bb)-min(ab, bb)) >> 8
}

// IsPlainSquare reports whether c is the colour of a square with no mark. Sixels round colours to a percent.
func IsPlainSquare(c color.Color) bool {
	return min(difference(c, lightSquare), difference(c, darkSquare)) <= 6
}

// Board is where a picture of a board is in a screenshot. White is at the bottom.
type Board struct{ image.Rectangle }

// FindBoard is the smallest rectangle around all that is coloured like a square. It is empty if nothing is.
func FindBoard(shot image.Image) (b Board) {
	const leastRun = 12 // the edge of a letter may have any colour
	for y := range shot.Bounds().Dy() {
		for x := 0; x < shot.Bounds().Dx(); x += leastRun {
			if image.Pt(x, y).In(b.Rectangle) || !IsPlainSquare(shot.At(x, y)) {
				continue
			}
			run := image.Rect(x, y, x+1, y+1)
			for IsPlainSquare(shot.At(run.Min.X-1, y)) {
				run.Min.X--
			}
			for IsPlainSquare(shot.At(run.Max.X, y)) {
				run.Max.X++
			}
			if x = run.Max.X; run.Dx() >= leastRun {
				b.Rectangle = b.Union(run)
			}
		}
	}
	return b
}

// Square is a square's pixels.
func (b Board) Square(s board.Square) image.Rectangle {
	column, row := s.File(), 7-s.Rank()
	return image.Rect(column*b.Dx()/8, row*b.Dy()/8, (column+1)*b.Dx()/8, (row+1)*b.Dy()/8).Add(b.Min)
}

// Centre is a square's middle pixel.
func (b Board) Centre(s board.Square) image.Point { return b.Square(s).Min.Add(b.Square(s).Max).Div(2) }

// Reader tells pieces by their pixels.
type Reader struct {
	size      int
	templates map[board.Piece]*image.RGBA
}

// PieceAt is the piece, or none, that looks most like the square around a pixel.
func (r *Reader) PieceAt(shot image.Image, b Board, centre image.Point) (best board.Piece) {
	r.prepare(min(b.Dx(), b.Dy()) / 8)
	corner := centre.Sub(image.Pt(r.size/2, r.size/2))
	ground := image.NewUniform(shot.At(corner.X+r.size/12, centre.Y+r.size/6))
	expected, least := image.NewRGBA(image.Rect(0, 0, r.size, r.size)), math.MaxInt
	for piece, template := range r.templates {
		draw.Draw(expected, expected.Rect, ground, image.Point{}, draw.Src)
		draw.Draw(expected, expected.Rect, template, image.Point{}, draw.Over)
		miss := 0
		for y := 0; y < r.size; y += 1 + r.size/32 {
			for x := 0; x < r.size; x += 1 + r.size/32 {
				miss += difference(expected.At(x, y), shot.At(corner.X+x, corner.Y+y))
			}
		}
		if miss < least {
			best, least = piece, miss
		}
	}
	return best
}

func (r *Reader) prepare(size int) {
	if size == r.size {
		return
	}
	r.size, r.templates = size, map[board.Piece]*image.RGBA{{}: {}}
	for kind := board.Pawn; kind <= board.King; kind++ {
		ink := color.Gray{Y: 0x20}
		r.templates[board.Piece{Side: protocol.White, Kind: kind}] = pieces.Draw(kind, size, pieces.Paint{Body: color.White, Outline: ink, Line: ink})
		r.templates[board.Piece{Side: protocol.Black, Kind: kind}] = pieces.Draw(kind, size, pieces.Paint{Body: ink, Outline: ink, Line: color.White})
	}
}

// Shows finds the board, and checks that it is square and has every piece of the position and no other.
func (r *Reader) Shows(shot image.Image, position *board.Position) (Board, error) {
	b := FindBoard(shot)
	if b.Empty() || 8*max(b.Dx(), b.Dy()) > 9*min(b.Dx(), b.Dy()) || b.Dx() < 64 {
		return b, errors.New("no square board, but " + b.String())
	}
	for square := range board.Squares {
		got, want := r.PieceAt(shot, b, b.Centre(square)), position.At(square)
		if got != want && (got.Kind != board.None || want.Kind != board.None) {
			return b, fmt.Errorf("%s shows %+v, want %+v", square, got, want)
		}
	}
	return b, nil
}
