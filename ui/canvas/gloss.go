package canvas

import (
	"image/color"

	"charm.land/lipgloss/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"pawnterm/protocol"
	"pawnterm/ui/theme"
)

// Gloss is s as a Lip Gloss style, for text that goes to Print. Roles travel as
// indexed colours, and get their real ones when the frame is sent.
func (s Style) Gloss() lipgloss.Style {
	style := lipgloss.NewStyle().Bold(s.Bold)
	if s.Fg != theme.Default {
		style = style.Foreground(ansi.IndexedColor(s.Fg))
	}
	if s.Bg != theme.Default {
		style = style.Background(ansi.IndexedColor(s.Bg))
	}
	return style
}

// Plain makes text safe to hand to Lip Gloss, which would pass its escape codes on as styles.
func Plain(text string) string {
	const maxCells = 4000
	return protocol.Printable(text, maxCells)
}

// Print draws what Lip Gloss has laid out with styles from Gloss.
func (a Area) Print(block string) {
	roleOf := func(c color.Color) theme.Role {
		index, _ := c.(ansi.IndexedColor)
		return theme.Role(index)
	}
	for y, line := range uv.NewStyledString(block).Lines(ansi.GraphemeWidth) {
		x := 0
		for _, cell := range line {
			x = a.write(x, y, cell.Content, Style{roleOf(cell.Style.Fg), roleOf(cell.Style.Bg), cell.Style.Attrs&uv.AttrBold != 0})
		}
	}
}
