package console

import (
	"context"
	"io"
	"os"
	"os/exec"

	"golang.org/x/sys/windows"

	"pawnterm/ui/term"
)

// EnableEscapes reports whether escape codes may be written. The classic console prints them unless it is told not to.
func EnableEscapes(file *os.File) bool {
	console := windows.Handle(file.Fd())
	var mode uint32
	if windows.GetConsoleMode(console, &mode) != nil {
		return true // it is no console
	}
	return windows.SetConsoleMode(console, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

// RunInBackground has nothing to do where there is no job control.
func RunInBackground() {}

// followSignals has none to follow: Windows reports a new size as input.
func followSignals(context.Context, *term.Terminal) {}

func crashChannel() (reader, writer *os.File, err error) { return os.Pipe() }

func holdStderr(*exec.Cmd) (release func(), err error) { return func() {}, nil }

func wholeReport(crash io.Reader) io.Reader { return crash }
