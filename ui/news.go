package ui

import (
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

// follow moves on to the device's next snapshot.
func (m *model) follow(snapshot *view.Snapshot) {
	changes, previous := view.Diff(m.snapshot, snapshot), m.table
	defer m.followEvent(m.snapshot.Event, snapshot.Event)
	m.snapshot = snapshot
	switch {
	case snapshot.Table == nil:
		m.table = nil
	case changes.NewGame:
		m.closeReview() // no engine runs during a game
		m.games, m.toast, m.lobby.question = nil, toast{}, nil
		m.table = newTableScreen(m, snapshot.Table, previous)
	default:
		m.table.follow(snapshot.Table, &changes)
	}
	m.ring = m.ring || len(changes.Challenges) > 0
	for _, fault := range changes.Faults {
		if m.table != nil {
			m.table.viewer.panel.AddFault(fault)
		}
		switch {
		case !fault.WorthTelling(snapshot):
		case m.table == nil:
			m.tell(fault.Sentence(), widget.Warn)
		case !m.table.viewer.panelOpen:
			m.tell("A fault in the protocol: tab shows it.", widget.Warn)
		}
	}
	for _, notice := range changes.Notices {
		if m.tell(notice.Text, widget.Bad); notice.Kind == view.NoticeInfo {
			m.toast.style = widget.Plain
		}
	}
	if m.dialog != nil && (m.table != previous || m.dialog.stands != nil && !m.dialog.stands()) {
		m.dialog = nil
	}
}

// drawFooter shows the toast and the buttons on the last rows of a. It returns
// the rest, and a row for the caller, which the toast takes unless it is wanted.
func (m *model) drawFooter(a canvas.Area, buttons []widget.Button, rowWanted bool) (rest, row canvas.Area) {
	const mostRows = 3
	message := m.message()
	if message.text == "" && m.snapshot.Trouble != "" {
		message = toast{text: m.snapshot.Trouble, style: widget.Bad}
	}
	rest, keys := a.CutBottom(1)
	widget.DrawButtons(keys.Inset(1, 0), buttons, widget.Muted, &m.hits)
	rest, text := rest.CutBottom(min(len(canvas.Wrap(message.text, a.Width()-2)), mostRows))
	text.Inset(1, 0).Paragraph(0, message.text, message.style)
	if row = a.Ruler(); rowWanted || message.text == "" {
		rest, row = rest.CutBottom(1)
	}
	return rest, row.Inset(1, 0)
}
