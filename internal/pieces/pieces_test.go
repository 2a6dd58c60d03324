package pieces

import (
	"image/color"
	"strings"
	"testing"

	"pawnterm/protocol/board"
)

func TestSymbolsGoFromPawnToKing(t *testing.T) {
	var ids string
	for _, symbol := range strings.Split(SVG, `<symbol id="`)[1:] {
		ids += symbol[:1]
	}
	if ids != "pnbrqk" {
		t.Errorf("the symbols are %s", ids)
	}
}

func TestPiecesAreSmoothAndStayInsideTheirSquares(t *testing.T) {
	for _, size := range []int{26, 45, 320} {
		for kind := board.Pawn; kind <= board.King; kind++ {
			piece := Draw(kind, size, Paint{Body: color.White, Outline: color.Black, Line: color.Black})
			opacities := map[uint8]bool{}
			for i := range size * size {
				x, y := i%size, i/size
				opacity := piece.RGBAAt(x, y).A
				if opacities[opacity] = true; opacity > 0 && (min(x, y) == 0 || max(x, y) == size-1) {
					t.Fatalf("%v at %d pixels touches the edge", kind, size)
				}
			}
			if len(opacities) < 10 || piece.RGBAAt(size/2, size*83/100).R < 200 {
				t.Errorf("%v at %d pixels has %d opacities, or no base", kind, size, len(opacities))
			}
		}
	}
}
