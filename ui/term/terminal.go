package term

import (
	"image"
	"io"
	"os"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	xterm "github.com/charmbracelet/x/term"

	"pawnterm/internal/bulkhead"
)

// Terminal is where a model is shown: a pty, a console, or an SSH channel.
type Terminal struct {
	// Input and Output are put into raw mode if they are a terminal's files.
	Input  io.Reader
	Output io.Writer
	Env    []string    // as os.Environ has it; it gives the colour depth
	Size   func() Size // the window's, now

	// Changed, if not nil, delivers when the window was resized or written on by someone else.
	Changed <-chan struct{}
	// Suspend, if not nil, is what Ctrl+Z does. The terminal is as it was found until it returns.
	Suspend func()
	NoMouse bool // leaves the mouse to the terminal, for selecting text
	// Share, if not nil, marks a stranger's terminal. Its events wait while they have taken more than that.
	Share *bulkhead.Share
}

// Size is a window's. Where it is 0, as on a serial line, 80x24 is used.
type Size struct {
	Columns, Rows int
	Pixels        image.Point // 0 if unknown
}

// OnFiles is the terminal that two files belong to.
func OnFiles(input, output *os.File, env []string) Terminal {
	return Terminal{Input: input, Output: output, Env: env, Size: func() Size {
		columns, rows, _ := xterm.GetSize(output.Fd())
		return Size{columns, rows, windowPixels(output)}
	}}
}

// files returns false for a terminal that is not on this machine.
func (t *Terminal) files() (input, output *os.File, ok bool) {
	input, _ = t.Input.(*os.File)
	output, _ = t.Output.(*os.File)
	return input, output, input != nil && output != nil && xterm.IsTerminal(input.Fd())
}

// depth is the colour depth that the environment alone tells. Any value of
// NO_COLOR counts, as no-color.org asks; the library takes only "1" and "true".
func (t *Terminal) depth() colorprofile.Profile {
	if uv.Environ(t.Env).Getenv("NO_COLOR") != "" {
		return colorprofile.ASCII
	}
	return max(colorprofile.ASCII, colorprofile.Env(t.Env))
}
