package widget

import (
	"image"
	"math/rand/v2"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"pawnterm/ui/graphics"
	"pawnterm/ui/theme"
)

func TestAPictureIsSquareAndBoundedWhateverATerminalClaims(t *testing.T) {
	random, fitted := rand.New(rand.NewPCG(3, 4)), 0
	for range 2000 {
		width, height := 1+random.IntN(1000), 1+random.IntN(500)
		cell := image.Pt(4+random.IntN(40), 0)
		cell.Y = cell.X*3/2 + random.IntN(cell.X)
		on := theme.Terminal{Depth: colorprofile.TrueColor, Graphics: theme.Graphics{Protocol: theme.Sixel, Cell: cell, PixelMouse: width%2 == 0}}
		g, ok := fitPicture(theme.NewLook(theme.Builtin()[0], theme.PicturePieces, on), width, height)
		if !ok {
			continue
		}
		fitted++
		across, down := g.columns*cell.X, g.edge(1)
		if g.size().X > width || g.size().Y > height || max(across, down) > graphics.MaxSquare || 6*min(across, down) < 5*max(across, down) ||
			g.halfRows%2 == 1 && !on.Graphics.PixelMouse {
			t.Fatalf("%dx%d cells of %v: %+v", width, height, cell, g)
		}
	}
	if fitted < 1500 {
		t.Errorf("only %d boards fitted", fitted)
	}
}
