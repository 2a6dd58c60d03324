// Package picture draws a terminal's cells as a terminal would, for looking at
// screens and for the README. It needs the DejaVu fonts.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// Options describe the terminal. The zero value is a dark one with cells of 9x18 pixels.
type Options struct {
	Light     bool
	CellWidth int // in pixels; a cell is twice as high
}

// Colors are the terminal's own text and background.
func (o Options) Colors() (text, background color.RGBA) {
	if o.Light {
		return rgb(0x24292f), rgb(0xfbfbf8)
	}
	return rgb(0xd8dae0), rgb(0x1a1b20)
}

// basics are the 16 colours as GNOME's Tango scheme has them.
var basics = [16]uint32{
	0x2e3436, 0xcc0000, 0x4e9a06, 0xc4a000, 0x3465a4, 0x75507b, 0x06989a, 0xd3d7cf,
	0x555753, 0xef2929, 0x8ae234, 0xfce94f, 0x729fcf, 0xad7fa8, 0x34e2e2, 0xeeeeec,
}

func rgb(v uint32) color.RGBA {
	return color.RGBA{R: uint8(v >> 16), G: uint8(v >> 8), B: uint8(v), A: 0xff}
}

// Parse reads lines with colour codes, as `tmux capture-pane -e -p` prints them.
func Parse(text string) *uv.Buffer {
	styled := uv.NewStyledString(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"))
	screen := uv.NewScreenBuffer(styled.Bounds().Dx(), styled.Bounds().Dy())
	screen.Method = ansi.GraphemeWidth // as the screens measure a joined emoji
	styled.Draw(screen, screen.Bounds())
	return screen.Buffer
}

// Save writes cells to a PNG file.
func Save(path string, cells *uv.Buffer, options Options) error {
	picture, err := Draw(cells, options)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}

// Draw leaves a margin of one cell's width.
func Draw(cells *uv.Buffer, options Options) (*image.RGBA, error) {
	width := options.CellWidth
	if width <= 0 {
		width = 9
	}
	fonts, err := loadFonts(width)
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, (cells.Width()+2)*width, (cells.Height()+1)*2*width))
	_, paper := options.Colors()
	fill(picture, picture.Rect, paper)
	each := func(paint func(cell *uv.Cell, box image.Rectangle, fg, bg color.Color)) {
		for y, line := range cells.Lines {
			for x := range line {
				fg, bg := options.colorsOf(line[x].Style)
				paint(&line[x], uv.Rect((x+1)*width, (2*y+1)*width, line[x].Width*width, 2*width), fg, bg)
			}
		}
	}
	// Backgrounds go first, since a glyph may reach into the next cell.
	each(func(_ *uv.Cell, box image.Rectangle, _, bg color.Color) { fill(picture, box, bg) })
	each(func(cell *uv.Cell, box image.Rectangle, fg, bg color.Color) {
		if !drawShape(picture, box, cell.Content, fg, bg) {
			fonts.draw(picture, box, cell, fg)
		}
		if cell.Style.Underline != uv.UnderlineNone {
			fill(picture, image.Rect(box.Min.X, box.Max.Y-2, box.Max.X, box.Max.Y-1), fg)
		}
	})
	return picture, nil
}

func (o Options) colorsOf(style uv.Style) (fg, bg color.Color) {
	text, paper := o.Colors()
	fg, bg = resolve(style.Fg, text), resolve(style.Bg, paper)
	if style.Attrs&uv.AttrReverse != 0 {
		fg, bg = bg, fg
	}
	if style.Attrs&uv.AttrFaint != 0 {
		fg = blend(bg, fg, 55)
	}
	return fg, bg
}

func resolve(c, unset color.Color) color.Color {
	switch c := c.(type) {
	case nil:
		return unset
	case ansi.BasicColor:
		return rgb(basics[c%16])
	case ansi.IndexedColor:
		if int(c) < len(basics) {
			return rgb(basics[c])
		}
	}
	return c
}

func blend(under, over color.Color, percent uint32) color.Color {
	r1, g1, b1, _ := under.RGBA()
	r2, g2, b2, _ := over.RGBA()
	mix := func(a, b uint32) uint16 { return uint16((a*(100-percent) + b*percent) / 100) }
	return color.RGBA64{R: mix(r1, r2), G: mix(g1, g2), B: mix(b1, b2), A: 0xffff}
}

func fill(picture *image.RGBA, box image.Rectangle, c color.Color) {
	draw.Draw(picture, box, image.NewUniform(c), image.Point{}, draw.Src)
}
