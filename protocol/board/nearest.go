package board

import (
	"fmt"
	"slices"

	"pawnterm/protocol"
)

// whyNone explains typed text that fits no legal move, through the piece that comes closest.
func (p *Position) whyNone(t typed, readings []pattern) error {
	if r := readings[0]; r.castles {
		return p.whyNoCastling(Move{From: kingHome(p.Turn()), To: r.to})
	}
	var closest Move
	best := -1
	for _, r := range readings {
		for from := range Squares {
			if m := (Move{from, r.to, r.promotion}); p.grid[from].Is(p.Turn()) && r.starts(p.grid[from].Kind, from) && p.closeness(m) > best {
				closest, best = m, p.closeness(m)
			}
		}
	}
	r := readings[0]
	if len(readings) > 1 && t.likely == either && t.capture && readings[1].file != anywhere && abs(r.to.File()-readings[1].file) == 1 {
		r = readings[1] // "bxc3" is how a pawn's capture is written
	}
	switch {
	case r.kind == None && best <= 0:
		return p.Why(Move{From: SquareAt(r.file, r.rank), To: r.to})
	case best <= 0:
		return p.noneCanReach(r, p.Turn())
	case best == closeLegal && t.capture && p.Victim(closest) == None:
		return nothingToCapture(closest.To)
	default:
		return p.Why(closest)
	}
}

// How close a move comes to being legal.
const (
	closeNotAtAll = iota
	closeInShape
	closeUnblocked
	closeLegal
)

func (p *Position) closeness(m Move) int {
	switch {
	case slices.ContainsFunc(p.Legal(), func(l Move) bool { return l.From == m.From && l.To == m.To }):
		return closeLegal
	case p.whyNoWay(m) == nil:
		return closeUnblocked
	case reaches(p.grid[m.From], m.From, m.To) || p.grid.isCastling(m):
		return closeInShape
	default:
		return closeNotAtAll
	}
}

func (p *Position) noneCanReach(r pattern, side protocol.Side) error {
	verb := "move to"
	if r.capture {
		verb = "capture on"
	}
	switch {
	case r.castles:
		return p.lostRight(side, Move{From: kingHome(side), To: r.to})
	case r.kind == None:
		return fmt.Errorf("no piece of yours can go from %s to %s", SquareAt(r.file, r.rank), r.to)
	case p.census.pieces[side][r.kind] == 0:
		return fmt.Errorf("you have no %s", r.kind)
	case r.file != anywhere || r.rank != anywhere:
		return fmt.Errorf("no %s on %s can %s %s", r.kind, r.origin(), verb, r.to)
	case r.kind == King:
		return fmt.Errorf("the king can't %s %s", verb, r.to)
	default:
		return fmt.Errorf("no %s can %s %s", r.kind, verb, r.to)
	}
}

// origin is where the pattern's piece stands, in words.
func (r pattern) origin() string {
	switch {
	case r.rank == anywhere:
		return fmt.Sprintf("the %c-file", 'a'+r.file)
	case r.file == anywhere:
		return fmt.Sprintf("rank %d", r.rank+1)
	default:
		return SquareAt(r.file, r.rank).String()
	}
}
