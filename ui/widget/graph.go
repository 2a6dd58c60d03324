package widget

import (
	"math"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

// Graph plots something over a game's plies, from left to right.
type Graph struct {
	Plies, Shown int
}

// span is the plies that a column stands for. Several columns may share one.
func (g Graph) span(column, columns int) (first, last int) {
	first = column*g.Plies/columns + 1
	return first, max(first, (column+1)*g.Plies/columns)
}

var balanceStyle = canvas.Style{Fg: theme.Pieces(false).Shade, Bg: theme.Pieces(true).Line}

// DrawBalance fills each column with White's share from below and Black's from above.
func (g Graph) DrawBalance(a canvas.Area, share func(ply int) (float64, bool), hits *Hits) {
	for x := range a.Width() {
		first, last := g.span(x, a.Width())
		style := balanceStyle
		if first <= g.Shown && g.Shown <= last {
			last, style.Fg = g.Shown, theme.AccentFill
		}
		column := a.Sub(x, 0, 1, a.Height())
		if height, known := share(last); known {
			drawBar(column, height, style)
		}
		hits.Add(column, Hit{Kind: PlyHit, Index: last})
	}
}

// DrawMarks puts a dot under each column with a marked move, in the style of the highest mark. Mark 0 is none.
func (g Graph) DrawMarks(a canvas.Area, mark func(ply int) int, styles []canvas.Style) {
	for x := range a.Width() {
		first, last := g.span(x, a.Width())
		highest := 0
		for ply := first; ply <= last; ply++ {
			highest = max(highest, mark(ply))
		}
		if before, _ := g.span(x-1, a.Width()); highest > 0 && (x == 0 || before != first) {
			a.Text(x, 0, a.Look().Bullet, styles[highest])
		}
	}
}

// DrawShares parts a column between White and Black, each at its own end of the board.
func DrawShares(a canvas.Area, whites float64, bottom protocol.Side) {
	style := balanceStyle
	if bottom == protocol.Black {
		whites, style.Fg, style.Bg = 1-whites, style.Bg, style.Fg
	}
	drawBar(a, whites, style)
}

// DrawTimes draws the longest think of each column, on a square-root scale.
func (g Graph) DrawTimes(a canvas.Area, think func(ply int) clocks.Millis, hits *Hits) {
	longest := clocks.Second
	for ply := 1; ply <= g.Plies; ply++ {
		longest = max(longest, think(ply))
	}
	for x := range a.Width() {
		first, last := g.span(x, a.Width())
		slowest := first
		for ply := first; ply <= last; ply++ {
			if think(ply) > think(slowest) {
				slowest = ply
			}
		}
		style := canvas.Style{Fg: [2]theme.Role{theme.Rule, theme.Muted}[slowest%2]}
		if first <= g.Shown && g.Shown <= last {
			slowest, style.Fg = g.Shown, theme.Accent
		}
		column := a.Sub(x, 0, 1, a.Height())
		drawBar(column, math.Sqrt(float64(max(0, think(slowest)))/float64(longest)), style)
		hits.Add(column, Hit{Kind: PlyHit, Index: slowest})
	}
}

const eighths = " ▁▂▃▄▅▆▇█"

// drawBar fills a column from the bottom, to a share from 0 to 1 of its height.
func drawBar(a canvas.Area, share float64, style canvas.Style) {
	blocks := []rune(eighths)
	if a.Look().Style == theme.LetterPieces {
		blocks = []rune(" ▄█")
	}
	steps := len(blocks) - 1
	height := int(math.Ceil(share*float64(a.Height()*steps) - 0.25))
	for y := range a.Height() {
		a.Put(0, a.Height()-1-y, canvas.NewCell(blocks[min(max(height-y*steps, 0), steps)], style))
	}
}
