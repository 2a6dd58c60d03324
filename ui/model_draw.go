package ui

import (
	"time"

	"pawnterm/clocks"
	"pawnterm/ui/term"
	"pawnterm/ui/theme"
)

// wakeAfter asks for another frame. A wait of 0 or less asks for nothing.
func (m *model) wakeAfter(wait clocks.Millis) {
	if wait > 0 && (m.wakeIn == 0 || wait < m.wakeIn) {
		m.wakeIn = wait
	}
}

const (
	// sendingTime is about how long a move takes to reach an opponent on the same machine,
	// whose screen would otherwise compete with ours for a core.
	sendingTime = 3 * time.Millisecond
	// showingTime leaves the core to the terminal while it reads a move.
	showingTime = 150 * time.Microsecond
)

// Draw draws the whole screen, and gives frame the cells that changed.
func (m *model) Draw(frame *term.Frame) {
	if m.justSubmitted {
		m.justSubmitted = false
		frame.Postpone(sendingTime)
		return
	}
	if m.Node != nil && m.snapshot.Me.Name == "" { // the node has yet to speak
		return
	}
	if m.look == nil {
		m.look = theme.NewLook(m.Themes[m.theme], m.Pieces, m.terminal)
	}
	m.hits, m.wakeIn = m.hits[:0], 0
	area := m.canvas.Begin(frame.Width(), frame.Height(), m.look)
	d := m.frontDialog()
	if d == nil || m.table != nil { // a game stays in sight, as its clocks run on
		m.front().draw(area)
	} else if m.toast.text != "" {
		area = m.drawFooter(area.Centre(detailsWidth, area.Height()), nil)
	}
	if d != nil && (m.table == nil || !m.table.holdsDialog) {
		m.hits = m.hits[:0]
		d.card.DrawOver(area, d.width, &m.hits)
	}
	m.flush(frame)
}

// flush sends a move's squares ahead of the clocks and the list of moves. Those
// share rows with the board, and ultraviolet sends a row from its first change to its last.
func (m *model) flush(frame *term.Frame) {
	moved := m.table != nil && m.table.takeMoved()
	if m.sentBoardOnly = moved && !m.sentBoardOnly; m.sentBoardOnly {
		m.canvas.FlushPart(frame, m.table.viewer.geometry.Squares())
		frame.Postpone(showingTime)
		return
	}
	m.canvas.Flush(frame)
	frame.Title = m.front().title() + " - pawnterm"
	if m.ring && !m.NoBell {
		frame.Ring()
	}
	m.ring = false
	frame.Lasts = m.wakeIn.Duration()
}
