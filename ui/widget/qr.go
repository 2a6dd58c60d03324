package widget

import (
	"strings"

	"github.com/skip2/go-qrcode"
)

// QRCode draws a short text's code in half blocks, two modules to a cell. The blocks
// are its light modules or, for a terminal with a light background, its dark ones.
func QRCode(text string, onLight bool) []string {
	code, err := qrcode.New(text, qrcode.Low)
	if err != nil { // only kilobytes are too long
		return nil
	}
	return strings.Split(strings.TrimSuffix(code.ToSmallString(onLight), "\n"), "\n")
}
