package term

import (
	"bytes"
	"image"
	"os"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"pawnterm/protocol"
)

const (
	// A frame of more bytes may reach the terminal in parts, so it is asked to
	// show them together. For a clock's tick the asking would cost more than the tick.
	largeFrame    = 512
	maxTitleCells = 120
)

// painter turns the changes of a frame into bytes, through ultraviolet.
type painter struct {
	frame    *Frame
	renderer *uv.TerminalRenderer
	out      bytes.Buffer

	// What the terminal was last told.
	title       string
	cursorShown bool
}

func newPainter(depth colorprofile.Profile) *painter {
	p := &painter{frame: NewFrame(0, 0)}
	p.renderer = uv.NewTerminalRenderer(&p.out, os.Environ())
	p.renderer.SetFullscreen(true)
	// The default method first builds a table of 2 MB, and differs on only 35 characters.
	p.renderer.SetWidthMethod(ansi.GraphemeWidth)
	p.setDepth(depth)
	return p
}

func (p *painter) setDepth(depth colorprofile.Profile) {
	p.renderer.SetColorProfile(depth)
	p.renderer.Erase()
}

// askBackground adds a question that every terminal answers, so that one
// answer comes even from those that ignore the first.
func (p *painter) askBackground() {
	p.add(ansi.RequestBackgroundColor + ansi.RequestPrimaryDeviceAttributes)
}

// forget makes the next render send everything.
func (p *painter) forget() {
	p.renderer.Erase()
	p.add(ansi.ResetStyle + ansi.HideCursor)
	p.title, p.cursorShown = "", false
}

func (p *painter) frameOf(width, height int) *Frame {
	if p.frame.Cells().Bounds().Size() != image.Pt(width, height) {
		p.frame.cells = uv.NewRenderBuffer(width, height)
		p.renderer.Resize(width, height)
		p.renderer.Erase()
	}
	return p.frame
}

// render returns what brings the terminal up to date, valid until the next call.
func (p *painter) render() []byte {
	p.renderer.Render(p.frame.cells)
	large := p.renderer.Buffered() > largeFrame
	p.out.Reset()
	if large {
		p.out.WriteString(ansi.SetModeSynchronizedOutput + ansi.HideCursor)
		p.cursorShown = false
	}
	p.placeCursor()
	if large {
		p.add(ansi.ResetModeSynchronizedOutput)
	}
	if p.frame.Title != p.title {
		p.title = p.frame.Title
		p.add(ansi.SetWindowTitle(protocol.Printable(p.title, maxTitleCells)))
	}
	if p.frame.TakeBell() {
		p.add("\a")
	}
	_ = p.renderer.Flush() // into a buffer
	return p.out.Bytes()
}

func (p *painter) placeCursor() {
	show := p.frame.ShowCursor && p.frame.Cursor.In(p.frame.Cells().Bounds())
	if show {
		p.renderer.MoveTo(p.frame.Cursor.X, p.frame.Cursor.Y)
	}
	switch {
	case show && !p.cursorShown:
		p.add(ansi.ShowCursor)
	case !show && p.cursorShown:
		p.add(ansi.HideCursor)
	}
	p.cursorShown = show
}

func (p *painter) add(sequence string) { _, _ = p.renderer.WriteString(sequence) }
