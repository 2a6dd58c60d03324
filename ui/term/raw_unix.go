//go:build unix

package term

import (
	"image"
	"os"

	xterm "github.com/charmbracelet/x/term"
	"golang.org/x/sys/unix"
)

func makeRaw(input, _ *os.File) (restore func(), err error) {
	found, err := xterm.MakeRaw(input.Fd())
	return func() { _ = xterm.Restore(input.Fd(), found) }, err
}

func windowPixels(output *os.File) image.Point {
	size, err := unix.IoctlGetWinsize(int(output.Fd()), unix.TIOCGWINSZ)
	if err != nil {
		return image.Point{}
	}
	return image.Pt(int(size.Xpixel), int(size.Ypixel))
}
