package demo

import (
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

const (
	// deviceRows is what a device takes beside its board: a heading and two players.
	deviceRows     = 3
	leastStageRows = 9 + deviceRows
	narrowPanel    = 26
	rankLabels     = 2
	widestPanel    = 64
	lonePanel      = 98
)

// drawStage puts the two devices side by side, as large as they fit, and the protocol panel
// between them if that leaves room. Once the cheat has something to show, that takes the stage.
func (m *model) drawStage(a canvas.Area, withPanel bool) {
	const gap = 1
	exhibit := m.show.run.Exhibit()
	switch {
	case a.Height() < leastStageRows:
		return
	case m.panelAlone:
		m.drawPanel(a.Centre(lonePanel, a.Height()))
		return
	case a.Width() < 2*(widget.SmallestTable.X+gap):
		m.drawDevice(a.Centre(widget.SmallestTable.X, a.Height()), &m.tables[0], m.show.honest(), false)
		return
	case exhibit.Lie != nil && a.Height() >= timelineRows:
		drawLie(a, exhibit.Lie, m.show.honest().shown.State.J)
		return
	}
	size := max(1, widget.FitScale(a.Width()/2-gap, a.Height()-deviceRows)).Size()
	if a.Height() > size.Y+deviceRows+1 {
		_, a = a.CutTop(1)
	}
	// Squares in the last column are painted by erasing, which some terminals show as a hole.
	middle := a.Width() - 2*(size.X+gap)
	if withPanel = withPanel && middle >= narrowPanel; withPanel {
		middle = min(widestPanel, max(narrowPanel, middle-2))
	} else {
		middle /= 3
	}
	left, rest := a.Centre(2*(size.X+gap)+middle, a.Height()).CutLeft(size.X)
	panel, right := rest.CutLeft(rest.Width() - size.X)
	switch {
	case exhibit.Fork != nil:
		m.drawBranch(left, 0, exhibit.Fork[0])
		m.drawBranch(right, 1, exhibit.Fork[1])
	case exhibit.Forgery != nil:
		m.drawDevice(left, &m.tables[0], m.show.honest(), false)
		m.drawForgery(right, exhibit.Forgery)
	default:
		m.drawDevice(left, &m.tables[0], m.show.honest(), false)
		m.drawDevice(right, &m.tables[1], m.show.rogue(), !m.show.isFair() && !m.show.ThirdParty)
	}
	if withPanel {
		m.drawPanel(panel.Inset(gap, 0))
	}
}

func (m *model) drawPanel(a canvas.Area) {
	if v := m.show.honest().shown; v != nil {
		m.panel.Draw(a, v, &m.hits)
		return
	}
	a.Box("Protocol", theme.Rule).Paragraph(0, "No game has started.", widget.Muted)
}

// drawDevice shows the game as one device has it, from that player's side.
func (m *model) drawDevice(a canvas.Area, table *widget.Table, d device, cheats bool) {
	role, tone := "honest", theme.Good
	if cheats {
		role, tone = "cheat", theme.Bad
	}
	_, column := a.CutLeft(rankLabels)
	heading, style := column.Row(0), canvas.Style{Fg: tone, Bold: true}
	rows := widget.FitScale(a.Width(), a.Height()-deviceRows).Size().Y + deviceRows
	a = a.Sub(0, 1, a.Width(), rows-1)
	if d.shown == nil {
		heading.Text(0, 0, "No game yet", widget.Muted)
		m.boards[0].Draw(a.Inset(0, 1), new(widget.SpotsOf(board.Start())), protocol.White)
		return
	}
	_, heading = heading.CutLeft(heading.Text(0, 0, d.shown.Name(d.shown.Side)+"'s device ("+role+")", style) + 2)
	table.Draw(a, new(table.Scene(d.shown, d.now)))
	status := d.status()
	if _, below := column.CutTop(rows); below.Height() > 0 {
		below.Paragraph(0, status, widget.Strong)
	} else if len(status) <= heading.Width() {
		heading.TextRight(0, status, widget.Strong)
	}
}
