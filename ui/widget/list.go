package widget

import (
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"pawnterm/ui/canvas"
)

// Column is one of a list's. Those with no Width share what the others leave.
type Column struct {
	Title string
	Width int // with the space before it
	Align lipgloss.Position
}

// Row is a line of a list, with a cell for each column. ID comes back in a RowHit.
type Row struct {
	ID    string
	Cells []Line
}

// List is a table with one row selected. Its zero value is ready.
type List struct {
	top  int // the first row in sight
	Rows int // how many were in sight
}

// Draw writes the titles and the rows around the selected one. It asks only for rows that it shows.
func (l *List) Draw(a canvas.Area, columns []Column, count, selected int, rowAt func(int) Row, hits *Hits) {
	spare, sharing := a.Width()-1, 0
	for _, column := range columns {
		if spare -= column.Width; column.Width == 0 {
			sharing++
		}
	}
	render := func(cells []Line, chosen bool) string {
		parts := []string{" "}
		if chosen {
			parts[0] = Accent.Gloss().Render(a.Look().Pointer)
		}
		for i, cell := range cells {
			width := columns[i].Width
			if width == 0 {
				width = max(spare/sharing, 7)
			}
			if chosen && cell.Style.Fg == Plain.Fg {
				cell.Style = Accent
			}
			text := ansi.Truncate(canvas.Plain(cell.Text), width-1, a.Look().Ellipsis)
			parts = append(parts, cell.Style.Gloss().Width(width).PaddingLeft(1).Align(columns[i].Align).Render(text))
		}
		return lipgloss.JoinHorizontal(lipgloss.Top, parts...)
	}
	if a.Height() > 2 {
		titles := make([]Line, len(columns))
		for i, column := range columns {
			titles[i] = Line{Text: column.Title, Style: Muted}
		}
		a.Row(0).Print(render(titles, false))
		_, a = a.CutTop(1)
	}
	l.Rows = max(1, a.Height())
	l.top = max(0, min(max(l.top, selected-l.Rows+1), selected, count-l.Rows))
	for i := l.top; i < min(count, l.top+l.Rows); i++ {
		row, line := rowAt(i), a.Row(i-l.top)
		line.Print(render(row.Cells, i == selected))
		hits.Add(line, Hit{Kind: RowHit, Key: row.ID, Index: i})
	}
}
