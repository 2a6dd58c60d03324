//go:build unix

package ptytest

import (
	"image"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// Keys, as Type takes them.
const (
	Enter     = "\r"
	Escape    = "\x1b"
	Tab       = "\t"
	Backspace = "\x7f"
	Up        = "\x1b[A"
	Down      = "\x1b[B"
	Right     = "\x1b[C"
	Left      = "\x1b[D"
	CtrlC     = "\x03"
	CtrlL     = "\x0c"
	CtrlZ     = "\x1a"
)

// Type sends keys in one write. They are lost if the terminal is closed, which the next wait reveals.
func (t *Terminal) Type(keys string) { _, _ = t.master.WriteString(keys) }

// Paste sends text as a bracketed paste.
func (t *Terminal) Paste(text string) {
	t.Type(ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd)
}

// Click presses and releases the left button on each cell, with no pause at all.
func (t *Terminal) Click(cells ...image.Point) {
	var keys string
	for _, at := range cells {
		keys += mouse(at, false, false) + mouse(at, false, true)
	}
	t.Type(keys)
}

// Drag holds the left button from one cell to another.
func (t *Terminal) Drag(from, to image.Point) {
	t.Type(mouse(from, false, false) + mouse(from.Add(to).Div(2), true, false) + mouse(to, true, false) + mouse(to, false, true))
}

func mouse(at image.Point, motion, release bool) string {
	return ansi.MouseSgr(ansi.EncodeMouseButton(ansi.MouseLeft, motion, false, false, false), at.X, at.Y, release)
}

// Resize changes the window, which signals the command.
func (t *Terminal) Resize(width, height int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.emulator.Resize(width, height)
	_ = pty.Setsize(t.slave, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}) // fails only when closed
}
