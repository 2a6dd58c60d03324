package canvas

import (
	"image"

	"pawnterm/ui/theme"
)

// Area is a rectangle of a canvas. Its methods count from its top left corner,
// and draw nothing outside it.
type Area struct {
	canvas *Canvas
	Rect   image.Rectangle // on the screen
}

// Look is the look of the frame.
func (a Area) Look() *theme.Look { return a.canvas.look }

// Width is in columns.
func (a Area) Width() int { return a.Rect.Dx() }

// Height is in rows.
func (a Area) Height() int { return a.Rect.Dy() }

// Sub is the part of a rectangle that lies inside a.
func (a Area) Sub(x, y, width, height int) Area {
	corner := a.Rect.Min.Add(image.Pt(x, y))
	a.Rect = a.Rect.Intersect(image.Rectangle{Min: corner, Max: corner.Add(image.Pt(width, height))})
	return a
}

// Row is one row of a.
func (a Area) Row(y int) Area { return a.Sub(0, y, a.Width(), 1) }

// Ruler is as wide as a, but nothing can be drawn in it. It is for measuring.
func (a Area) Ruler() Area {
	a.Rect.Max.Y = a.Rect.Min.Y
	return a
}

// Inset leaves a margin on all sides.
func (a Area) Inset(x, y int) Area { return a.Sub(x, y, a.Width()-2*x, a.Height()-2*y) }

// Centre is a rectangle of at most that size in the middle of a.
func (a Area) Centre(width, height int) Area {
	return a.Sub((a.Width()-width)/2, (a.Height()-height)/2, width, height)
}

// CutTop parts a below its first rows.
func (a Area) CutTop(rows int) (top, rest Area) {
	return a.Sub(0, 0, a.Width(), rows), a.Sub(0, rows, a.Width(), a.Height()-rows)
}

// CutBottom parts a above its last rows.
func (a Area) CutBottom(rows int) (rest, bottom Area) { return a.CutTop(a.Height() - rows) }

// CutLeft parts a after its first columns.
func (a Area) CutLeft(columns int) (left, rest Area) {
	return a.Sub(0, 0, columns, a.Height()), a.Sub(columns, 0, a.Width()-columns, a.Height())
}

// span returns the cells of a run that lie inside a, to be overwritten. A wide
// glyph that this would cut in half is blanked.
func (a *Area) span(x, y, length int) []Cell {
	length = min(length, a.Rect.Dx()-x)
	if x < 0 || y < 0 || y >= a.Rect.Dy() || length <= 0 {
		return nil
	}
	row, from := a.canvas.row(a.Rect.Min.Y+y), a.Rect.Min.X+x
	if row[from].width == 0 {
		row[from-1] = NewCell(' ', row[from-1].Style)
	}
	if end := from + length; end < len(row) && row[end].width == 0 {
		row[end] = NewCell(' ', row[end].Style)
	}
	return row[from : from+length]
}

// PlaceCaret shows the terminal's cursor, which is where input methods open.
func (a Area) PlaceCaret(x, y int) {
	if at := a.Rect.Min.Add(image.Pt(x, y)); at.In(a.Rect) {
		a.canvas.caret = at
	}
}

// Put copies cells into a row.
func (a Area) Put(x, y int, cells ...Cell) { copy(a.span(x, y, len(cells)), cells) }

// Fill sets every cell.
func (a Area) Fill(cell Cell) {
	for y := range a.Height() {
		cells := a.span(0, y, a.Width())
		for x := range cells {
			cells[x] = cell
		}
	}
}

// Clear blanks a, on the given background.
func (a Area) Clear(background theme.Role) { a.Fill(NewCell(' ', Style{Bg: background})) }

// Box draws a border with a title, and returns the padded inside.
func (a Area) Box(title string, border theme.Role) Area {
	edge, style := a.Look().Border, Style{Fg: border}
	right, bottom := a.Width()-1, a.Height()-1
	across, down := NewCell(firstRune(edge.Top), style), NewCell(firstRune(edge.Left), style)
	a.Row(0).Fill(across)
	a.Row(bottom).Fill(across)
	a.Sub(0, 0, 1, a.Height()).Fill(down)
	a.Sub(right, 0, 1, a.Height()).Fill(down)
	a.Text(0, 0, edge.TopLeft, style)
	a.Text(right, 0, edge.TopRight, style)
	a.Text(0, bottom, edge.BottomLeft, style)
	a.Text(right, bottom, edge.BottomRight, style)
	if title != "" {
		heading := Style{Fg: border, Bold: true}
		if border == theme.Rule {
			heading = Style{Fg: theme.Muted}
		}
		end := a.Sub(0, 0, right-1, 1).Text(a.Text(1, 0, " ", Style{}), 0, title, heading)
		a.Text(end, 0, " ", Style{})
	}
	return a.Inset(2, 1)
}

// Halves is the cell that shows two pixels. Where one of them is ground it
// becomes the background, so that gaps between a terminal's rows do not show.
func Halves(top, bottom, ground theme.Role) Cell {
	switch {
	case top == ground && bottom == ground:
		return NewCell(' ', Style{Bg: ground})
	case top == bottom:
		return NewCell(' ', Style{Fg: top, Bg: top})
	case top == ground:
		return NewCell('▄', Style{Fg: bottom, Bg: top})
	}
	return NewCell('▀', Style{Fg: top, Bg: bottom})
}

// Inked is the cell that shows two pixels of one colour, each there or not.
func Inked(top, bottom bool, style Style) Cell {
	switch {
	case top && bottom:
		return NewCell('█', style)
	case top:
		return NewCell('▀', style)
	case bottom:
		return NewCell('▄', style)
	}
	return NewCell(' ', style)
}
