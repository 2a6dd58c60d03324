package term

import (
	"image"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
)

// Model is a Bubble Tea model that draws cells instead of returning a string.
// Its methods are never called at the same time.
//
// Before the first Draw, Update gets a tea.ColorProfileMsg, a tea.WindowSizeMsg
// and what waits in the mailbox. A tea.BackgroundColorMsg follows if the
// terminal answers. Ctrl+Z and Ctrl+L never reach the model; Ctrl+C does.
type Model interface {
	Init() tea.Cmd
	Update(tea.Msg) tea.Cmd
	// Draw is called soon after one or more Updates, and always between an
	// Update and the next click, so that a click meets the newest layout.
	// A frame may ask for another call, with Lasts or Postpone.
	Draw(*Frame)
}

// Frame is what the terminal should show. It lasts from one Draw to the next,
// so a model sets only what changed. Its cells are blank at a new size.
type Frame struct {
	Title      string
	Cursor     image.Point
	ShowCursor bool
	// Lasts, unless 0, is how soon Draw is called again if no Update comes first.
	Lasts time.Duration

	cells     *uv.RenderBuffer
	bell      bool
	postponed time.Duration
}

// NewFrame is a blank frame. Tests draw on one to see a model without a terminal.
func NewFrame(width, height int) *Frame {
	return &Frame{cells: uv.NewRenderBuffer(width, height)}
}

// Width is in columns.
func (f *Frame) Width() int { return f.cells.Width() }

// Height is in rows.
func (f *Frame) Height() int { return f.cells.Height() }

// SetCell copies cell into the frame.
func (f *Frame) SetCell(x, y int, cell *uv.Cell) { f.cells.SetCell(x, y, cell) }

// Cells is for reading only.
func (f *Frame) Cells() *uv.Buffer { return f.cells.Buffer }

// Ring sounds the bell with this frame.
func (f *Frame) Ring() { f.bell = true }

// TakeBell reports whether Ring was called since the last time.
func (f *Frame) TakeBell() bool {
	rung := f.bell
	f.bell = false
	return rung
}

// Postpone says that the frame is unfinished: it is painted as it is, and Draw
// is called again after the pause, and no sooner.
func (f *Frame) Postpone(pause time.Duration) { f.postponed = pause }

// TakePostponed is the pause that Postpone asked for since the last time, or 0.
func (f *Frame) TakePostponed() (pause time.Duration) {
	pause, f.postponed = f.postponed, 0
	return pause
}
