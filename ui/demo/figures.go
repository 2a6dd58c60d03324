package demo

import (
	"fmt"
	"slices"
	"strings"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/ui/art"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// These are the talk's pictures. Their figures come from the honest device.

// A pen writes a figure's labels: in large type on a stage that is small on the wall.
type pen struct{ large bool }

func penFor(stage canvas.Area) pen {
	const leastRows = 30
	return pen{stage.Width() >= largeWidth && stage.Height() >= leastRows && !stage.ASCII()}
}

// rows is the height of a line.
func (p pen) rows() int { return map[bool]int{false: 1, true: headlineRows}[p.large] }

func (p pen) width(text string) int {
	if p.large {
		return art.Capitals(text).Width()
	}
	return canvas.Width(text)
}

// write moves a line left as far as it must to fit.
func (p pen) write(a canvas.Area, x, y int, text string, style canvas.Style) {
	if x = max(0, min(x, a.Width()-p.width(text))); p.large {
		widget.Stamp(a, x, 2*y, art.Capitals(text), style)
	} else {
		a.Text(x, y, text, style)
	}
}

// poster is a heading in large type over a few lines, which are large too if there is room.
func poster(heading string, lines ...string) func(*model, canvas.Area) {
	return func(_ *model, a canvas.Area) {
		const pitch = headlineRows + 1
		roomy := a.Height() >= pitch*(len(lines)+2) && !slices.ContainsFunc(lines, func(line string) bool { return !fitsLarge(a, line) })
		step := map[bool]int{true: pitch, false: 2}[roomy]
		a = a.Centre(a.Width(), pitch+2+step*len(lines))
		pen{fitsLarge(a, heading)}.centre(a, 0, heading, widget.Accent)
		for i, line := range lines {
			pen{roomy}.centre(a, pitch+2+i*step, line, widget.Strong)
		}
	}
}

func fitsLarge(a canvas.Area, text string) bool {
	return art.HasCapitals(text) && art.Capitals(text).Width() <= a.Width() && !a.ASCII()
}

func (p pen) centre(a canvas.Area, y int, text string, style canvas.Style) {
	p.write(a, (a.Width()-p.width(text))/2, y, text, style)
}

// drawRecord takes White's first move apart.
func drawRecord(m *model, a canvas.Area) {
	const hexRow = 16
	v, p := m.show.honest().shown, penFor(a)
	if len(v.Chains[protocol.White]) == 0 {
		return
	}
	e := v.Chains[protocol.White][0]
	_, after, _ := e.Played()
	column, pitch := p.width("signature  "), p.rows()+1
	a = a.Centre(column+p.width("13 of the 20 legal moves, from 0")+hexRow+4, 4*pitch+6).Box(fmt.Sprintf("%s's record 1, %d bytes", v.Name(protocol.White), len(e.Wire)), theme.Accent)
	for i, field := range [][2]string{
		{"number", fmt.Sprintf("%d, her first", e.Seq)},
		{"time", fmt.Sprintf("%d ms, on her own clock", e.At)},
		{"move", fmt.Sprintf("%d of the %d legal moves, from 0", uint8(e.Op), len(after.Parent().Legal()))},
		{"signature"},
	} {
		p.write(a, 0, pitch*i+1, field[0], widget.Accent)
		p.write(a, column, pitch*i+1, field[1], widget.Strong)
	}
	for i, part := range slices.Collect(slices.Chunk(e.Sig[:], hexRow)) {
		a.Text(column, 3*pitch+1+i, fmt.Sprintf("% x", part), widget.Good)
	}
}

// drawChains shows each player's first records as linked cards, with or without what each had seen.
func drawChains(withSeen bool) func(*model, canvas.Area) {
	return func(m *model, a canvas.Area) {
		const linkWidth, mostCards = 5, 4
		v, p := m.show.honest().shown, penFor(a)
		cardWidth, cardRows := p.width("after 88aa")+4+map[bool]int{false: 5}[p.large], 4*p.rows()+2
		rows, cards := min(cardRows+3, a.Height()/2), max(1, min(mostCards, (a.Width()+linkWidth)/(cardWidth+linkWidth)))
		a = a.Centre(cards*(cardWidth+linkWidth)-linkWidth, 2*rows)
		for side, chain := range v.Chains[:2] {
			row := a.Sub(0, side*rows+(rows-cardRows)/2, a.Width(), cardRows)
			for i, e := range chain[:min(len(chain), cards)] {
				x := i * (cardWidth + linkWidth)
				card := row.Sub(x, 0, cardWidth, cardRows).Box(fmt.Sprintf("%s %d", v.Name(protocol.Side(side)), e.Seq), theme.Accent)
				p.write(card, 0, 0, widget.Describe(e), widget.Strong)
				p.write(card, 0, p.rows(), fmt.Sprintf("hash %x", e.ID[:2]), widget.Plain)
				if i > 0 {
					p.write(card, 0, 2*p.rows(), fmt.Sprintf("after %x", chain[i-1].ID[:2]), widget.Warn)
					row.Text(x-linkWidth+1, 2*p.rows()+1, "<"+strings.Repeat(a.Look().Border.Top, linkWidth-3), widget.Warn)
				}
				if withSeen {
					p.write(card, 0, 3*p.rows(), fmt.Sprint("seen ", e.Seen), canvas.Style{Fg: theme.Good, Bold: true})
				}
			}
		}
	}
}

// drawDelay shows the first few of the quantities that delay is held against, as bars to one scale.
func drawDelay(count int) func(*model, canvas.Area) {
	return func(m *model, a canvas.Area) {
		v := m.show.honest().shown
		floors, budget := v.State.Floors, v.Genesis.Terms.Profile.PauseBudget
		bars := []struct {
			text   string
			length clocks.Millis
			tone   theme.Role
		}{
			{fmt.Sprintf("floors: %d ms one way, %d ms the other", floors[protocol.White], floors[protocol.Black]), floors[protocol.White] + floors[protocol.Black], theme.Accent},
			{fmt.Sprintf("J: %d ms for each record", v.State.J), v.State.J, theme.Good},
			{fmt.Sprintf("budget: %d of %d ms left", v.State.PauseLeft, budget), v.State.PauseLeft, theme.Warn},
			{fmt.Sprintf("lag account: %d ms", v.Link.LagLeft), v.Link.LagLeft, theme.Bad},
		}
		p, whole := penFor(a), budget
		if count < 3 {
			whole = 2 * v.State.J
		}
		rows := min(p.rows()+4, (a.Height()-1)/len(bars))
		a = a.Centre(a.Width()*9/10, rows*count-1)
		for i, bar := range bars[:count] {
			style := canvas.Style{Fg: bar.tone, Bold: true}
			p.write(a, 0, i*rows, bar.text, style)
			track := a.Sub(0, i*rows+p.rows(), a.Width(), min(2, rows-p.rows()-1))
			if track.Clear(theme.Surface); bar.length > 0 {
				track.Sub(0, 0, max(1, int(bar.length)*a.Width()/int(whole)), track.Height()).Fill(canvas.Inked(true, true, style))
			}
		}
	}
}
