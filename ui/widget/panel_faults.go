package widget

import (
	"slices"

	"pawnterm/ui/canvas"
)

// drawFaults shows the newest faults that fit in so many rows at the top of a, and returns the rest.
func (p *Panel) drawFaults(a canvas.Area, rows int) canvas.Area {
	if len(p.Faults) == 0 || rows < 2 {
		return a
	}
	drawRule(a, "Faults, newest first", Bad)
	list, y := a.Sub(0, 0, a.Width(), rows), 1
	for i, f := range slices.Backward(p.Faults) {
		lines, style := canvas.Wrap(f.Sentence(), a.Width()), Warn
		if i < len(p.Faults)-1 {
			if style = Muted; y+len(lines) > rows {
				break
			}
		}
		for _, line := range lines {
			list.Text(0, y, line, style)
			y++
		}
	}
	_, a = a.CutTop(min(y, rows))
	return a
}
