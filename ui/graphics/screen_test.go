//go:build unix

package graphics

import (
	"bytes"
	"image"
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"pawnterm/internal/testkit/ptytest"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/ui/theme"
)

func lookOf(graphics theme.GraphicsProtocol, cell image.Point, colors int) *theme.Look {
	on := theme.Terminal{Depth: colorprofile.TrueColor, Graphics: theme.Graphics{Protocol: graphics, Cell: cell, Colors: colors}}
	return theme.NewLook(theme.Builtin()[0], theme.PicturePieces, on)
}

func stay(out []byte, _ image.Point) []byte { return out }

// randomTile is one cell that is one square.
func randomTile(random *rand.Rand, size int) Tile {
	return Tile{Cells: image.Pt(1, 1), PieceSize: size, Squares: [2]Square{{
		Rect: image.Rect(0, 0, size, size), Dark: random.IntN(2) == 0, Tint: theme.Tint(random.IntN(int(theme.Target))),
		Piece:  board.Piece{Side: protocol.Side(random.IntN(2)), Kind: board.Kind(random.IntN(int(board.King) + 1))},
		Target: random.IntN(2) == 0, Cursor: random.IntN(4) == 0, Rank: '1' + random.Int32N(8),
	}}}
}

func TestAnotherDecoderSeesTheTileInItsSixels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		size, colors := 24+random.IntN(60), []int{16, 64}[i%2]
		look, tile := lookOf(theme.Sixel, image.Pt(size, size), colors), randomTile(random, size)
		sent := new(Screen).AppendChanges(nil, look, []Placed{{Tile: tile}}, stay)
		_, data, _ := bytes.Cut(bytes.TrimSuffix(sent, []byte("\x1b\\")), []byte("q"))
		got, err := ptytest.DecodeSixel(data)
		want := (&painter{look: look}).paint(tile)
		if err != nil || got.Bounds() != want.Rect || bytes.Count(data, []byte(";2;")) > colors+1 {
			t.Fatalf("%+v in %d colours: %v, %.200q", tile, colors, err, data)
		}
		miss := 0
		for at := range size * size {
			a, _ := color.RGBAModel.Convert(got.At(at%size, at/size)).(color.RGBA)
			b := want.RGBAAt(at%size, at/size)
			miss += int(max(a.R, b.R)-min(a.R, b.R)) + int(max(a.G, b.G)-min(a.G, b.G)) + int(max(a.B, b.B)-min(a.B, b.B))
		}
		if mean := miss / (3 * size * size); mean > 4 {
			t.Errorf("%+v in %d colours is off by %d of 255", tile, colors, mean)
		}
	}
}

func TestWhatIsKeptIsBounded(t *testing.T) {
	for size, frames := range map[int]int{8: 2 * maxKeptTiles, MaxSquare: 3 * maxKeptPixels / (2 * MaxSquare * MaxSquare)} {
		look, screen, inTerminal, forgotten := lookOf(theme.Kitty, image.Pt(size, size), 64), new(Screen), 0, 0
		for i := range frames {
			tile := Tile{Cells: image.Pt(1, 1), PieceSize: size, Squares: [2]Square{{Rect: image.Rect(0, 0, size+i, size)}}}
			sent := screen.AppendChanges(nil, look, []Placed{{Tile: tile}}, stay)
			inTerminal, forgotten = inTerminal+bytes.Count(sent, []byte("a=t")), forgotten+bytes.Count(sent, []byte("d=I"))
			if kept := inTerminal - forgotten; kept != len(screen.kept) || kept > maxKeptTiles || kept*size*size > maxKeptPixels {
				t.Fatalf("the terminal has %d tiles of %d pixels, and we know of %d", kept, size, len(screen.kept))
			}
		}
		if forgotten == 0 {
			t.Errorf("size %d never reached a limit", size)
		}
	}
}

func TestADragLeavesNothingBehind(t *testing.T) {
	for _, graphics := range []theme.GraphicsProtocol{theme.Sixel, theme.Kitty} {
		look, screen := lookOf(graphics, image.Pt(80, 80), 64), new(Screen)
		tile := Tile{Cells: image.Pt(1, 1), PieceSize: 40, Squares: [2]Square{{Rect: image.Rect(0, 0, 80, 80)}}, Held: board.Piece{Kind: board.Rook}}
		for x := range 40 {
			tile.HeldAt.X = x
			sent := screen.AppendChanges(nil, look, []Placed{{Tile: tile}}, stay)
			if len(sent) == 0 || len(screen.kept) > 1 || graphics == theme.Kitty && x > 0 && len(sent) > 60 {
				t.Fatalf("step %d sent %d bytes, and %d tiles are kept", x, len(sent), len(screen.kept))
			}
		}
		tile.HeldAt.X = 41 // now a part is where no tile is, as under a card
		if sent := screen.AppendChanges(nil, look, []Placed{{Tile: tile}}, stay); graphics == theme.Kitty && !bytes.Contains(sent, []byte("a=d")) {
			t.Errorf("the piece floats over text: %q", sent)
		}
	}
}

// BenchmarkNewTile is the cost of a square that was not shown before.
func BenchmarkNewTile(b *testing.B) {
	for name, graphics := range map[string]theme.GraphicsProtocol{"sixel": theme.Sixel, "kitty": theme.Kitty} {
		b.Run(name, func(b *testing.B) {
			const size = 100
			look, screen, out := lookOf(graphics, image.Pt(size, size), 64), new(Screen), []byte{}
			square := Square{Rect: image.Rect(0, 0, size, size), Piece: board.Piece{Kind: board.Knight}, Tint: theme.LastMove}
			for b.Loop() {
				out = screen.AppendChanges(screen.AppendClear(out[:0]), look, []Placed{{Tile: Tile{Cells: image.Pt(1, 1), PieceSize: size, Squares: [2]Square{square}}}}, stay)
			}
			b.ReportMetric(float64(len(out)), "bytes")
		})
	}
}
