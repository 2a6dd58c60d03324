package ui

import (
	tea "charm.land/bubbletea/v2"

	"pawnterm/internal/view"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// dialog is a card that takes all keys until one of its buttons is pressed.
type dialog struct {
	*widget.Card
	width int
	// stands, if not nil, makes it a question about the game, which lapses when this turns false.
	stands   func() bool
	fleeting bool // any key or click closes it
	quits    bool
}

// The keys that answer a question. Enter is a yes only where one given by accident costs nothing.
const (
	yesKeys, safeYesKeys = "y ctrl+y", "y ctrl+y enter"
	noKeys, escapeKeys   = "n ctrl+n esc", "esc n ctrl+n"
)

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

// confirm asks once before something that ends a game.
func (m *model) confirm(title, cost string, answers ...widget.Button) {
	card := widget.NewCard(title, theme.Warn, cost, append(answers, widget.On(noKeys, "play on", func() {}))...)
	m.dialog = &dialog{Card: card, width: questionWidth, stands: m.table.playing}
}

// inform shows a card that any key or click closes.
func (m *model) inform(card *widget.Card) {
	card.Buttons = []widget.Button{widget.On("esc", "close", func() {})}
	m.dialog = &dialog{Card: card, width: helpWidth, fleeting: true}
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
	verb, putsAside := "leave and quit", m.table.CanPutAside
	if putsAside {
		verb = "quit"
	}
	m.confirm("Quit during the game?", m.table.LeavingCosts(), widget.On(yesKeys, verb, m.quit),
		widget.On("r ctrl+r", "resign and quit", func() {
			m.submitThen(view.Act{Action: view.Resign}, func(err error) {
				if m.report(err); err == nil {
					m.quit()
				}
			})
		}))
	m.dialog.quits = true
	// A yes to putting the game aside must not lose it because the opponent has just come back.
	m.dialog.stands = func() bool { return m.table.playing() && m.table.CanPutAside == putsAside }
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
