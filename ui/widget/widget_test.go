package widget

import (
	"image"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

func drawBoard(size image.Point, depth colorprofile.Profile, spots Spots, bottom protocol.Side) (Geometry, *uv.Buffer) {
	c := canvas.New(size.X, size.Y)
	look := theme.NewLook(theme.Builtin()[0], theme.ArtPieces, theme.Terminal{Depth: depth})
	geometry := new(Board).Draw(c.Begin(look), &spots, bottom)
	return geometry, c.Cells()
}

func TestLabelsCrossInTheMiddleOfTheirSquares(t *testing.T) {
	for scale := Scale(1); scale <= 9; scale++ {
		for _, bottom := range []protocol.Side{protocol.White, protocol.Black} {
			size := scale.Size().Add(image.Pt(2*int(bottom), 2*int(bottom))) // with and without room for the frame
			geometry, screen := drawBoard(size, colorprofile.TrueColor, SpotsOf(board.Start()), bottom)
			labels := map[string]image.Point{}
			for y, line := range screen.Lines {
				for x, cell := range line {
					labels[cell.Content] = image.Pt(x, y)
				}
			}
			for square := range board.Squares {
				name := square.String()
				at := image.Pt(labels[name[:1]].X, labels[name[1:]].Y)
				for _, dx := range []int{-int(scale), 0, int(scale)} {
					if got, ok := geometry.SquareAt(Pointer{Cell: at.Add(image.Pt(dx, 0))}); !ok || got != square {
						t.Fatalf("scale %d: the labels of %s lead to %v", scale, name, got)
					}
				}
			}
		}
	}
}

func TestEveryPieceAndMarkLooksDifferentAtEveryDepth(t *testing.T) {
	spots := []Spot{{}, {Target: true}, {Cursor: true}}
	for kind := board.Pawn; kind <= board.King; kind++ {
		spots = append(spots, Spot{Piece: board.Piece{Side: protocol.White, Kind: kind}}, Spot{Piece: board.Piece{Side: protocol.Black, Kind: kind}})
	}
	for tint := theme.LastMove; tint <= theme.Check; tint++ {
		spots = append(spots, Spot{Piece: board.Piece{Kind: board.King}, Tint: tint})
	}
	spots = append(spots, Spot{Piece: board.Piece{Kind: board.Queen}, Target: true}, Spot{Piece: board.Piece{Kind: board.Queen}, Cursor: true})
	for _, depth := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI, colorprofile.ASCII} {
		for _, scale := range []Scale{1, 2, 4, 6} {
			seen := map[string]Spot{}
			for _, spot := range spots {
				_, screen := drawBoard(scale.Size(), depth, Spots{27: spot}, protocol.White)
				picture := screen.Render()
				if other, ok := seen[picture]; ok {
					t.Errorf("%v at scale %d: %+v looks like %+v", depth, scale, spot, other)
				}
				seen[picture] = spot
				if strings.Count(picture, "♟") != strings.Count(picture, "♟\ufe0e") {
					t.Errorf("%v at scale %d: a pawn could turn into an emoji", depth, scale)
				}
			}
		}
	}
}

func TestClockRoundsDown(t *testing.T) {
	for left, want := range map[clocks.Millis]string{-5: "0:00.0", 99: "0:00.0", 9_999: "0:09.9", 10_000: "0:10", 299_999: "4:59", 3_600_000: "1:00:00"} {
		if got := (Clock{Left: left}).String(); got != want {
			t.Errorf("%d ms shows as %s", left, got)
		}
	}
}

func TestHistoryFollowsATakeback(t *testing.T) {
	after := func(p *board.Position, moves ...string) *board.Position {
		for _, text := range moves {
			move, err := p.Parse(text)
			if err != nil {
				t.Fatal(err)
			}
			p, _ = p.After(move)
		}
		return p
	}
	var h History
	fork := after(board.Start(), "e4", "d5")
	h.Follow(after(fork, "exd5", "Qxd5"))
	if h.SAN(3) != "exd5" || h.steps[4].taken[protocol.Black][board.Pawn] != 1 {
		t.Fatalf("%s, %v", h.SAN(3), h.steps[4].taken)
	}
	h.Follow(after(fork, "e5"))
	if h.Plies() != 3 || h.Numbered(3) != "2. e5" || h.steps[3].taken[protocol.White][board.Pawn] != 0 {
		t.Fatalf("%d plies, %s, %v", h.Plies(), h.Numbered(3), h.steps[3].taken)
	}
}
