package canvas

import (
	"image"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// pen is what the terminal was last told.
type pen struct {
	at      image.Point
	visible bool // the cursor
	style   Style
	changes map[[2]Style]string // the code that leads from one style to another; nil in a new look
}

// AppendChanges appends the codes that turn the screen into the frame. Only
// the cells that differ are sent. Ultraviolet's renderer would send each row
// from its first change to its last, which for a move is most of the screen.
func (c *Canvas) AppendChanges(out []byte) []byte {
	// A frame of more bytes may reach the terminal in parts, so it is asked to show them together.
	const largeFrame = 512
	start := len(out)
	if c.pen.changes == nil {
		out = append(out, ansi.ResetStyle...)
		c.pen.style, c.pen.changes = Style{}, map[[2]Style]string{}
	}
	if c.shown == nil {
		out = append(c.screen.AppendClear(out), ansi.HideCursor+ansi.EraseEntireScreen...)
		c.shown, c.pen.at = slices.Repeat(c.blankRow, c.height), nowhere
	}
	for y := range c.height {
		out = c.appendRow(out, y)
	}
	if c.look != nil {
		out = c.appendPictures(out)
	}
	large := len(out)-start > largeFrame
	if large {
		out, c.pen.visible = slices.Insert(out, start, []byte(ansi.SetModeSynchronizedOutput+ansi.HideCursor)...), false
	}
	if out = c.appendCaret(out); large {
		out = append(out, ansi.ResetModeSynchronizedOutput...)
	}
	return out
}

func (c *Canvas) appendRow(out []byte, y int) []byte {
	next, shown := c.row(y), c.shown[y*c.width:(y+1)*c.width]
	x := firstChange(next, shown, 0)
	if x < len(next) && len(c.clusters) > 0 && (slices.ContainsFunc(next, c.widthVaries) || slices.ContainsFunc(shown, c.widthVaries)) {
		for i := range shown { // the glyph may have spilled over its neighbours
			if shown[i] != pictured {
				shown[i] = Cell{}
			}
		}
		x = firstChange(next, shown, 0)
	}
	for ; x < len(next); x = firstChange(next, shown, x+1) {
		if shown[x] = next[x]; next[x].width > 0 {
			out = c.appendCell(out, image.Pt(x, y), next[x])
		}
	}
	return out
}

// widthVaries reports whether terminals disagree on a glyph's width, as they do for a joined emoji.
func (c *Canvas) widthVaries(cell Cell) bool {
	return cell.glyph < 0 && !strings.HasSuffix(c.clusters[^cell.glyph], textPresentation)
}

// firstChange compares arrays of cells, which compiles to a block comparison.
func firstChange(next, shown []Cell, x int) int {
	const run = 16
	for x+run <= len(next) && *(*[run]Cell)(next[x:]) == *(*[run]Cell)(shown[x:]) {
		x += run
	}
	for x < len(next) && next[x] == shown[x] {
		x++
	}
	return x
}

func (c *Canvas) appendCell(out []byte, at image.Point, cell Cell) []byte {
	if cell == pictured {
		cell = blank
	}
	if cell.glyph == ' ' && !c.look.Mono { // only its background shows
		cell.Fg, cell.Bold = c.pen.style.Fg, c.pen.style.Bold
	}
	out = c.appendStyle(c.pen.appendMove(out, at), cell.Style)
	if c.pen.at.X += int(cell.width); cell.glyph >= 0 {
		if c.Charset != Unicode && cell.glyph >= utf8.RuneSelf {
			return append(out, c.Charset.Text(string(cell.glyph))...)
		}
		return utf8.AppendRune(out, cell.glyph)
	}
	if cell.width > 1 { // blank the half that a narrower glyph would leave as it was
		out = c.pen.appendMove(append(out, "  "...), at)
	}
	c.pen.at = nowhere
	return append(out, c.Charset.Text(c.clusters[^cell.glyph])...)
}

func (c *Canvas) appendStyle(out []byte, style Style) []byte {
	if style == c.pen.style {
		return out
	}
	change := [2]Style{c.pen.style, style}
	code, known := c.pen.changes[change]
	if !known {
		code = uv.StyleDiff(new(c.resolve(c.pen.style)), new(c.resolve(style)))
		c.pen.changes[change] = code
	}
	c.pen.style = style
	return append(out, code...)
}

func (c *Canvas) appendCaret(out []byte) []byte {
	visible := c.caret != nowhere
	if visible {
		out = c.pen.appendMove(out, c.caret)
	}
	if visible != c.pen.visible {
		out = append(out, map[bool]string{true: ansi.ShowCursor, false: ansi.HideCursor}[visible]...)
	}
	c.pen.visible = visible
	return out
}

func (p *pen) appendMove(out []byte, to image.Point) []byte {
	from := p.at
	if p.at = to; from == to {
		return out
	}
	out = append(out, "\x1b["...)
	if from.Y == to.Y {
		return append(strconv.AppendInt(out, int64(to.X+1), 10), 'G')
	}
	out = append(strconv.AppendInt(out, int64(to.Y+1), 10), ';')
	return append(strconv.AppendInt(out, int64(to.X+1), 10), 'H')
}
