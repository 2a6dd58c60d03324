package ui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"pawnterm/internal/view"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// dialog is a card that takes all keys until it is answered.
type dialog struct {
	card       widget.Card
	width      int
	yes, no    func() // either may be nil
	enterIsYes bool   // never where saying yes by accident costs something
	// stands, if not nil, makes it a question about the game, which lapses when this turns false.
	stands func() bool
	quits  bool
}

const (
	questionWidth = 52
	detailsWidth  = 72
)

func (m *model) frontDialog() *dialog {
	if m.dialog != nil {
		return m.dialog
	}
	return m.challengeDialog()
}

func (m *model) answer(d *dialog, k key) {
	name, action := strings.ToLower(k.name), d.no
	switch {
	case d.yes != nil && (name == "y" || name == "ctrl+y" || name == "enter" && d.enterIsYes):
		action = d.yes
	case name == "n" || name == "ctrl+n" || name == "esc" || d.yes == nil && d.no == nil:
	default:
		return
	}
	m.dialog = nil
	if action != nil {
		action()
	}
}

// confirm asks once before something that ends a game.
func (m *model) confirm(title, cost, verb string, yes func()) {
	m.dialog = &dialog{width: questionWidth, yes: yes, stands: m.table.playing, card: widget.Card{
		Title: title, Tone: theme.Warn, Lines: []widget.Line{{Text: cost}},
		Buttons: []widget.Button{{Key: "y", Label: verb}, {Key: "n", Label: "play on"}},
	}}
}

// interrupt is Ctrl+C. A second one answers the question that the first raised.
func (m *model) interrupt() {
	if m.dialog != nil && m.dialog.quits {
		m.dialog = nil
		m.quit()
		return
	}
	m.askToQuit()
}

func (m *model) askToQuit() {
	if m.quitting || !m.table.playing() {
		m.quit()
		return
	}
	m.confirm("Quit during the game?", m.table.LeavingCosts(), "leave and quit", m.quit)
	m.dialog.quits = true
}

// quit lets the node sign what it owes; the screens end when it is done. Asked
// again, quit no longer waits for that.
func (m *model) quit() {
	if m.Node == nil || m.quitting {
		m.commands = append(m.commands, tea.Quit)
		return
	}
	m.quitting = true
	m.submitThen(view.Quit{}, func(err error) {
		if m.failure = err; err != nil {
			m.quit()
		} else if m.table != nil && !m.table.Done {
			m.tell("Leaving the game... Ctrl+C stops waiting.", widget.Muted)
		}
	})
}
