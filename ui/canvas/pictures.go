package canvas

import (
	"image"
	"slices"
	"unicode/utf8"

	"pawnterm/ui/graphics"
)

// pictured is a cell under a picture. It is sent as a blank.
var pictured = NewCell(utf8.MaxRune+1, Style{})

// Picture puts a tile in a. Whatever is drawn over it later hides that part of it.
func (a Area) Picture(x, y int, tile graphics.Tile) {
	c := a.canvas
	placed := graphics.Placed{At: a.Rect.Min.Add(image.Pt(x, y)), Tile: tile}
	a = a.Sub(x, y, tile.Cells.X, tile.Cells.Y)
	// A sixel in the last row would scroll the screen.
	if a.Rect.Max.Y = min(a.Rect.Max.Y, c.height-1); a.Rect.Empty() {
		return
	}
	if a.Rect != placed.Rect() {
		placed = placed.Crop(a.Rect, c.look.Graphics.Cell)
	}
	a.Fill(pictured)
	c.pictures = append(c.pictures, placed)
}

// ResendPictures is for a terminal that may have lost them.
func (c *Canvas) ResendPictures() { c.screen.Overwritten() }

// Replace makes c the successor of a canvas on the same terminal, whose pictures it will remove.
func (c *Canvas) Replace(old *Canvas) { c.screen = old.screen }

func (c *Canvas) appendPictures(out []byte) []byte {
	c.visible = c.visible[:0]
	for _, p := range c.pictures {
		c.visible = c.appendVisible(c.visible, p)
	}
	return c.screen.AppendChanges(out, c.look, c.visible, func(out []byte, to image.Point) []byte {
		out, c.pen.at = c.pen.appendMove(out, to), nowhere
		return out
	})
}

// appendVisible appends the rectangles of p that no text covers.
func (c *Canvas) appendVisible(visible []graphics.Placed, p graphics.Placed) []graphics.Placed {
	whole := p.Rect()
	parts := make([]image.Rectangle, 0, 4)
	for y := whole.Min.Y; y < whole.Max.Y; y++ {
		row := c.row(y)
		for x := whole.Min.X; x < whole.Max.X; x++ {
			from := x
			for x < whole.Max.X && row[x].glyph == pictured.glyph {
				x++
			}
			above := slices.IndexFunc(parts, func(r image.Rectangle) bool { return r.Min.X == from && r.Max == image.Pt(x, y) })
			if above >= 0 {
				parts[above].Max.Y++
			} else if x > from {
				parts = append(parts, image.Rect(from, y, x, y+1))
			}
		}
	}
	for _, part := range parts {
		visible = append(visible, p.Crop(part, c.look.Graphics.Cell))
	}
	return visible
}
