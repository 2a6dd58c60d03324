// Package canvas is the grid that screens draw on. A cell is eight bytes, so
// drawing a whole frame and finding what changed takes microseconds, and only
// the changes reach the terminal's much heavier buffer.
package canvas

import (
	"image"
	"slices"

	uv "github.com/charmbracelet/ultraviolet"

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

var blank = NewCell(' ', Style{})

// Screen receives the cells that changed.
type Screen interface {
	SetCell(x, y int, cell *uv.Cell)
}

// Canvas holds the frame being drawn and the one on the screen.
type Canvas struct {
	look          *theme.Look
	width, height int
	next, shown   []Cell
	blankRow      []Cell
	clusters      []string // glyphs of several runes
	texts         map[rune]string
	scratch       uv.Cell
}

// maxGlyphs bounds what a chatty opponent can make the canvas remember.
const maxGlyphs = 4096

// Begin starts a blank frame.
func (c *Canvas) Begin(width, height int, look *theme.Look) Area {
	if width != c.width || height != c.height || look != c.look || len(c.clusters)+len(c.texts) > maxGlyphs {
		*c = Canvas{
			look: look, width: width, height: height, texts: map[rune]string{},
			next: make([]Cell, width*height), shown: make([]Cell, width*height),
			blankRow: slices.Repeat([]Cell{blank}, width),
		}
	}
	for y := range height {
		copy(c.row(y), c.blankRow)
	}
	return Area{canvas: c, Rect: image.Rect(0, 0, width, height)}
}

func (c *Canvas) row(y int) []Cell { return c.next[y*c.width : (y+1)*c.width] }

// Flush sends the cells that differ from the last frame's.
func (c *Canvas) Flush(screen Screen) { c.FlushPart(screen, image.Rect(0, 0, c.width, c.height)) }

// FlushPart is Flush for a rectangle of the canvas. The other changes wait.
func (c *Canvas) FlushPart(screen Screen, part image.Rectangle) {
	for y := part.Min.Y; y < part.Max.Y; y++ {
		next, shown := c.row(y)[:part.Max.X], c.shown[y*c.width:(y+1)*c.width]
		for x := firstChange(next, shown, part.Min.X); x < len(next); x = firstChange(next, shown, x+1) {
			shown[x] = next[x]
			if next[x].width > 0 {
				c.scratch = uv.Cell{Content: c.text(next[x].glyph), Width: int(next[x].width), Style: c.resolve(next[x].Style)}
				screen.SetCell(x, y, &c.scratch)
			}
		}
	}
}

// firstChange compares arrays of cells, which compiles to a block comparison.
func firstChange(next, shown []Cell, x int) int {
	const run = 32
	for x+run <= len(next) && *(*[run]Cell)(next[x:]) == *(*[run]Cell)(shown[x:]) {
		x += run
	}
	for x < len(next) && next[x] == shown[x] {
		x++
	}
	return x
}

func (c *Canvas) text(glyph rune) string {
	switch {
	case glyph == ' ':
		return " "
	case glyph < 0:
		return c.clusters[^glyph]
	}
	text, ok := c.texts[glyph]
	if !ok {
		text = string(glyph)
		c.texts[glyph] = text
	}
	return text
}

func (c *Canvas) cluster(text string) rune {
	index := slices.Index(c.clusters, text)
	if index < 0 {
		index, c.clusters = len(c.clusters), append(c.clusters, text)
	}
	return ^rune(index)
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
