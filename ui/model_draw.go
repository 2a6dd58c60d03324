package ui

import (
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

// countDown asks for a frame when the seconds that are left change.
func (m *model) countDown(left clocks.Millis) { m.wakeAfter((left-1)%clocks.Second + 1) }

// Draw draws the whole screen.
func (m *model) Draw(frame *term.Frame) {
	if m.Node != nil && m.snapshot.Me.Name == "" { // no snapshot has come yet
		return
	}
	if m.look == nil {
		m.look = theme.NewLook(m.Themes[m.theme], frame.Charset.Pieces(m.Pieces), m.terminal)
	}
	m.hits, m.wakeIn = m.hits[:0], 0
	area := frame.Begin(m.look)
	d := m.frontDialog()
	if d == nil || m.table != nil { // a game stays in sight, as its clocks run on
		m.front().draw(area)
	} else if m.toast.text != "" {
		area, _ = m.drawFooter(area.Centre(detailsWidth, area.Height()), nil, false)
	}
	if d != nil && (m.table == nil || !m.table.holdsDialog) {
		m.hits = m.hits[:0]
		d.DrawOver(area, d.width, &m.hits)
	}
	frame.Title, frame.Lasts = m.front().title()+" - pawnterm", m.wakeIn.Duration()
	frame.Bell, m.ring = frame.Bell || m.ring && !m.NoBell, false
}
