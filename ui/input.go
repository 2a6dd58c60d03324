package ui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"pawnterm/ui/term"
	"pawnterm/ui/widget"
)

// pointer is a mouse event, and what is under it.
type pointer struct {
	term.MouseMsg
	hit widget.Hit
}

func (p pointer) clicked(kind widget.Kind) bool {
	return p.Gesture == term.Pressed && p.hit.Kind == kind
}

// maxHeld is far more input than arrives while the node stores one move.
const maxHeld = 4096

// hold queues input while the node is busy with a command, so that each click
// and key meets the position that the one before it led to.
func (m *model) hold(msg tea.Msg) {
	if press, ok := msg.(tea.KeyPressMsg); ok && m.awaiting > 0 && press.String() == "ctrl+c" {
		m.handle(msg) // the way out stays open whatever the node does
	} else if len(m.held) < maxHeld {
		m.held = append(m.held, msg)
	}
}

func (m *model) release() {
	for len(m.held) > 0 && m.awaiting == 0 && !m.awaitsSecondLetter() {
		msg := m.held[0]
		m.held, m.pause = m.held[1:], nil
		m.handle(msg)
	}
}

func (m *model) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		for _, k := range widget.KeysOf(msg) {
			m.press(k)
		}
	case tea.PasteMsg:
		// A pasted line break is no Enter: pasting must not play or resign.
		if m.frontDialog() == nil {
			m.front().paste(strings.Join(strings.Fields(msg.Content), " "))
		}
	case term.MouseMsg:
		m.point(pointer{msg, m.hits.At(msg.Cell)})
	}
}

func (m *model) press(k widget.Key) {
	m.toast = toast{}
	switch d := m.frontDialog(); {
	case widget.Press(k, m.everywhere()):
	case d == nil:
		m.front().press(k)
	case (widget.Press(k, d.Buttons) || d.fleeting) && m.dialog == d:
		m.dialog = nil
	}
}

func (m *model) point(p pointer) {
	if p.Gesture == term.Pressed {
		m.toast = toast{}
	}
	switch {
	case p.clicked(widget.KeyHit):
		m.press(widget.Key{Name: p.hit.Key})
	case m.frontDialog() == nil:
		m.front().point(p)
	case p.Gesture == term.Pressed && m.dialog != nil && m.dialog.fleeting:
		m.dialog = nil
	}
}
