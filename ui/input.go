package ui

import (
	"image"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pawnterm/ui/widget"
)

// key is a key press, or a click on the button that stands for one.
type key struct {
	name string // as Bubble Tea spells it: "a", "enter", "ctrl+r"
	text string // what it types, if anything
}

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
	for len(m.held) > 0 && m.awaiting == 0 {
		msg := m.held[0]
		m.held = m.held[1:]
		m.handle(msg)
	}
}

func (m *model) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		m.handleKey(msg)
	case tea.PasteMsg:
		// A pasted line break is no Enter: pasting must not play or resign.
		if m.frontDialog() == nil {
			m.front().paste(strings.Join(strings.Fields(msg.Content), " "))
		}
	case tea.MouseMsg:
		if g, ok := gestureOf(msg); ok {
			m.point(pointer{gesture: g, cell: image.Pt(msg.Mouse().X, msg.Mouse().Y)})
		}
	}
}

func (m *model) handleKey(msg tea.KeyPressMsg) {
	switch name := msg.String(); {
	case name == "ctrl+j":
		m.press(key{name: "enter"})
	case name == "ctrl+h":
		m.press(key{name: "backspace"})
	case msg.Mod == tea.ModAlt && msg.Code >= ' ' && msg.Code <= '~':
		// Esc and a letter in quick succession arrive as Alt with that letter.
		m.press(key{name: "esc"})
		m.press(key{name: string(msg.Code), text: string(msg.Code)})
	default:
		m.press(key{name: name, text: msg.Text})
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

func (m *model) press(k key) {
	m.toast = toast{}
	d := m.frontDialog()
	switch {
	case k.name == "ctrl+c":
		m.interrupt()
	case k.name == "ctrl+p":
		m.nextTheme()
	case d != nil:
		m.answer(d, k)
	case k.name == "f1":
		m.showHelp()
	default:
		m.front().press(k)
	}
}

func (m *model) point(p pointer) {
	p.hit = m.hits.At(p.cell)
	if p.gesture == pressed {
		m.toast = toast{}
	}
	switch {
	case p.gesture == pressed && p.hit.Kind == widget.KeyHit:
		m.press(key{name: p.hit.Key})
	case m.frontDialog() == nil:
		m.front().point(p)
	case p.gesture == pressed && m.dialog != nil && m.dialog.yes == nil:
		m.dialog = nil
	}
}

func (m *model) nextTheme() {
	m.theme, m.look = (m.theme+1)%len(m.Themes), nil
	m.tell(`Theme `+m.Themes[m.theme].Name+`. To keep it, set theme under [ui] in config.toml.`, widget.Muted)
}
