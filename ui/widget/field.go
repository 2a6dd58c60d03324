package widget

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"pawnterm/protocol"
	"pawnterm/ui/canvas"
)

// Field is a line being typed. Its zero value is ready.
type Field struct {
	input *textinput.Model
	text  string
}

// maxField leaves room for the longest chat line, and for being told that one is too long.
const maxField = 2 * protocol.MaxChat

func (f *Field) model() *textinput.Model {
	if f.input == nil {
		f.input = new(textinput.New())
		f.input.CharLimit = maxField
		f.input.SetVirtualCursor(false)
		f.input.Focus()
		keys := &f.input.KeyMap
		keys.Paste.Unbind() // it would read the clipboard of the machine that pawnterm runs on
		keys.CharacterForward.SetKeys("right")
	}
	return f.input
}

// Text is what has been typed.
func (f *Field) Text() string { return f.text }

// Set replaces the text, and puts the caret at its end.
func (f *Field) Set(text string) {
	f.model().Reset()
	f.Insert(text)
}

// Insert adds text at the caret. What would reorder the line is left out.
func (f *Field) Insert(text string) {
	f.update(tea.PasteMsg{Content: strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, text)})
}

func (f *Field) update(msg tea.Msg) {
	*f.model(), _ = f.model().Update(msg)
	f.text = f.input.Value()
}

// split parts the text at the caret.
func (f *Field) split() (before, after string) {
	if f.text == "" {
		return "", ""
	}
	before = string([]rune(f.text)[:f.input.Position()])
	return before, f.text[len(before):]
}

// Edit reports whether k was meant for the field. An empty one takes only text.
func (f *Field) Edit(k Key) bool {
	if k.Msg.Text != "" {
		f.Insert(k.Msg.Text)
		return true
	}
	// Bubbles steps by runes, and an accented letter or a joined emoji may be several.
	keys, steps := &f.model().KeyMap, 1
	switch before, after := f.split(); {
	case f.text == "":
		return false
	case key.Matches(k.Msg, keys.CharacterBackward, keys.DeleteCharacterBackward):
		_, last := canvas.Ends(before)
		steps = utf8.RuneCountInString(last)
	case key.Matches(k.Msg, keys.CharacterForward, keys.DeleteCharacterForward):
		first, _ := canvas.Ends(after)
		steps = utf8.RuneCountInString(first)
	case !key.Matches(k.Msg, keys.WordBackward, keys.WordForward, keys.LineStart, keys.LineEnd,
		keys.DeleteWordBackward, keys.DeleteWordForward, keys.DeleteBeforeCursor, keys.DeleteAfterCursor):
		return false
	}
	for range steps {
		f.update(k.Msg)
	}
	return true
}

// EditAfter is Edit that, on a line which begins with prefix in any letter case, keeps the
// caret out of that prefix. The prefix can be deleted only once nothing follows it.
func (f *Field) EditAfter(prefix string, k Key) bool {
	hasPrefix := func() bool { return len(f.text) >= len(prefix) && strings.EqualFold(f.text[:len(prefix)], prefix) }
	protected, start := hasPrefix() && len(f.text) > len(prefix), utf8.RuneCountInString(prefix)
	_, after := f.split()
	if !f.Edit(k) {
		return false
	}
	if protected && !hasPrefix() {
		f.Set(prefix + after)
		f.input.SetCursor(start)
	} else if hasPrefix() {
		f.input.SetCursor(max(start, f.input.Position()))
	}
	return true
}

// DrawAsking is Draw for a field that has the keys. While it is empty it shows what to type.
func (f *Field) DrawAsking(a canvas.Area, example string) {
	if rest := f.Draw(a, true); f.text == "" {
		rest.Text(0, 0, example, Muted)
	}
}

// Draw writes a prompt and the text around the caret, and returns the rest of
// the row. The terminal's cursor is the caret of the field that has the keys.
func (f *Field) Draw(a canvas.Area, focused bool) canvas.Area {
	x := 0
	if a.Width() > 8 {
		x = a.Text(0, 0, a.Look().Prompt, Accent) + 1
	}
	before, after := f.split()
	x = a.Text(x, 0, canvas.Tail(before, a.Width()-x-1-min(canvas.Width(after), a.Width()/4)), Strong)
	if focused {
		a.PlaceCaret(x, 0)
	}
	_, rest := a.CutLeft(a.Text(x, 0, after, Strong) + 2)
	return rest
}
