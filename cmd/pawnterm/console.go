package main

import (
	"io"
	"os"

	"github.com/charmbracelet/colorprofile"
)

// styled reduces the styles that are written to w to those that it can show.
func styled(w io.Writer) *colorprofile.Writer {
	out := colorprofile.NewWriter(w, os.Environ())
	if file, ok := w.(*os.File); ok && !enableEscapes(file) {
		out.Profile = colorprofile.NoTTY
	}
	return out
}
