package widget

import (
	"cmp"
	"slices"
	"strings"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

// Key is a key press, or a click on the button that stands for one.
type Key struct {
	Name string          // as a shortcut: "a", "enter", "ctrl+r"
	Msg  tea.KeyPressMsg // as it was typed; empty for a click
}

func (k Key) String() string { return k.Name }

// The same keys on the Russian and Ukrainian layouts, and on the English one.
var cyrillicKeys, latinKeys = []rune("йцукенгшщзхъїфыівапролдячсмить"), "qwertyuiop[]]assdfghjklzxcvbnm"

// KeysOf names a press whatever the layout and the state of Caps Lock. Esc and a
// letter in quick succession arrive as Alt with that letter, and are parted again.
func KeysOf(msg tea.KeyPressMsg) []Key {
	switch name := msg.String(); {
	case name == "ctrl+j":
		msg = tea.KeyPressMsg{Code: tea.KeyEnter}
	case msg.Mod&^tea.ModShift == tea.ModAlt && msg.Code >= ' ' && msg.Code <= '~':
		return append([]Key{{Name: "esc"}}, KeysOf(tea.KeyPressMsg{Code: msg.Code, Text: string(cmp.Or(msg.ShiftedCode, msg.Code))})...)
	}
	return []Key{{Msg: msg, Name: strings.Map(func(r rune) rune {
		if i := slices.Index(cyrillicKeys, r); i >= 0 {
			return rune(latinKeys[i])
		}
		return r
	}, strings.ToLower(msg.String()))}}
}

// Button is a key binding and what it does. The same value handles the key, is
// drawn for clicking, and is listed in the help.
type Button struct {
	key.Binding
	do       func(which int)
	helpOnly bool
}

// On binds keys, given as in "y ctrl+y", that all do the same. The first is the one shown.
func On(keys, label string, do func()) Button {
	first, _, _ := strings.Cut(keys, " ")
	b := OnEach(keys, label, func(int) { do() })
	b.SetHelp(first, label)
	return b
}

// OnEach binds keys that differ, as "left right" do. do gets the index of the one pressed.
func OnEach(keys, label string, do func(which int)) Button {
	return Button{Binding: key.NewBinding(key.WithKeys(strings.Split(keys, " ")...), key.WithHelp(keys, label)), do: do}
}

// OnSteps binds pairs of keys that go back and forward, as "up down" do. step gets -size or size.
func OnSteps(keys, label string, size int, step func(by int)) Button {
	return OnEach(keys, label, func(which int) { step([...]int{-size, size}[which%2]) })
}

// If disables b unless the condition holds.
func (b Button) If(condition bool) Button {
	b.SetEnabled(b.Enabled() && condition)
	return b
}

// ShownIf keeps b out of rows of buttons unless the condition holds. Its keys work either way.
func (b Button) ShownIf(condition bool) Button {
	b.helpOnly = !condition
	return b
}

// HelpOnly keeps b out of rows of buttons.
func (b Button) HelpOnly() Button { return b.ShownIf(false) }

// Press does what the first button for k does, and reports whether there is one.
func Press(k Key, buttons []Button) bool {
	for _, b := range buttons {
		if key.Matches(k, b.Binding) {
			b.do(slices.Index(b.Keys(), k.Name))
			return true
		}
	}
	return false
}

// keyName is what is written on the key.
func (b Button) keyName(look *theme.Look) string {
	keys := b.Help().Key
	if letter, ok := strings.CutPrefix(keys, "ctrl+"); ok {
		return "^" + strings.ToUpper(letter)
	}
	switch keys {
	case "up down":
		return look.UpDown
	case "left right":
		return look.LeftRight
	}
	if len(keys) == 1 { // the replacer would allocate in every frame
		return keys
	}
	return keyNames.Replace(keys)
}

var keyNames = strings.NewReplacer(
	"left right up down", "Arrows", "shift+up shift+down shift+left shift+right", "Shift+arrows",
	"enter", "Enter", "esc", "Esc", "space", "Space", "tab", "Tab", "home", "Home", "end", "End", "pgup", "PgUp", "pgdown", "PgDn", "f1", "F1")

const buttonGap = 2

// DrawButtons flows buttons over the rows of a, leaves out those that do not
// fit, and returns the rows that all of them would take.
func DrawButtons(a canvas.Area, buttons []Button, label canvas.Style, hits *Hits) (rows int) {
	x := 0
	for _, b := range buttons {
		if !b.Enabled() || b.helpOnly {
			continue
		}
		name := b.keyName(a.Look())
		width := canvas.Width(name) + 1 + canvas.Width(b.Help().Desc)
		if rows == 0 || x+width > a.Width() {
			x, rows = 0, rows+1
		}
		a.Text(a.Text(x, rows-1, name, Accent)+1, rows-1, b.Help().Desc, label)
		shown := b.Help().Key
		hits.Add(a.Sub(x, rows-1, width, 1), Hit{Kind: KeyHit, Key: shown[strings.LastIndexByte(shown, ' ')+1:]})
		x += width + buttonGap
	}
	return rows
}

// keyTable lists buttons in two columns or, if those are too wide, in one.
func keyTable(buttons []Button, look *theme.Look, width int) string {
	var bindings []key.Binding
	for _, b := range buttons {
		if b.SetHelp(b.keyName(look), b.Help().Desc); b.Enabled() {
			bindings = append(bindings, b.Binding)
		}
	}
	const leastForTwo = 68
	rows := max(1, len(bindings))
	if width >= leastForTwo {
		rows = (rows + 1) / 2
	}
	table := help.Model{FullSeparator: "   ", Styles: help.Styles{FullKey: Accent.Gloss().PaddingRight(1)}}
	return table.FullHelpView(slices.Collect(slices.Chunk(bindings, rows)))
}
