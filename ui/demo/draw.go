package demo

import (
	"fmt"

	"pawnterm/ui/canvas"
	"pawnterm/ui/term"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// From this size on, text is so small on a wall that the narration gets a caption in large type.
const largeWidth, largeHeight = 160, 48

func isLarge(width, height int) bool { return width >= largeWidth && height >= largeHeight }

// Draw draws the whole screen.
func (m *model) Draw(frame *term.Frame) {
	if m.look == nil {
		m.look = theme.NewLook(m.themes[0], frame.Charset.Pieces(m.pieces), m.terminal)
	}
	m.hits = m.hits[:0]
	a, large := frame.Begin(m.look), isLarge(frame.Width(), frame.Height())
	a = m.drawKeys(a)
	if m.inMenu {
		m.menu.draw(a, large, &m.hits)
	} else {
		m.drawShow(a, large)
	}
	frame.Title = "Demo - pawnterm"
}

// drawKeys takes the last rows of a, and returns the rest.
func (m *model) drawKeys(a canvas.Area) canvas.Area {
	buttons := m.buttons(a.Width())
	rest, keys := a.CutBottom(widget.DrawButtons(a.Inset(1, 0).Ruler(), buttons, widget.Plain, nil))
	widget.DrawButtons(keys.Inset(1, 0), buttons, widget.Plain, &m.hits)
	return rest
}

func (m *model) drawShow(a canvas.Area, large bool) {
	const leastRows, mostRows, largeRows = 6, 16, 17
	header, a := a.CutTop(1)
	m.drawHeader(header)
	rows := min(max(a.Height()*3/7, leastRows), mostRows, a.Height()-leastStageRows)
	switch {
	case large:
		rows = max(largeRows, a.Height()*3/10)
	case rows < leastRows:
		rows = a.Height() // the words matter more than the boards
	}
	stage, narration := a.CutBottom(rows)
	m.drawStage(stage)
	if large {
		m.show.narrateLarge(narration.Inset(1, 0))
	} else {
		m.show.narrate(narration.Inset(1, 0))
	}
}

func (m *model) drawHeader(a canvas.Area) {
	bar := canvas.Style{Fg: theme.OnAccent, Bg: theme.AccentFill, Bold: true}
	a.Fill(canvas.NewCell(' ', bar))
	a = a.Inset(1, 0)
	state := fmt.Sprintf("speed %gx", float64(speeds[m.speed])/100)
	switch {
	case m.paused:
		state = "PAUSED  " + state
	case m.show.hurrying():
		state = "skipping ahead"
	}
	a, _ = a.CutLeft(a.TextRight(0, state+"  "+fmt.Sprintf("%6s", widget.Seconds(m.show.run.Now())), bar) - 2)
	end := a.Text(0, 0, m.show.Title, bar) + 3
	if v := m.show.honest().shown; v != nil {
		bar.Bold = false
		if terms := fmt.Sprintf("%s game, %s", v.Genesis.Terms.Mode, v.Genesis.Terms.Time); end+len(terms) <= a.Width() {
			a.Text(end, 0, terms, bar)
		}
	}
}
