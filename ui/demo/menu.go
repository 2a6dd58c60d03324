package demo

import (
	"fmt"
	"slices"
	"strings"

	"pawnterm/internal/lab/drill"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

const (
	menuPage    = 10
	listColumns = 58
)

// menu lists the drills whose group, title or name holds every word of the filter.
type menu struct {
	all    []drill.Drill
	filter widget.Field
	chosen int // among the matches
	top    int // the first row in sight
}

func (m *menu) index(name string) int {
	return slices.IndexFunc(m.all, func(d drill.Drill) bool { return d.Name == name })
}

func (m *menu) open(name string) { m.filter, m.chosen = widget.Field{}, m.index(name) }

func (m *menu) after(name string) drill.Drill { return m.all[(m.index(name)+1)%len(m.all)] }

func (m *menu) matches() []drill.Drill {
	return slices.DeleteFunc(slices.Clone(m.all), func(d drill.Drill) bool {
		text := strings.ToLower(d.Group + " " + d.Title + " " + d.Name)
		return slices.ContainsFunc(strings.Fields(strings.ToLower(m.filter.Text())), func(word string) bool { return !strings.Contains(text, word) })
	})
}

func (m *menu) step(by int) { m.chosen = max(0, min(m.chosen+by, len(m.matches())-1)) }

func (m *menu) draw(a canvas.Area, large bool, hits *widget.Hits) {
	const leastPreview, previewRows, roomForPreview = 36, 6, 14
	list, preview := a.CutLeft(listColumns)
	switch {
	case preview.Width() >= leastPreview:
		preview = preview.Inset(2, 1)
	case a.Height() >= roomForPreview:
		list, preview = a.CutBottom(previewRows)
		preview = preview.Inset(2, 0)
	default:
		list, preview = a.CutBottom(0)
	}
	list = list.Box("Pick an attack", theme.Accent)
	search, list := list.CutTop(1)
	m.filter.DrawAsking(search, "type to search")
	matches := m.matches()
	if len(matches) == 0 {
		list.Paragraph(0, "No attack matches. Backspace takes a letter off.", widget.Warn)
		return
	}
	search.TextRight(0, fmt.Sprintf("%d of %d", m.chosen+1, len(matches)), widget.Muted)
	m.drawList(list, matches, hits)
	drawPreview(preview, matches[m.chosen], large)
}

// drawList scrolls no further than it must to show the chosen row, and the one above it.
func (m *menu) drawList(a canvas.Area, matches []drill.Drill, hits *widget.Hits) {
	rows, row := make([]int, len(matches)), -1
	opensGroup := func(i int) bool { return i == 0 || matches[i].Group != matches[i-1].Group }
	for i := range matches {
		if row++; opensGroup(i) {
			row++
		}
		rows[i] = row
	}
	m.top = max(0, min(m.top, rows[m.chosen]-1, row+1-a.Height()), rows[m.chosen]+1-a.Height())
	for i, d := range matches {
		if opensGroup(i) {
			a.Row(rows[i]-1-m.top).Text(0, 0, d.Group, widget.Accent)
		}
		line, style := a.Row(rows[i]-m.top), widget.Plain
		if i == m.chosen {
			style = widget.Chosen
			line.Fill(canvas.NewCell(' ', style))
			line.Text(0, 0, a.Look().Pointer, style)
		}
		line.Text(2, 0, d.Title, style)
		hits.Add(line, widget.Hit{Kind: widget.RowHit, Index: i})
	}
}

// drawPreview gives the trick, and keeps the outcome for the show.
func drawPreview(a canvas.Area, d drill.Drill, large bool) {
	const titleRows, roomForGaps = 9, 12
	gap, trick := min(1, a.Height()/roomForGaps), d.Trick
	if d.Residual {
		trick += " The protocol can count this, but not stop it."
	}
	if large {
		title, rest := a.CutTop(titleRows)
		drawCaption(title, d.Title, widget.Accent)
		drawCaption(rest, trick, widget.Plain)
		return
	}
	a.Paragraph(a.Paragraph(0, d.Title, widget.Accent)+gap, trick, widget.Strong)
}
