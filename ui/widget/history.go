package widget

import (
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
		if p.Ply() < len(h.steps) && h.steps[p.Ply()].position == p {
			kept = p.Ply() + 1
			break
		}
		fresh = append(fresh, p)
	}
	h.steps = h.steps[:kept]
	for _, p := range slices.Backward(fresh) {
		next := step{position: p}
		if move, ok := p.LastMove(); ok {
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
	if move, ok := s.position.LastMove(); ok && s.san == "" {
		s.san = s.position.Parent().SAN(move)
	}
	return s.san
}

// Numbered is the move with its number, as in "12... Nf6".
func (h *History) Numbered(ply int) string {
	dots := [2]string{"... ", ". "}[ply%2]
	return strconv.Itoa((ply+1)/2) + dots + h.SAN(ply)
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

// DrawMoves lists the moves around the shown one, under the opening's name.
// notes, if not nil, gives a remark for each ply.
func (h *History) DrawMoves(a canvas.Area, title string, shown int, notes func(ply int) string, hits *Hits) {
	if a.Height() < 3 {
		return
	}
	list := a.Box(title, theme.Rule)
	if opening := h.Opening(shown); opening != "" && list.Height() >= 8 {
		_, list = list.CutTop(list.Sub(0, 0, list.Width(), 2).Paragraph(0, opening, Muted))
	} else if opening != "" && list.Height() >= 2 {
		list.Text(0, 0, opening, Muted)
		_, list = list.CutTop(1)
	}
	rows, shownRow := (h.Plies()+1)/2, (shown-1)/2
	first := max(0, min(shownRow-list.Height()/2, rows-list.Height()))
	numberWidth := max(2, len(strconv.Itoa(rows))) + 1
	column := min((list.Width()-numberWidth)/2, 16)
	for ply := 2*first + 1; ply <= min(h.Plies(), 2*(first+list.Height())); ply++ {
		y, black := (ply-1)/2-first, (ply-1)%2
		if black == 0 {
			list.Sub(0, y, numberWidth, 1).TextRight(0, strconv.Itoa((ply+1)/2)+".", Muted)
		}
		cell, style := list.Sub(numberWidth+black*column, y, column, 1), Plain
		if ply == shown {
			style = Accent
		}
		if ply == shown && (shown < h.Plies() || notes != nil) {
			cell.Text(0, 0, a.Look().Pointer, Accent)
		}
		end := cell.Text(1, 0, h.SAN(ply), style)
		if notes != nil && end+1+len(notes(ply)) < column {
			cell.TextRight(0, notes(ply)+" ", Muted)
		}
		hits.Add(cell, Hit{Kind: PlyHit, Index: ply})
	}
}
