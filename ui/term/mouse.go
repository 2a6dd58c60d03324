package term

import (
	"image"
	"io"
	"os"

	tea "charm.land/bubbletea/v2"
)

// Gesture is what the mouse did.
type Gesture uint8

// The gestures. The first three are the left button's.
const (
	Pressed Gesture = iota + 1
	Dragged
	Released
	RightClicked
	Scrolled
)

// MouseMsg is a mouse event.
type MouseMsg struct {
	Gesture Gesture
	Rows    int // that were Scrolled: -1 is up, and 1 is down
	Cell    image.Point
	Pixel   image.Point // within the cell, if theme.Graphics has PixelMouse
}

// MouseOf reads an event whose position is in cells. Its Gesture is 0 if it is none of those above.
func MouseOf(event tea.MouseMsg) MouseMsg {
	mouse := event.Mouse()
	msg := MouseMsg{Cell: image.Pt(mouse.X, mouse.Y)}
	_, clicked := event.(tea.MouseClickMsg)
	switch _, released := event.(tea.MouseReleaseMsg); {
	case released:
		msg.Gesture = Released
	case mouse.Button == tea.MouseLeft && clicked:
		msg.Gesture = Pressed
	case mouse.Button == tea.MouseLeft:
		msg.Gesture = Dragged
	case mouse.Button == tea.MouseRight && clicked:
		msg.Gesture = RightClicked
	case mouse.Button == tea.MouseWheelUp:
		msg.Gesture, msg.Rows = Scrolled, -1
	case mouse.Button == tea.MouseWheelDown:
		msg.Gesture, msg.Rows = Scrolled, 1
	}
	return msg
}

// mouseClamp is an input whose mouse reports have zeros in place of a negative position.
// Terminals send one for a pixel left of or above the window, and Bubble Tea would read it as typed keys.
type mouseClamp struct {
	input    io.Reader
	matched  int // bytes of the start of a report
	negative bool
}

// clampedFile is still a file, so that Bubble Tea can cancel a read.
type clampedFile struct {
	*os.File
	clamp *mouseClamp
}

func (f clampedFile) Read(p []byte) (int, error) { return f.clamp.Read(p) }

func clampMouse(input io.Reader) io.Reader {
	clamp := &mouseClamp{input: input}
	if file, ok := input.(*os.File); ok {
		return clampedFile{file, clamp}
	}
	return clamp
}

func (c *mouseClamp) Read(p []byte) (int, error) {
	const start = "\x1b[<"
	n, err := c.input.Read(p)
	for i, b := range p[:n] {
		inReport, digit := c.matched == len(start), b >= '0' && b <= '9'
		switch c.negative = inReport && (b == '-' || c.negative && digit); {
		case c.negative:
			p[i] = '0'
		case inReport && (digit || b == ';'):
		case b == start[0]:
			c.matched = 1
		case !inReport && b == start[c.matched]:
			c.matched++
		default:
			c.matched = 0
		}
	}
	return n, err
}
