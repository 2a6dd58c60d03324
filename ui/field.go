package ui

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"pawnterm/protocol"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// field is a line being typed. It is edited only at its end, since the arrow
// keys belong to the board.
type field struct{ text string }

// maxField leaves room for the longest chat line, and for being told that one is too long.
const maxField = 2 * protocol.MaxChat

func (f *field) insert(text string) {
	for _, r := range text {
		if unicode.IsGraphic(r) && len(f.text)+utf8.RuneLen(r) <= maxField {
			f.text += string(r)
		}
	}
}

// edit reports whether k was meant for the field.
func (f *field) edit(k key) bool {
	switch k.name {
	case "backspace":
		_, size := utf8.DecodeLastRuneInString(f.text)
		f.text = f.text[:len(f.text)-size]
	case "ctrl+u":
		f.text = ""
	case "ctrl+w":
		f.text = f.text[:strings.LastIndexByte(strings.TrimRight(f.text, " "), ' ')+1]
	default:
		f.insert(k.text)
		return k.text != ""
	}
	return true
}

// draw writes the prompt, the end of the text and a caret, and returns the rest of the row.
func (f *field) draw(a canvas.Area) canvas.Area {
	x := 0
	if a.Width() > 8 {
		x = a.Text(0, 0, a.Look().Prompt, widget.Accent) + 1
	}
	x = a.Text(x, 0, canvas.Tail(f.text, a.Width()-x-1), widget.Strong)
	a.Put(x, 0, canvas.NewCell(' ', canvas.Style{Bg: theme.AccentFill}))
	_, rest := a.CutLeft(x + 2)
	return rest
}
