package term

import (
	"bytes"
	"fmt"
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"pawnterm/ui/graphics"
	"pawnterm/ui/theme"
)

const (
	askCellSize, askSixelColors = "\x1b[16t", "\x1b[?1;1;0S"
	// These are sent before the screen is erased, since some terminals print what they do not know.
	graphicsQuestions = graphics.KittyQuestion + ansi.RequestNameVersion + askCellSize
	// The mouse is in pixels from the answer on.
	askForPixelMouse = ansi.SetModeMouseExtSgrPixel + ansi.RequestModeMouseExtSgrPixel

	sixelAttribute = 4
	// A VT340 has 16 colours, and more than 64 make a tile no better.
	leastColors, mostColors = 16, 64
	// A cell's size outside these limits, in pixels, is not believed.
	leastCell, mostCell = 4, graphics.MaxSquare / 2
)

// survey gathers a terminal's answers about pictures.
type survey struct {
	name         string // in lower case
	kitty, sixel bool
	colors       int
	cell         image.Point
	pixelMouse   bool
	mouseCell    image.Point // the last size of a cell, from any source, even if it is too large for pictures
	followedUp   bool
}

// mayShowPictures is false without colours, and inside tmux and its like, which
// may say that they have sixels whether or not the terminal outside has.
func (t *Terminal) mayShowPictures() bool {
	env := uv.Environ(t.Env)
	name := env.Getenv("TERM")
	return t.depth() > colorprofile.ASCII && env.Getenv("TMUX")+env.Getenv("STY")+env.Getenv("ZELLIJ") == "" &&
		!strings.HasPrefix(name, "tmux") && !strings.HasPrefix(name, "screen")
}

// adoptGraphics acts on a round of answers.
func (l *loop) adoptGraphics() tea.Cmd {
	found := l.survey.graphics(l.terminal.Size())
	if found == l.graphics || !l.terminal.mayShowPictures() {
		return nil
	}
	if !l.survey.followedUp { // the board waits for these answers, as they can change its size
		l.survey.followedUp, l.questions = true, l.followUp(found.Protocol)
		return nil
	}
	l.graphics = found
	return tea.Batch(l.update(found), l.repaint())
}

// followUp also goes with every repaint, which may follow a change of font or a suspension.
func (l *loop) followUp(protocol theme.GraphicsProtocol) string {
	questions := askCellSize
	if l.survey.pointsInPixels() && !l.terminal.NoMouse {
		questions += askForPixelMouse
	}
	if protocol == theme.Sixel {
		// xterm remembers only its last few sixels, so they are sent again when its window comes to the front.
		questions += askSixelColors + ansi.SetModeFocusEvent
	}
	return questions
}

// note reports whether msg was an answer.
func (s *survey) note(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case uv.KittyGraphicsEvent:
		s.kitty = s.kitty || bytes.Equal(msg.Payload, []byte("OK"))
	case tea.TerminalVersionMsg:
		s.name = strings.ToLower(msg.Name)
	case uv.CellSizeEvent:
		s.cell = image.Pt(msg.Width, msg.Height)
	case uv.UnknownCsiEvent:
		_, _ = fmt.Sscanf(string(msg), "\x1b[?1;0;%dS", &s.colors) // any other leaves it as it is
	case tea.ModeReportMsg:
		if msg.Mode == ansi.ModeMouseExtSgrPixel {
			s.pixelMouse = msg.Value.IsSet()
		}
	case uv.PrimaryDeviceAttributesEvent:
		s.sixel = len(msg) > 0 && slices.Contains(msg[1:], sixelAttribute) // the first is the terminal's model
	default:
		return false
	}
	return true
}

func (s *survey) isOneOf(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(s.name, name) })
}

// pointsInPixels lists the terminals that count the mouse's pixels from the first
// cell, in the unit of the cell's size. In another, every click might miss.
func (s *survey) pointsInPixels() bool {
	var major, minor int
	if _, err := fmt.Sscanf(s.name, "kitty(%d.%d", &major, &minor); err == nil {
		return major > 0 || minor >= 32 // earlier ones count from the window's padding
	}
	return s.isOneOf("xterm(", "foot", "ghostty")
}

// graphics sums the answers up. The window's size stands in for an answer about cells, which xterm may withhold.
func (s *survey) graphics(window Size) theme.Graphics {
	g := theme.Graphics{Protocol: theme.Kitty, Cell: s.cell, Colors: mostColors, PixelMouse: s.pixelMouse}
	if g.Cell == (image.Point{}) && window.Columns > 0 && window.Rows > 0 {
		g.Cell = image.Pt(window.Pixels.X/window.Columns, window.Pixels.Y/window.Rows)
	}
	if min(g.Cell.X, g.Cell.Y) > 0 {
		s.mouseCell = g.Cell
	}
	switch {
	case !s.kitty && !s.sixel, s.isOneOf("tmux", "zellij"), min(g.Cell.X, g.Cell.Y) < leastCell, max(g.Cell.X, g.Cell.Y) > mostCell:
		return theme.Graphics{}
	case !s.kitty:
		g.Protocol, g.Colors = theme.Sixel, min(max(s.colors, leastColors), mostColors)
	}
	return g
}

// locate turns a position in pixels into one in cells.
func (s *survey) locate(msg MouseMsg) MouseMsg {
	if cell := s.mouseCell; s.pixelMouse && cell != (image.Point{}) {
		x, y := max(msg.Cell.X, 0), max(msg.Cell.Y, 0)
		msg.Cell, msg.Pixel = image.Pt(x/cell.X, y/cell.Y), image.Pt(x%cell.X, y%cell.Y)
	}
	return msg
}
