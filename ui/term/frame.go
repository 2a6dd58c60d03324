package term

import (
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"pawnterm/protocol"
	"pawnterm/ui/canvas"
)

// Model is a Bubble Tea model that draws cells instead of returning a string.
// All its methods are called on Run's goroutine.
//
// Before the first Draw, Update gets a tea.ColorProfileMsg and a
// tea.WindowSizeMsg. A tea.BackgroundColorMsg follows if the terminal answers,
// and a theme.Graphics if it shows pictures. The mouse arrives as a MouseMsg.
// Ctrl+Z and Ctrl+L never reach the model; Ctrl+C does.
type Model interface {
	Init() tea.Cmd
	Update(tea.Msg) tea.Cmd
	// Draw is called after one or more Updates, and always between an Update
	// and the next click, so that a click meets the newest layout.
	Draw(*Frame)
}

// Frame is what the terminal should show.
type Frame struct {
	canvas.Canvas
	Title string
	Bell  bool          // rings once, and is then reset
	Lasts time.Duration // unless 0, how soon Draw is called again if no Update comes first

	shownTitle string
}

// NewFrame is a blank frame. Tests draw on one to see a model without a terminal.
func NewFrame(width, height int) *Frame { return &Frame{Canvas: canvas.New(width, height)} }

// appendChanges appends what brings the terminal up to date.
func (f *Frame) appendChanges(out []byte) []byte {
	const maxTitleCells = 120
	out = f.AppendChanges(out)
	if f.Title != f.shownTitle {
		f.shownTitle = f.Title
		out = append(out, ansi.SetWindowTitle(f.Charset.Text(protocol.Printable(f.Title, maxTitleCells)))...)
	}
	if f.Bell {
		f.Bell, out = false, append(out, '\a')
	}
	return out
}
