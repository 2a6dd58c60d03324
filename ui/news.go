package ui

import (
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/canvas"
	"pawnterm/ui/widget"
)

// toast is a message in the footer. It stays until the next key or click.
type toast struct {
	text  string
	style canvas.Style
	until clocks.Millis // or until then, if not 0
}

const (
	toastLife  = 8 * clocks.Second
	toastCells = 600
)

func (m *model) tell(text string, style canvas.Style) {
	m.toast = toast{text: protocol.Printable(text, toastCells), style: style}
	if m.table != nil {
		m.toast.until = m.now() + toastLife
	}
}

func (m *model) report(err error) {
	if err != nil {
		m.tell(err.Error(), widget.Bad)
	}
}

// message is the toast, while it lasts.
func (m *model) message() toast {
	if m.toast.until != 0 && m.toast.until <= m.now() {
		m.toast = toast{}
	}
	m.wakeAfter(m.toast.until - m.now())
	return m.toast
}

// follow moves on to the node's next snapshot.
func (m *model) follow(after *view.Snapshot) {
	before := m.snapshot
	m.snapshot = after
	m.seat(after.Table)
	if n := len(after.Incoming); n > 0 && !slices.ContainsFunc(before.Incoming, func(c view.Challenge) bool { return c.ID == after.Incoming[n-1].ID }) {
		m.ring = true
	}
	if n := len(after.Notices); n > 0 && !slices.Contains(before.Notices, after.Notices[n-1]) {
		style := widget.Bad
		if after.Notices[n-1].Kind == view.NoticeInfo {
			style = widget.Plain
		}
		m.tell(after.Notices[n-1].Text, style)
	}
}

func (m *model) seat(table *view.Table) {
	previous := m.table
	switch {
	case table == nil:
		m.table = nil
	case previous == nil || previous.Genesis.ID != table.Genesis.ID:
		m.closeReview() // no engine runs during a game
		m.games, m.toast = nil, toast{}
		m.table = newTableScreen(m, table, previous)
	default:
		m.table.follow(table)
	}
	if m.dialog != nil && (m.table != previous || m.dialog.stands != nil && !m.dialog.stands()) {
		m.dialog = nil
	}
}

// drawFooter shows the toast and the buttons on the last rows of a, and
// returns the rest.
func (m *model) drawFooter(a canvas.Area, buttons []widget.Button) canvas.Area {
	const mostRows = 3
	message := m.message()
	if message.text == "" && m.snapshot.Trouble != "" {
		message = toast{text: m.snapshot.Trouble, style: widget.Bad}
	}
	rest, keys := a.CutBottom(1)
	widget.DrawButtons(keys, buttons, widget.Muted, &m.hits)
	rest, text := rest.CutBottom(min(max(1, len(canvas.Wrap(message.text, a.Width()))), mostRows))
	text.Paragraph(0, message.text, message.style)
	return rest
}
