// Package canvas is the grid that screens draw on. A cell is eight bytes, so
// drawing a whole frame and finding what changed takes microseconds.
package canvas

import (
	"image"
	"slices"

	uv "github.com/charmbracelet/ultraviolet"

	"pawnterm/ui/graphics"
	"pawnterm/ui/theme"
)

// Style is a cell's colours and weight.
type Style struct {
	Fg, Bg theme.Role
	Bold   bool
}

// Cell is one column of one row.
type Cell struct {
	// glyph is a rune or, if negative, the complement of an index into Canvas.clusters.
	glyph rune
	Style
	width uint8 // 0 for the right half of a wide glyph
}

// NewCell holds a rune that is one column wide.
func NewCell(glyph rune, style Style) Cell { return Cell{glyph: glyph, Style: style, width: 1} }

var (
	blank   = NewCell(' ', Style{})
	nowhere = image.Pt(-1, -1)
)

// Canvas holds the frame being drawn and the one on the screen.
type Canvas struct {
	Charset Charset

	look          *theme.Look
	width, height int
	next, shown   []Cell
	blankRow      []Cell
	clusters      []string // glyphs of several runes
	caret         image.Point
	pen           pen

	pictures, visible []graphics.Placed // as drawn, and without the parts that text covers
	screen            graphics.Screen
}

// New is a blank canvas, for a screen that may show anything.
func New(width, height int) Canvas {
	row := slices.Repeat([]Cell{blank}, width)
	return Canvas{width: width, height: height, blankRow: row, next: slices.Repeat(row, height), caret: nowhere}
}

// Width is in columns.
func (c *Canvas) Width() int { return c.width }

// Height is in rows.
func (c *Canvas) Height() int { return c.height }

// Caret is where the terminal's cursor shows, if it does.
func (c *Canvas) Caret() (image.Point, bool) { return c.caret, c.caret != nowhere }

// Begin starts a blank frame.
func (c *Canvas) Begin(look *theme.Look) Area {
	const maxClusters = 1024 // bounds what a chatty opponent can make the canvas remember
	if look != c.look || len(c.clusters) > maxClusters {
		c.look, c.clusters, c.pen.changes = look, nil, nil
		c.screen.Overwritten()
		for i, cell := range c.shown {
			if cell != blank {
				c.shown[i] = Cell{}
			}
		}
	}
	for y := range c.height {
		copy(c.row(y), c.blankRow)
	}
	c.caret, c.pictures = nowhere, c.pictures[:0]
	return Area{canvas: c, Rect: image.Rect(0, 0, c.width, c.height)}
}

func (c *Canvas) row(y int) []Cell { return c.next[y*c.width : (y+1)*c.width] }

func (c *Canvas) cluster(text string) rune {
	index := slices.Index(c.clusters, text)
	if index < 0 {
		index, c.clusters = len(c.clusters), append(c.clusters, text)
	}
	return ^rune(index)
}

// Cells is a copy of the frame in the terminal's own terms, for tests and pictures.
func (c *Canvas) Cells() *uv.Buffer {
	cells := uv.NewBuffer(c.width, c.height)
	for i, cell := range c.next {
		text := string(cell.glyph)
		if cell.glyph < 0 {
			text = c.clusters[^cell.glyph]
		}
		if cell != blank && cell != pictured && cell.width > 0 {
			cells.SetCell(i%c.width, i/c.width, &uv.Cell{Content: text, Width: int(cell.width), Style: c.resolve(cell.Style)})
		}
	}
	return cells
}

// resolve stands attributes in for the colours that a terminal lacks.
func (c *Canvas) resolve(s Style) uv.Style {
	style := uv.Style{Fg: c.look.Color(s.Fg), Bg: c.look.Color(s.Bg)}
	if s.Bold {
		style.Attrs = uv.AttrBold
	}
	switch {
	case s.Bg == theme.LowTime:
		style = uv.Style{Fg: style.Bg, Attrs: uv.AttrReverse}
	case c.look.Inks(s.Bg):
		style.Attrs |= uv.AttrReverse
	case style.Fg == nil && (s.Fg == theme.Muted || s.Fg == theme.Rule):
		style.Attrs = uv.AttrFaint
	case style.Fg == nil && s.Fg == theme.Bad:
		style.Attrs = uv.AttrBold
	}
	return style
}
