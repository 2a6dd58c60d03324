package ui

import (
	"image"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pawnterm/ui/term"
	"pawnterm/ui/widget"
)

// gesture is what the mouse did.
type gesture uint8

const (
	pressed gesture = iota
	dragged
	released
	rightClicked
	scrolledUp
	scrolledDown
)

// pointer is a mouse event.
type pointer struct {
	gesture gesture
	cell    image.Point
	pixel   image.Point // within the cell
	hit     widget.Hit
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
	case tea.MouseMsg:
		located, ok := msg.(term.MouseMsg)
		if !ok {
			located.MouseMsg = msg
		}
		if g, ok := gestureOf(located.MouseMsg); ok {
			m.point(pointer{gesture: g, cell: image.Pt(msg.Mouse().X, msg.Mouse().Y), pixel: located.Pixel})
		}
	}
}

func gestureOf(msg tea.MouseMsg) (gesture, bool) {
	button := msg.Mouse().Button
	switch msg.(type) {
	case tea.MouseClickMsg:
		if button == tea.MouseRight {
			return rightClicked, true
		}
		return pressed, button == tea.MouseLeft
	case tea.MouseMotionMsg:
		return dragged, button == tea.MouseLeft
	case tea.MouseReleaseMsg:
		return released, true
	}
	if button == tea.MouseWheelUp {
		return scrolledUp, true
	}
	return scrolledDown, button == tea.MouseWheelDown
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
	p.hit = m.hits.At(p.cell)
	if p.gesture == pressed {
		m.toast = toast{}
	}
	switch {
	case p.gesture == pressed && p.hit.Kind == widget.KeyHit:
		m.press(widget.Key{Name: p.hit.Key})
	case m.frontDialog() == nil:
		m.front().point(p)
	case p.gesture == pressed && m.dialog != nil && m.dialog.fleeting:
		m.dialog = nil
	}
}
