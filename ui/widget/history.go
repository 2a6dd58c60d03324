package widget

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/ui/canvas"
	"pawnterm/ui/theme"
)

// History is a game's positions, and what screens say about each. A move costs
// it the same however long the game is. Its zero value is ready.
type History struct {
	steps []step // by ply, the start included
	first int    // the plies before the first position, which a set-up has
}

type step struct {
	position *board.Position
	taken    [2][board.King + 1]uint8 // by taker and kind
	san      string                   // filled in when first shown, like opening
	opening  *string
}

// Follow makes position the newest, after a move, a takeback or a new game.
func (h *History) Follow(position *board.Position) {
	var fresh []*board.Position
	kept := 0
	for p := position; p != nil; p = p.Parent() {
		if i := p.Ply() - h.first; i >= 0 && i < len(h.steps) && h.steps[i].position == p {
			kept = i + 1
			break
		}
		fresh = append(fresh, p)
	}
	h.steps = h.steps[:kept]
	for _, p := range slices.Backward(fresh) {
		next := step{position: p}
		if move, _ := p.LastMove(); p.Parent() == nil {
			h.first = p.Ply()
		} else {
			next.taken = h.steps[len(h.steps)-1].taken
			next.taken[p.Parent().Turn()][p.Parent().Victim(move)]++
		}
		h.steps = append(h.steps, next)
	}
}

// Plies is the number of moves by both sides.
func (h *History) Plies() int { return len(h.steps) - 1 }

// At is the position after that many plies.
func (h *History) At(ply int) *board.Position { return h.steps[ply].position }

// SAN is the move that led to At(ply).
func (h *History) SAN(ply int) string {
	s := &h.steps[ply]
	if move, _ := s.position.LastMove(); ply > 0 && s.san == "" {
		s.san = s.position.Parent().SAN(move)
	}
	return s.san
}

// Numbered is the move with its number, as in "12... Nf6".
func (h *History) Numbered(ply int) string {
	dots := [2]string{"... ", ". "}[(h.first+ply)%2]
	return strconv.Itoa((h.first+ply+1)/2) + dots + h.SAN(ply)
}

// Opening names the opening of At(ply), or is "".
func (h *History) Opening(ply int) string {
	const pastAllOpenings = 60
	s := &h.steps[min(ply, pastAllOpenings)]
	if s.opening == nil {
		s.opening = new(s.position.Opening())
	}
	return *s.opening
}

// drawTaken lists what side has captured, and how far it is ahead.
func (h *History) drawTaken(a canvas.Area, ply int, side protocol.Side) {
	const roomForLead = 4
	x, s := 0, &h.steps[ply]
	for kind := board.Queen; kind >= board.Pawn; kind-- {
		if count := min(int(s.taken[side][kind]), a.Width()-roomForLead-x); count > 0 {
			x = a.Text(x, 0, strings.Repeat(Figure(a.Look(), kind), count), Muted) + 1
		}
	}
	if lead := s.position.Lead(side); lead > 0 {
		a.Text(x, 0, "+"+strconv.Itoa(lead), Plain)
	}
}

// MoveNote is what a list of moves says about one.
type MoveNote struct {
	Glyph, Remark string // right after the move, and at the edge if there is room
	Style         canvas.Style
}

// DrawMoves lists the moves around the shown one, under the opening's name.
// notes, if not nil, gives one for each ply.
func (h *History) DrawMoves(a canvas.Area, title string, shown int, notes func(ply int) MoveNote, hits *Hits) {
	if a.Height() < 3 {
		return
	}
	list := a.Box(title, theme.Rule)
	opening := h.Opening(shown)
	if lines := canvas.Wrap(opening, list.Width()); len(lines) > 1 && list.Height() >= 8 {
		list.Text(0, 0, lines[0], Muted)
		_, list = list.CutTop(1)
		opening = strings.TrimSpace(opening[len(lines[0]):])
	}
	if opening != "" && list.Height() >= 2 {
		list.Text(0, 0, opening, Muted)
		_, list = list.CutTop(1)
	}
	skipped, numbers := h.first%2, h.first/2 // a set-up may start with Black's move, at any number
	rows, shownRow := (skipped+h.Plies()+1)/2, (skipped+shown-1)/2
	first := max(0, min(shownRow-list.Height()/2, rows-list.Height()))
	numberWidth := max(2, len(strconv.Itoa(numbers+rows))) + 1
	column := min((list.Width()-numberWidth)/2, 16)
	for ply := max(1, 2*first+1-skipped); ply <= min(h.Plies(), 2*(first+list.Height())-skipped); ply++ {
		row, black := (skipped+ply-1)/2, (skipped+ply-1)%2
		if black == 0 || ply == 1 {
			list.Sub(0, row-first, numberWidth, 1).TextRight(0, strconv.Itoa(numbers+row+1)+".", Muted)
		}
		var note MoveNote
		if notes != nil {
			note = notes(ply)
		}
		cell := list.Sub(numberWidth+black*column, row-first, column, 1)
		if ply == shown {
			note.Style = canvas.Style{Fg: cmp.Or(note.Style.Fg, Accent.Fg), Bold: true}
		}
		if ply == shown && (shown < h.Plies() || notes != nil) {
			cell.Text(0, 0, a.Look().Pointer, Accent)
		}
		if end := cell.Text(1, 0, h.SAN(ply)+note.Glyph, note.Style); note.Remark != "" && end+1+len(note.Remark) < column {
			cell.TextRight(0, note.Remark+" ", Muted)
		}
		hits.Add(cell, Hit{Kind: PlyHit, Index: ply})
	}
}
