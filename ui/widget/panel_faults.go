package widget

import (
	"slices"

	"pawnterm/internal/view"
	"pawnterm/ui/canvas"
)

// AddFault shows f above all else, as far as the chains leave room.
func (p *Panel) AddFault(f view.Fault) {
	const kept = 16
	p.faults = append(p.faults[max(0, len(p.faults)-kept+1):], f)
}

// drawFaults shows the newest faults that fit in so many rows at the top of a, and returns the rest.
func (p *Panel) drawFaults(a canvas.Area, rows int) canvas.Area {
	if len(p.faults) == 0 || rows < 2 {
		return a
	}
	drawRule(a, "Faults, newest first", Bad)
	list, y := a.Sub(0, 0, a.Width(), rows), 1
	for i, f := range slices.Backward(p.faults) {
		lines, style := canvas.Wrap(f.Sentence(), a.Width()), Warn
		if i < len(p.faults)-1 {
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
