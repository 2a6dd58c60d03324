//go:build unix

package ptytest

import (
	"image"
	"image/color"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pawnterm/protocol/board"
)

// Board is where a chessboard is on a screen. It is found by its labels, as a
// player finds it, so it also checks that they are in line with the squares.
type Board struct{ files, ranks [8]int }

// labelMargin is how far left of the board the ranks' labels may be.
const labelMargin = 5

var fileLabels = regexp.MustCompile(`a +b +c +d +e +f +g +h|h +g +f +e +d +c +b +a`)

// Board finds the board.
func (s Screen) Board() (b Board, found bool) {
	if s.terminal.pictures != nil {
		return s.pictureBoard()
	}
	for y, line := range strings.Split(s.Text(), "\n") {
		span := fileLabels.FindStringIndex(line)
		if span == nil {
			continue
		}
		for i := span[0]; i < span[1]; i++ {
			if line[i] != ' ' {
				b.files[line[i]-'a'] = ansi.StringWidth(line[:i])
			}
		}
		edge, ranks := min(b.files[0], b.files[7])-b.halfSquare(), 0
		for ; y >= 0 && ranks < 8; y-- {
			for x := edge - labelMargin; x < edge; x++ {
				if label := s.Cell(image.Pt(x, y)).Content; label >= "1" && label <= "8" {
					b.ranks[label[0]-'1'] = y
					ranks++
				}
			}
		}
		return b, ranks == 8
	}
	return b, false
}

func (b Board) halfSquare() int { return max(b.files[1]-b.files[0], b.files[0]-b.files[1]) / 2 }

// WhiteBelow reports whether the board is seen from White's side.
func (b Board) WhiteBelow() bool { return b.ranks[0] > b.ranks[7] }

// Centre is the middle cell of a square or, in a picture, its first.
func (b Board) Centre(square board.Square) image.Point {
	return image.Pt(b.files[square.File()], b.ranks[square.Rank()])
}

// ShowsPosition is the condition that a whole frame shows a piece on just the
// squares where the position has one. Pieces that are glyphs must be of the right kind.
func (b Board) ShowsPosition(position *board.Position) func(Screen) bool {
	glyphs := [...]string{board.None: " ", board.Pawn: "♟", board.Knight: "♞", board.Bishop: "♝", board.Rook: "♜", board.Queen: "♛", board.King: "♚"}
	return func(s Screen) bool {
		if s.terminal.pictures != nil {
			return !s.MidFrame() && b.picturesShow(s, position)
		}
		for square := range board.Square(64) {
			at, kind := b.Centre(square), position.At(square).Kind
			centre, edge := s.Cell(at), s.Cell(at.Sub(image.Pt(b.halfSquare(), 0)))
			drawn := isBlock(centre.Content) || !sameColor(centre.Style.Bg, edge.Style.Bg)
			if drawn && kind == board.None || !drawn && !strings.HasPrefix(centre.Content, glyphs[kind]) {
				return false
			}
		}
		return !s.MidFrame()
	}
}

func isBlock(glyph string) bool { return glyph >= "▀" && glyph <= "▟" }

func sameColor(a, b color.Color) bool {
	return a == b || a != nil && b != nil && color.RGBAModel.Convert(a) == color.RGBAModel.Convert(b)
}
