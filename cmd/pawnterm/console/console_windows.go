package console

import (
	"context"
	"io"
	"os"
	"os/exec"

	"pawnterm/ui/term"
)

// followSignals has none to follow: Windows reports a new size as input.
func followSignals(context.Context, *term.Terminal) {}

func crashChannel() (reader, writer *os.File, err error) { return os.Pipe() }

func holdStderr(*exec.Cmd) (release func(), err error) { return func() {}, nil }

func wholeReport(crash io.Reader) io.Reader { return crash }
