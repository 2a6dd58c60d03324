package term

import (
	"image"
	"io"
	"os"

	tea "charm.land/bubbletea/v2"
)

// MouseMsg is a mouse event. Its X and Y are in cells.
type MouseMsg struct {
	tea.MouseMsg
	Pixel image.Point // within the cell, if theme.Graphics has PixelMouse
}

// inCells converts an event whose position is in pixels.
func inCells(msg tea.MouseMsg, cell image.Point) MouseMsg {
	mouse := msg.Mouse()
	x, y := max(mouse.X, 0), max(mouse.Y, 0)
	mouse.X, mouse.Y = x/cell.X, y/cell.Y
	switch msg.(type) {
	case tea.MouseClickMsg:
		msg = tea.MouseClickMsg(mouse)
	case tea.MouseReleaseMsg:
		msg = tea.MouseReleaseMsg(mouse)
	case tea.MouseMotionMsg:
		msg = tea.MouseMotionMsg(mouse)
	default:
		msg = tea.MouseWheelMsg(mouse)
	}
	return MouseMsg{msg, image.Pt(x%cell.X, y%cell.Y)}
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
