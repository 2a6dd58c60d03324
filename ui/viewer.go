package ui

import (
	"fmt"
	"image"

	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/canvas"
	"pawnterm/ui/term"
	"pawnterm/ui/widget"
)

// viewer is what playing, watching and reviewing share: a table that can be
// flipped and stepped through, and the protocol panel beside it.
type viewer struct {
	widget.Table
	geometry  widget.Geometry
	flipped   bool
	back      int // plies between the position shown and the newest
	panel     widget.Panel
	panelOpen bool
	tableRect image.Rectangle
	panelRect image.Rectangle
}

func (v *viewer) shownPly() int { return v.Plies() - v.back }

func (v *viewer) show(ply int) { v.back = v.Plies() - min(max(ply, 0), v.Plies()) }

func (v *viewer) step(plies int) { v.show(v.shownPly() + plies) }

func (v *viewer) bottom(own protocol.Side) protocol.Side {
	if v.flipped {
		return own.Other()
	}
	return own
}

func (v *viewer) flip() { v.flipped = !v.flipped }

// buttons is the keys for looking around. The arrows are among them only where
// no cursor needs them, and letters only where no prompt does.
func (v *viewer) buttons(game *view.Game, arrows, letters bool) []widget.Button {
	flipKeys := "ctrl+f"
	if letters {
		flipKeys = "f ctrl+f"
	}
	return []widget.Button{
		widget.OnSteps("left right", "step", 1, v.step).If(arrows),
		widget.On(flipKeys, "flip", v.flip),
		widget.On("tab", "protocol", func() { v.panelOpen = !v.panelOpen }).If(game != nil),
		v.panel.Button(game).If(v.panelOpen),
		widget.OnSteps("up down", "step a whole move", 2, v.step).If(arrows).HelpOnly(),
		widget.OnSteps("pgup pgdown [ ]", "step through the moves", 1, v.step).HelpOnly(),
		widget.OnSteps("home end", "first, last position", v.Plies(), v.step).HelpOnly(),
	}
}

// browseByMouse reports whether p was a turn of the wheel, or a click on a move or a record.
func (v *viewer) browseByMouse(p pointer, game *view.Game) bool {
	switch {
	case p.Gesture == term.Scrolled && p.Cell.In(v.panelRect):
		v.panel.Step(p.Rows, game)
	case p.Gesture == term.Scrolled:
		v.step(p.Rows)
	case p.clicked(widget.PlyHit):
		v.show(p.hit.Index)
	case p.clicked(widget.RecordHit):
		v.panel.Choose(p.hit)
	default:
		return false
	}
	return true
}

// rewind makes scene show the chosen position, from the chosen side.
func (v *viewer) rewind(scene *widget.Scene) {
	scene.Bottom = v.bottom(scene.Bottom)
	if v.back > 0 {
		scene.Ply = v.shownPly()
		scene.Spots = widget.SpotsOf(v.At(scene.Ply))
	}
}

// arrangement is where the parts of a game's screen go.
type arrangement struct {
	table, panel, footer canvas.Area
}

const (
	footerRows   = 2
	leastFooter  = 78
	leastPanel   = 48
	roomyPanel   = 60
	mostPanel    = 76
	leastPanelUp = 22
)

// arrange centres the table, and the panel if it is open, over a footer as wide as they are.
func (v *viewer) arrange(a canvas.Area) arrangement {
	if a.Width() > widget.SmallestTable.X+2 {
		a = a.Inset(1, 0)
	}
	body, _ := a.CutBottom(footerRows)
	panel, layout := 0, widget.FitTable(body.Width(), body.Height())
	if v.panelOpen {
		layout = widget.FitTable(body.Width()-leastPanel-1, body.Height())
		if narrower := widget.FitTable(body.Width()-roomyPanel-1, body.Height()); narrower.Scale == layout.Scale {
			layout = narrower
		}
		panel = min(body.Width()-layout.Size.X-1, mostPanel) + 1
	}
	size := layout.Size.Add(image.Pt(panel, 0))
	if v.panelOpen {
		size.Y = min(body.Height(), max(size.Y, leastPanelUp, body.Height()*3/4))
	}
	if layout.Scale == 0 {
		size = body.Rect.Size()
	}
	gap := min(1, max(0, body.Height()-size.Y-1))
	var parts arrangement
	body, parts.footer = a.Centre(max(size.X, leastFooter), size.Y+gap+footerRows).CutBottom(min(footerRows, a.Height()))
	body, _ = body.CutBottom(gap)
	body = body.Centre(size.X, size.Y)
	parts.table, parts.panel = body.CutLeft(size.X - panel)
	if layout.Scale > 0 {
		_, parts.panel = parts.panel.CutLeft(1)
	}
	return parts
}

// drawTable returns the room that is left for moves and cards.
func (v *viewer) drawTable(parts arrangement, scene *widget.Scene, game *view.Game, hits *widget.Hits) (side canvas.Area) {
	v.geometry, side = v.Draw(parts.table, scene)
	v.tableRect, v.panelRect = parts.table.Rect, parts.panel.Rect
	if v.panelOpen {
		v.panel.Draw(parts.panel, game, hits)
	}
	if !v.hasBoard() {
		v.drawTooSmall(parts.table, scene)
	}
	return side
}

const tooSmall = "Window too small for a board."

func (v *viewer) hasBoard() bool { return v.geometry != widget.Geometry{} }

func (v *viewer) drawTooSmall(a canvas.Area, scene *widget.Scene) {
	y := a.Paragraph(0, tooSmall, widget.Warn)
	if scene.Ply > 0 {
		y = a.Paragraph(y, v.Numbered(scene.Ply), widget.Strong)
	}
	for _, side := range [...]protocol.Side{scene.Bottom, scene.Bottom.Other()} {
		seat := scene.Seats[side]
		a.Text(0, y, fmt.Sprintf("%s %s %s", seat.Clock, seat.Name, seat.Note), widget.Plain)
		y++
	}
}
