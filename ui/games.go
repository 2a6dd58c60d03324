package ui

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"

	"pawnterm/protocol"
	"pawnterm/protocol/game"
	"pawnterm/ui/canvas"
	"pawnterm/ui/term"
	"pawnterm/ui/theme"
	"pawnterm/ui/widget"
)

// gamesScreen lists the stored games. It holds only those around the selected one.
type gamesScreen struct {
	model      *model
	page       Page
	offset     int // of the page's first game
	loaded     bool
	loading    bool
	mostListed int // keeps the box still while a filter is typed
	selected   int
	list       widget.List
	filter     widget.Field
	filtering  bool   // the keys go to the filter
	pageFilter string // the one that the page was loaded with
}

const (
	gamesWidth   = 96
	mostGameRows = 48
	pageSize     = 5 * mostGameRows
)

func (m *model) openGames() {
	m.games = &gamesScreen{model: m}
	m.games.load()
}

// load fetches another page if a screenful either side of the selection is not at hand.
func (g *gamesScreen) load() {
	from, to := max(0, g.selected-mostGameRows), min(g.page.Total, g.selected+mostGameRows)
	if g.loading || g.loaded && g.pageFilter == g.filter.Text() && from >= g.offset && to <= g.offset+pageSize {
		return
	}
	g.loading = true
	filter, offset := g.filter.Text(), max(0, g.selected-pageSize/2)
	g.model.offLoop(func() func() {
		page, err := g.model.Collection.List(filter, offset, pageSize)
		return func() {
			if g.loading = false; err != nil {
				g.model.report(err)
				return
			}
			g.page, g.pageFilter, g.offset, g.loaded = page, filter, offset, true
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

func (g *gamesScreen) paste(text string) {
	g.filtering = true
	g.filter.Insert(text)
	g.choose(0)
}

func (g *gamesScreen) back() {
	if !g.filtering {
		g.model.games = nil
		return
	}
	g.filtering, g.filter = false, widget.Field{}
	g.choose(0)
}

func (g *gamesScreen) buttons() []widget.Button {
	step := func(by int) { g.choose(g.selected + by) }
	return []widget.Button{
		widget.On("enter space", "review", g.open), widget.OnSteps("up down", "choose", 1, step),
		widget.On("/", "find", func() { g.filtering = true }).If(!g.filtering), widget.On("esc q", "back", g.back), g.model.helpButton().If(!g.filtering),
		widget.OnSteps("pgup pgdown", "a page", g.list.Rows, step).HelpOnly(), widget.OnSteps("home end", "the newest, the oldest", g.page.Total, step).HelpOnly(),
	}
}

func (g *gamesScreen) press(k widget.Key) {
	if before := g.filter.Text(); !g.filtering || !g.filter.Edit(k) {
		widget.Press(k, g.buttons())
	} else if g.filter.Text() != before {
		g.choose(0)
	}
}

func (g *gamesScreen) open() {
	if game, ok := g.game(g.selected); ok && g.pageFilter == g.filter.Text() {
		g.model.openReview(game.ID)
	}
}

func (g *gamesScreen) point(p pointer) { pointAtList(p, g.selected, g.choose, g.open) }

// pointAtList lets the wheel choose a row, and a click open one.
func pointAtList(p pointer, selected int, choose func(int), open func()) {
	switch {
	case p.Gesture == term.Scrolled:
		choose(selected + p.Rows)
	case p.clicked(widget.RowHit):
		choose(p.hit.Index)
		open()
	}
}

func (g *gamesScreen) draw(a canvas.Area) {
	const chrome, leastRows = 5, 19
	g.mostListed = max(g.mostListed, g.page.Total)
	a, row := g.model.drawFooter(a.Centre(gamesWidth, min(max(g.mostListed, leastRows), mostGameRows)+chrome), g.buttons(), g.filtering)
	empty := "No games yet. Every game that you play is kept here."
	if g.filtering {
		empty = "No game matches."
		g.filter.DrawAsking(row, "an opponent, an opening, or won, lost or draw")
	}
	if g.page.Total == 0 {
		if a = a.Box("Games", theme.Rule); g.loaded {
			a.Paragraph(1, empty, widget.Muted)
		}
		return
	}
	a.Box(fmt.Sprintf("Games, %d of %d", g.selected+1, g.page.Total), theme.Rule)
	columns := []widget.Column{
		{Title: "Date", Width: 18}, {Title: "White"}, {Title: "Black"}, {Title: "Time", Width: 7},
		{Title: "Moves", Width: 6, Align: lipgloss.Right}, {Width: 1}, {Title: "Result", Width: max(20, a.Width()/4)},
	}
	g.list.Draw(a.Inset(1, 1), columns, g.page.Total, g.selected, g.row, &g.model.hits)
}

func (g *gamesScreen) row(index int) widget.Row {
	game, loaded := g.game(index)
	if !loaded {
		return widget.Row{}
	}
	return widget.Row{Cells: []widget.Line{
		{Text: game.Date.Format("2006-01-02 15:04")}, {Text: game.Players[protocol.White]}, {Text: game.Players[protocol.Black]},
		{Text: game.Time.String()}, {Text: fmt.Sprint((game.Plies + 1) / 2)}, {}, {Text: game.result()},
	}}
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
