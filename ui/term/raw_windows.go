package term

import (
	"image"
	"os"

	xterm "github.com/charmbracelet/x/term"
	"golang.org/x/sys/windows"
)

// makeRaw also turns escape codes on for the output. Bubble Tea's reader does so for the input.
func makeRaw(input, output *os.File) (restore func(), err error) {
	screen := windows.Handle(output.Fd())
	var mode uint32
	if err := windows.GetConsoleMode(screen, &mode); err != nil {
		return nil, err
	}
	found, err := xterm.MakeRaw(input.Fd())
	if err != nil {
		return nil, err
	}
	restore = func() {
		_ = xterm.Restore(input.Fd(), found)
		_ = windows.SetConsoleMode(screen, mode)
	}
	const escapes = windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING | windows.DISABLE_NEWLINE_AUTO_RETURN
	if err := windows.SetConsoleMode(screen, mode|escapes); err != nil {
		restore()
		return nil, err
	}
	return restore, nil
}

// windowPixels is unknown to a console.
func windowPixels(*os.File) image.Point { return image.Point{} }
