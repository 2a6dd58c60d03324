package ui

import (
	"cmp"
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"

	"pawnterm/internal/files/pgn"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// File is a PGN file with at least one game.
type File struct {
	Name  string
	Games []*pgn.Game
}

// fileScreen lists the games of a PGN file.
type fileScreen struct {
	model *model
	*File
	selected int
	list     widget.List
}

const tagCells = 80

func (m *model) openFile(file *File) {
	if len(file.Games) == 1 {
		m.reviewUnsigned(file.Games[0])
	} else {
		m.file = &fileScreen{model: m, File: file}
	}
}

func tagOf(g *pgn.Game, name string) string { return protocol.Printable(g.Tag(name), tagCells) }

func (m *model) reviewUnsigned(g *pgn.Game) {
	r := m.newReview()
	steps := g.Steps()
	if len(steps) == 0 {
		r.fail(g.Err)
		return
	}
	shown := reviewed{
		steps: steps, heading: cmp.Or(tagOf(g, "Event"), "Moves"), finished: !g.MayGoOn(),
		trust:  widget.Line{Text: "Unsigned: from a PGN file.", Style: widget.Warn},
		ending: widget.Line{Text: strings.TrimSpace(strings.Replace(g.Result.String(), "*", "No result", 1) + "  " + dateOf(g)), Style: widget.Strong},
	}
	if g.Err != nil {
		shown.ending = widget.Line{Text: "Read only up to " + protocol.Printable(g.Err.Error(), toastCells), Style: widget.Bad}
		m.tell(shown.ending.Text, widget.Bad)
	}
	for _, side := range [...]protocol.Side{protocol.White, protocol.Black} {
		shown.names[side] = protocol.Printable(g.Player(side), view.NameCells)
	}
	r.begin(shown)
	r.viewer.show(0)
}

func dateOf(g *pgn.Game) string {
	return strings.ReplaceAll(strings.TrimRight(cmp.Or(tagOf(g, "Date"), tagOf(g, "UTCDate")), ".?"), ".", "-")
}

func (f *fileScreen) title() string { return protocol.Printable(f.Name, tagCells) }

func (f *fileScreen) paste(string) {}

func (f *fileScreen) choose(index int) { f.selected = max(0, min(index, len(f.Games)-1)) }

func (f *fileScreen) open() { f.model.reviewUnsigned(f.Games[f.selected]) }

func (f *fileScreen) buttons() []widget.Button {
	step := func(by int) { f.choose(f.selected + by) }
	return []widget.Button{
		widget.On("enter space", "review", f.open), widget.OnSteps("up down", "choose", 1, step), widget.On("q esc", "quit", f.model.quit), f.model.helpButton(),
		widget.OnSteps("pgup pgdown", "a page", f.list.Rows, step).HelpOnly(), widget.OnSteps("home end", "the first, the last", len(f.Games), step).HelpOnly(),
	}
}

func (f *fileScreen) press(k widget.Key) { widget.Press(k, f.buttons()) }

func (f *fileScreen) point(p pointer) { pointAtList(p, f.selected, f.choose, f.open) }

func (f *fileScreen) draw(a canvas.Area) {
	const width, chrome, leastRows = 120, 5, 12
	a, note := f.model.drawFooter(a.Centre(width, min(max(len(f.Games), leastRows), mostGameRows)+chrome), f.buttons(), false)
	if err := f.Games[f.selected].Err; err != nil {
		note.Text(0, 0, protocol.Printable(err.Error(), toastCells), widget.Bad)
	} else {
		note.Text(0, 0, "Unsigned: these games are from a PGN file, and are not stored.", widget.Warn)
	}
	a.Box(fmt.Sprintf("%s, %d of %d", f.title(), f.selected+1, len(f.Games)), theme.Rule)
	columns := []widget.Column{
		{Title: "White"}, {Title: "Black"}, {Title: "Result", Width: 8}, {Title: "Moves", Width: 6, Align: lipgloss.Right}, {Width: 1}, {Title: "Date", Width: 11}, {Title: "Event"},
	}
	f.list.Draw(a.Inset(1, 1), columns, len(f.Games), f.selected, f.row, &f.model.hits)
}

func (f *fileScreen) row(index int) widget.Row {
	g := f.Games[index]
	result := widget.Line{Text: g.Result.String()}
	if g.Err != nil {
		result = widget.Line{Text: "faulty", Style: widget.Bad}
	}
	return widget.Row{Cells: []widget.Line{
		{Text: cmp.Or(tagOf(g, "White"), "?")}, {Text: cmp.Or(tagOf(g, "Black"), "?")}, result, {Text: fmt.Sprint((g.Plies + 1) / 2)}, {},
		{Text: dateOf(g), Style: widget.Muted}, {Text: tagOf(g, "Event"), Style: widget.Muted},
	}}
}
