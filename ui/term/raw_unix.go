//go:build unix

package term

import (
	"os"

	xterm "github.com/charmbracelet/x/term"
)

func makeRaw(input, _ *os.File) (restore func(), err error) {
	found, err := xterm.MakeRaw(input.Fd())
	return func() { _ = xterm.Restore(input.Fd(), found) }, err
}
