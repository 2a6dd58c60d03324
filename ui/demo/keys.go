package demo

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"pawnterm/ui/widget"
)

// keyOf names a key, whatever the state of Caps Lock.
func (m *model) keyOf(msg tea.KeyPressMsg) string {
	if msg.Mod == tea.ModAlt { // Esc and a key in quick succession
		m.inMenu, msg.Mod = false, 0
	}
	return strings.ToLower(msg.String())
}

// click returns the key that the place stands for, if any.
func (m *model) click(hit widget.Hit) (key string) {
	switch hit.Kind {
	case widget.RowHit:
		m.menu.chosen = hit.Index
		return "enter"
	case widget.RecordHit:
		m.panel.Choose(hit)
	}
	return hit.Key
}

func (m *model) press(key string) {
	switch key {
	case "space":
		m.paused = !m.paused
	case "right", "pgdown": // a presenter's remote sends either
		m.paused = true
		m.show.step()
	case "left", "pgup":
		m.paused = true
		m.put(m.show.stepBack())
	case "+", "=":
		m.speed = min(m.speed+1, len(speeds)-1)
	case "-":
		m.speed = max(m.speed-1, 0)
	case "a", "enter":
		m.inMenu = true
		m.menu.open(m.show.Name)
	case "n":
		m.put(begin(m.menu.after(m.show.Name)))
	case "r":
		m.put(begin(m.show.Drill))
	case "p":
		m.panelAlone = !m.panelAlone
	case "t":
		m.themes, m.look = rotated(m.themes, 1), nil
	default:
		if v := m.show.honest().shown; v != nil {
			m.panel.Press(key, v)
		}
	}
}

func (m *model) pressInMenu(key string) {
	switch key {
	case "esc":
		m.inMenu = false
	case "enter":
		if matches := m.menu.matches(); m.menu.chosen < len(matches) {
			m.put(begin(matches[m.menu.chosen]))
		}
	default:
		m.menu.press(key)
	}
}

// buttons lists the keys, leaving out the lesser ones on a narrow screen.
func (m *model) buttons(width int) []widget.Button {
	const roomForAll, roomForMost = 96, 76
	if m.inMenu {
		return []widget.Button{{Key: "up", Label: "choose"}, {Key: "enter", Label: "play"}, {Key: "esc", Label: "back"}, {Key: "ctrl+c", Label: "quit"}}
	}
	pause, other := "pause", "panel"
	if m.panelAlone {
		other = "boards"
	}
	if m.paused {
		pause = "play "
	}
	buttons := []widget.Button{{Key: "a", Label: "attacks"}, {Key: "space", Label: pause}, {Key: "right", Label: "step"}, {Key: "-", Label: "slower"}, {Key: "+", Label: "faster"}}
	if width >= roomForAll {
		buttons = append(buttons, widget.Button{Key: "r", Label: "again"}, widget.Button{Key: "n", Label: "next"})
	}
	buttons = append(buttons, widget.Button{Key: "p", Label: other})
	if width >= roomForMost {
		buttons = append(buttons, widget.Button{Key: "t", Label: "theme"})
	}
	return append(buttons, widget.Button{Key: "q", Label: "quit"})
}
