package widget

import (
	"image"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
	"pawnterm/ui/art"
	"pawnterm/ui/canvas"
)

// Seat is one player at the table.
type Seat struct {
	Name  string
	Note  string // such as "your move"
	Clock Clock
}

// Scene is what a Table shows.
type Scene struct {
	Seats  [2]Seat // by side
	Bottom protocol.Side
	Ply    int // of the position shown
	Spots  Spots
	Drag   *Drag // nil unless a piece is being dragged
	// OwnSidebar leaves all the room beside the board to the caller, the players' too.
	OwnSidebar bool
}

// Table draws a board with its players and their clocks. Its zero value is ready.
type Table struct {
	History
	board Board
}

// Scene shows the newest position of a game at the instant now.
func (t *Table) Scene(v *view.Game, now clocks.Millis) Scene {
	position := v.State.Position
	t.Follow(position)
	scene := Scene{Bottom: v.Side, Ply: position.Ply(), Spots: SpotsOf(position)}
	for _, side := range [...]protocol.Side{protocol.White, protocol.Black} {
		onTurn := v.State.Phase == game.Running && !v.Done && position.Turn() == side
		scene.Seats[side] = Seat{Name: v.Name(side), Clock: Clock{Left: v.Clock(side, now), Initial: v.Genesis.Terms.Time.Initial, Running: onTurn}}
	}
	return scene
}

// Layout is how a table fills a rectangle.
type Layout struct {
	Scale   Scale // 0 if no board fits
	Size    image.Point
	board   image.Point
	stacked bool // the players are above and below the board, not beside it
}

const (
	sidebarGap           = 1
	leastSidebar         = 25
	mostSidebar          = 46
	stackedRows          = 2
	stackedNotesRows     = 9
	roomySidebarRows     = 22
	smallestTableColumns = labelColumns + 8*3
)

// SmallestTable is the least room in which a table shows a board.
var SmallestTable = image.Pt(smallestTableColumns, 9+stackedRows)

// HasSidebar reports whether the players are beside the board.
func (l Layout) HasSidebar() bool { return l.Scale > 0 && !l.stacked }

// FitTable chooses the layout with the larger board.
func FitTable(width, height int) Layout {
	beside, stacked := FitScale(width-sidebarGap-leastSidebar, height), FitScale(width, height-stackedRows)
	if stacked > beside {
		board := stacked.sizeIn(width, height-stackedRows)
		size := board.Add(image.Pt(0, stackedRows))
		if spare := height - size.Y; spare >= 4 {
			size.Y += min(spare, stackedNotesRows)
		}
		return Layout{Scale: stacked, Size: size, board: board, stacked: true}
	}
	size := beside.sizeIn(width-sidebarGap-leastSidebar, height)
	return Layout{Scale: beside, board: size, Size: image.Pt(min(width, size.X+sidebarGap+mostSidebar), min(height, max(size.Y, roomySidebarRows)))}
}

// Draw centres the table in a. It returns where the squares are, and the room,
// perhaps none, that is left for moves and messages.
func (t *Table) Draw(a canvas.Area, scene *Scene) (Geometry, canvas.Area) {
	layout := FitTable(a.Width(), a.Height())
	if layout.Scale == 0 {
		return Geometry{}, a.Sub(0, 0, 0, 0)
	}
	a = a.Centre(layout.Size.X, layout.Size.Y)
	size := layout.board
	t.board.Drag = scene.Drag
	if layout.stacked {
		_, column := a.CutLeft(labelColumns)
		if picture, ok := fitPicture(a.Look(), size.X, size.Y); ok {
			size = picture.size()
			a = a.Centre(size.X, a.Height())
			column = a.Inset(pictureMargin, 0)
		}
		t.DrawSeatRow(column.Row(0), scene, scene.Bottom.Other())
		t.DrawSeatRow(column.Row(size.Y+1), scene, scene.Bottom)
		_, notes := column.CutTop(size.Y + stackedRows)
		return t.board.Draw(a.Sub(0, 1, size.X, size.Y), &scene.Spots, scene.Bottom), notes
	}
	picture, isPicture := fitPicture(a.Look(), size.X, a.Height())
	if isPicture {
		size = picture.size()
	}
	left, _ := a.CutLeft(size.X)
	_, sidebar := a.CutLeft(size.X + sidebarGap)
	if sidebar.Width() > leastSidebar+8 {
		_, sidebar = sidebar.CutLeft(1)
	}
	if layout.Scale > 2 && !isPicture {
		sidebar, _ = sidebar.CutBottom(1) // level with the last rank, not with its labels
	}
	return t.board.Draw(left.Centre(size.X, size.Y), &scene.Spots, scene.Bottom), t.drawSidebar(sidebar, scene)
}

