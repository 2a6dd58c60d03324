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
	switch {
	case m.inMenu:
		m.menu.draw(a, large, &m.hits)
	case m.suggestion != nil:
		m.drawSuggestion(a, large)
	case m.talking():
		m.drawSlide(a, large)
	default:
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

// splitStage gives the boards the most rows that they can use, and the words the rest.
func splitStage(a canvas.Area, large bool) (stage, words canvas.Area) {
	const leastRows, roomyRows, mostRows, largeRows = 6, 8, 16, 17
	rows := min(max(a.Height()*3/7, leastRows), mostRows, a.Height()-leastStageRows)
	switch boards := widget.FitScale(a.Width()/2-1, a.Height()-roomyRows-deviceRows); {
	case large:
		rows = max(largeRows, a.Height()*3/10)
	case boards > 1:
		rows = min(rows, a.Height()-boards.Size().Y-deviceRows)
	case rows < leastRows:
		rows = a.Height() // the words matter more than the boards
	}
	return a.CutBottom(rows)
}

func (m *model) drawShow(a canvas.Area, large bool) {
	header, a := a.CutTop(1)
	m.drawHeader(header)
	stage, narration := splitStage(a, large)
	m.drawStage(stage, true)
	if large {
		m.show.narrateLarge(narration.Inset(1, 0))
	} else {
		m.show.narrate(narration.Inset(1, 0))
	}
}

// drawTitleBar writes a title and a note, and returns the room between them.
func drawTitleBar(a canvas.Area, title, note string) canvas.Area {
	bar := canvas.Style{Fg: theme.OnAccent, Bg: theme.AccentFill, Bold: true}
	a.Fill(canvas.NewCell(' ', bar))
	a = a.Inset(1, 0)
	a, _ = a.CutLeft(a.TextRight(0, note, bar) - 2)
	_, a = a.CutLeft(a.Text(0, 0, title, bar) + 3)
	return a
}

func (m *model) drawHeader(a canvas.Area) {
	state := fmt.Sprintf("speed %gx", float64(speeds[m.speed])/100)
	switch {
	case m.paused:
		state = "PAUSED  " + state
	case m.show.hurrying():
		state = "skipping ahead"
	}
	a = drawTitleBar(a, m.show.Title, fmt.Sprintf("%s  %6s", state, widget.Seconds(m.show.run.Now())))
	if v := m.show.honest().shown; v != nil {
		if terms := fmt.Sprintf("%s, %s, %d records", v.Genesis.Terms.Mode, v.Genesis.Terms.Time, v.Records()); len(terms) <= a.Width() {
			a.Text(0, 0, terms, widget.Chosen)
		}
	}
}
