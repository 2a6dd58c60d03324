package ui

import (
	"fmt"
	"strings"

	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// gamesScreen lists the stored games. It holds only those around the selected one.
type gamesScreen struct {
	model    *model
	page     Page
	offset   int // of the page's first game
	loaded   bool
	loading  bool
	selected int
	top      int // the first game shown
	rows     int // shown at once
}

const (
	gamesWidth   = 96
	mostGameRows = 48
	pageSize     = 5 * mostGameRows
)

func (m *model) openGames() {
	m.games = &gamesScreen{model: m, rows: 1}
	m.games.load()
}

// load fetches another page if a screenful either side of the selection is not at hand.
func (g *gamesScreen) load() {
	from, to := max(0, g.selected-mostGameRows), min(g.page.Total, g.selected+mostGameRows)
	if g.loading || g.loaded && from >= g.offset && to <= g.offset+pageSize {
		return
	}
	g.loading = true
	offset := max(0, g.selected-pageSize/2)
	g.model.offLoop(func() func() {
		page, err := g.model.Collection.List(offset, pageSize)
		return func() {
			if g.loading = false; err != nil {
				g.model.report(err)
				return
			}
			g.page, g.offset, g.loaded = page, offset, true
			g.choose(g.selected)
		}
	})
}

func (g *gamesScreen) game(index int) (StoredGame, bool) {
	if index < g.offset || index >= g.offset+len(g.page.Games) {
		return StoredGame{}, false
	}
	return g.page.Games[index-g.offset], true
}

func (g *gamesScreen) choose(index int) {
	g.selected = max(0, min(index, g.page.Total-1))
	g.load()
}

func (g *gamesScreen) title() string { return "Games" }

func (g *gamesScreen) paste(string) {}

func (g *gamesScreen) press(k key) {
	steps := map[string]int{"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -g.rows, "pgdown": g.rows, "home": -g.page.Total, "end": g.page.Total}
	switch k.name {
	case "enter", "space":
		if game, ok := g.game(g.selected); ok {
			g.model.openReview(game.ID)
		}
	case "esc", "q":
		g.model.games = nil
	case "?":
		g.model.showHelp()
	default:
		g.choose(g.selected + steps[k.name])
	}
}

func (g *gamesScreen) point(p pointer) {
	switch {
	case p.gesture == scrolledUp:
		g.choose(g.selected - 1)
	case p.gesture == scrolledDown:
		g.choose(g.selected + 1)
	case p.gesture == pressed && p.hit.Kind == widget.RowHit:
		g.choose(p.hit.Index)
		g.press(key{name: "enter"})
	}
}

func (g *gamesScreen) draw(a canvas.Area) {
	const chrome, leastRows = 5, 12
	a = a.Centre(gamesWidth, min(max(g.page.Total, leastRows), mostGameRows)+chrome)
	a = g.model.drawFooter(a, []widget.Button{{Key: "enter", Label: "review"}, {Key: "up", Label: "choose"}, {Key: "esc", Label: "back"}, {Key: "?", Label: "keys"}})
	if g.page.Total == 0 {
		if a = a.Box("Games", theme.Rule); g.loaded {
			a.Paragraph(1, "No games yet. Every game that you play is kept here.", widget.Muted)
		}
		return
	}
	heading, list := a.Box(fmt.Sprintf("Games, %d of %d", g.selected+1, g.page.Total), theme.Rule).CutTop(1)
	drawGameRow(heading, [...]string{"Date", "White", "Black", "Time", "Moves", "Result"}, widget.Muted)
	g.rows = max(1, list.Height())
	g.top = min(max(g.top, g.selected-g.rows+1), g.selected)
	for y := range g.rows {
		game, ok := g.game(g.top + y)
		if !ok {
			continue
		}
		row, style := list.Row(y), widget.Plain
		if g.top+y == g.selected {
			style = widget.Accent
			row.Text(0, 0, a.Look().Pointer, style)
		}
		drawGameRow(row, [...]string{
			game.Date.Format("2006-01-02 15:04"),
			protocol.Printable(game.Players[protocol.White], view.NameCells), protocol.Printable(game.Players[protocol.Black], view.NameCells),
			game.Time.String(), fmt.Sprint((game.Plies + 1) / 2), game.result(),
		}, style)
		g.model.hits.Add(row, widget.Hit{Kind: widget.RowHit, Index: g.top + y})
	}
}

func (s StoredGame) result() string {
	how := strings.ReplaceAll(s.Outcome.Termination.String(), "_", " ")
	switch {
	case s.Outcome.Result != protocol.NoResult:
		return s.Outcome.Result.String() + " " + how
	case s.Status == game.Canceled:
		return string(s.Status) + ", " + how
	}
	return string(s.Status)
}

func drawGameRow(a canvas.Area, cells [6]string, style canvas.Style) {
	_, a = a.CutLeft(2)
	name := max(6, (a.Width()-47)/3+3)
	for i, width := range [...]int{18, name, name, 8, 7, a.Width()} {
		var cell canvas.Area
		cell, a = a.CutLeft(width)
		cell.Sub(0, 0, width-1, 1).Text(0, 0, cells[i], style)
	}
}