func (t *Table) drawSidebar(a canvas.Area, scene *Scene) canvas.Area {
	if scene.OwnSidebar {
		return a
	}
	font, columns, digits := fitFont(a.Width()-2, a.Height(), scene.Seats[protocol.White].Clock, scene.Seats[protocol.Black].Clock)
	rows := 2
	switch {
	case a.ASCII():
		font, columns, digits = art.Medium, 0, false
	case font == art.Large:
		rows += (font.Height() + 1) / 2
	case digits:
		rows = (font.Height() + 1) / 2
	default:
		columns = 0
	}
	top, rest := drawLargeNames(a, scene).CutTop(rows)
	rest, bottom := rest.CutBottom(rows)
	if digits {
		scene.Seats[scene.Bottom.Other()].Clock.drawGauge(rest.Row(0).Inset(1, 0))
		scene.Seats[scene.Bottom].Clock.drawGauge(rest.Row(rest.Height()-1).Inset(1, 0))
		rest = rest.Inset(0, 1)
	}
	t.drawSeat(top.Inset(1, 0), scene, scene.Bottom.Other(), font, columns)
	t.drawSeat(bottom.Inset(1, 0), scene, scene.Bottom, font, columns)
	return rest
}

// drawLargeNames repeats the names for the back row, in a tall sidebar, and returns the room between them.
func drawLargeNames(a canvas.Area, scene *Scene) canvas.Area {
	const rows, leastSidebarRows = 3, 48
	far, near := scene.Seats[scene.Bottom.Other()].Name, scene.Seats[scene.Bottom].Name
	if a.Height() < leastSidebarRows || !art.HasCapitals(far+near) {
		return a
	}
	top, bottom := art.Capitals(far), art.Capitals(near)
	if max(top.Width(), bottom.Width()) >= a.Width() {
		return a
	}
	Stamp(a, 1, 0, top, Plain)
	Stamp(a, 1, 2*(a.Height()-rows)+1, bottom, Plain)
	return a.Inset(0, rows)
}

// drawSeat puts the name on the outer row. With no columns for digits, the clock is text.
func (t *Table) drawSeat(a canvas.Area, scene *Scene, side protocol.Side, font art.Font, columns int) {
	seat, noteStyle := scene.Seats[side], Muted
	if seat.Clock.Running {
		noteStyle = Accent
	}
	digits := a
	if font == art.Medium && columns > 0 {
		a, _ = a.CutLeft(a.Width() - columns - 1)
	}
	padding := 1 // the digits' spare pixel goes on the side of the name
	name, taken, inner := a.Row(0), a.Row(1), a.Sub(0, 2, a.Width(), a.Height()-2)
	if side == scene.Bottom {
		padding = 0
		name, taken, inner = a.Row(a.Height()-1), a.Row(a.Height()-2), a.Sub(0, 0, a.Width(), a.Height()-2)
	}
	switch {
	case font == art.Large:
		seat.Clock.drawDigits(inner, font, padding)
		name, _ = name.CutLeft(name.TextRight(0, seat.Note, noteStyle) - 1)
	case columns > 0:
		seat.Clock.drawDigits(digits, font, 1)
		inner.Text(0, 0, seat.Note, noteStyle)
	default:
		name, _ = name.CutLeft(seat.Clock.drawChip(name) - 1)
		taken, _ = taken.CutLeft(taken.TextRight(0, seat.Note, noteStyle) - 1)
	}
	drawName(name, seat, side)
	t.drawTaken(taken, scene.Ply, side)
}

// DrawSeatRow writes a player on one row. A clock with less than no time is left out.
func (t *Table) DrawSeatRow(a canvas.Area, scene *Scene, side protocol.Side) {
	if clock := scene.Seats[side].Clock; clock.Left >= 0 {
		a, _ = a.CutLeft(clock.drawChip(a) - 1)
	}
	_, taken := a.CutLeft(drawName(a, scene.Seats[side], side) + 2)
	t.drawTaken(taken, scene.Ply, side)
}

// drawName says the side in a word: a white or a black mark would read the
// other way round on half of all terminals.
func drawName(a canvas.Area, seat Seat, side protocol.Side) int {
	const leastName = 8
	word := side.String()
	room := a.Width() - len(word) - 1
	if room < min(leastName, canvas.Width(seat.Name)) {
		return a.Text(0, 0, seat.Name, Strong)
	}
	return a.Text(a.Sub(0, 0, room, 1).Text(0, 0, seat.Name, Strong)+1, 0, word, Muted)
}
