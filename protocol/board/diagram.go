package board

import (
	"cmp"
	"fmt"

	"pawnterm/protocol"
)

// Diagram is a position without its history, as a plain value. It is for work that visits
// millions of positions: an engine's search, or a large PGN file. Games are judged on Position.
type Diagram struct {
	grid     grid
	kings    [2]Square
	castling uint64 // a bit for the square of each rook that may still castle
	passed   Square // where a pawn has just passed by; a1 for none
	ply      int
	quiet    int // plies since a capture or a pawn's move
}

// Diagram is p without its history.
func (p *Position) Diagram() Diagram {
	d := Diagram{grid: p.grid, ply: p.ply, quiet: int(p.quiet)}
	for _, side := range [...]protocol.Side{protocol.White, protocol.Black} {
		d.kings[side] = p.King(side)
		for _, m := range castlings(side) {
			if p.hasRight(side, m) {
				d.castling |= 1 << castlingRook(m)
			}
		}
	}
	if p.enPassant {
		d.passed = Square(p.passed)
	}
	return d
}

// Ply is how many moves both sides have made.
func (d *Diagram) Ply() int { return d.ply }

// Turn is the side to move.
func (d *Diagram) Turn() protocol.Side { return protocol.Side(d.ply & 1) }

// At is the piece on a square.
func (d *Diagram) At(s Square) Piece { return d.grid[s] }

// QuietPlies counts the plies since the last capture or pawn move.
func (d *Diagram) QuietPlies() int { return d.quiet }

// InCheck reports whether the side to move is in check.
func (d *Diagram) InCheck() bool { return d.Attacks(d.Turn().Other(), d.kings[d.Turn()]) }

// Attacks reports whether one of side's pieces attacks a square.
func (d *Diagram) Attacks(side protocol.Side, s Square) bool {
	_, found := d.grid.attacker(s, side)
	return found
}

// Victim is the kind of piece that the legal move m captures, or None.
func (d *Diagram) Victim(m Move) Kind { return d.grid.victim(m) }

// Repeats reports whether d is the same position as an earlier one.
func (d *Diagram) Repeats(earlier *Diagram) bool {
	return d.grid == earlier.grid && d.Turn() == earlier.Turn() && d.castling == earlier.castling && d.passed == earlier.passed
}

// AppendTries adds the moves of the piece on from that are legal, or would be but for its king's safety.
func (d *Diagram) AppendTries(moves []Move, from Square) []Move {
	piece := d.grid[from]
	switch {
	case !piece.Is(d.Turn()):
		return moves
	case piece.Kind == Pawn:
		return d.appendPawnTries(moves, from)
	case piece.Kind == King:
		for _, m := range castlings(piece.Side) {
			if d.mayCastle(m) {
				moves = append(moves, m)
			}
		}
	}
	for _, step := range steps[piece.Kind] {
		for to, on := step.from(from); on && !d.grid[to].Is(piece.Side); to, on = step.from(to) {
			moves = append(moves, Move{From: from, To: to})
			if d.grid[to].Kind != None || piece.Kind == Knight || piece.Kind == King {
				break
			}
		}
	}
	return moves
}

func (d *Diagram) appendPawnTries(moves []Move, from Square) []Move {
	side := d.Turn()
	for files := -1; files <= 1; files++ {
		to, on := step{files, forward(side)}.from(from)
		switch {
		case !on || files == 0 && d.grid[to].Kind != None:
		case files != 0 && !d.grid[to].Is(side.Other()) && (to != d.passed || d.passed == 0):
		case to.Rank() == backRank(side.Other()):
			moves = append(moves, Move{from, to, Knight}, Move{from, to, Bishop}, Move{from, to, Rook}, Move{from, to, Queen})
		default:
			moves = append(moves, Move{From: from, To: to})
			if further := 2*to - from; files == 0 && from.Rank() == backRank(side)+forward(side) && d.grid[further].Kind == None {
				moves = append(moves, Move{From: from, To: further})
			}
		}
	}
	return moves
}

func (d *Diagram) mayCastle(m Move) bool {
	if d.castling&(1<<castlingRook(m)) == 0 {
		return false
	}
	_, blocked := d.grid.blocker(m.From, castlingRook(m))
	return !blocked && !d.InCheck() && !d.Attacks(d.Turn().Other(), (m.From+m.To)/2)
}

// Try makes a move from AppendTries, or the null move, and reports whether it was legal.
// If it was not, d is of no more use.
func (d *Diagram) Try(m Move) bool {
	side, kind := d.Turn(), d.grid[m.From].Kind
	d.ply, d.passed = d.ply+1, 0
	if m != Null {
		if d.quiet++; kind == Pawn || d.grid[m.To].Kind != None {
			d.quiet = 0
		}
		d.grid.play(m)
		d.castling &^= 1<<m.From | 1<<m.To
		if kind == King {
			d.kings[side] = m.To
			d.castling &^= 0xff << SquareAt(0, backRank(side))
		}
		if kind == Pawn && abs(m.To.Rank()-m.From.Rank()) == 2 {
			d.allowEnPassant(m)
		}
	}
	return !d.Attacks(side.Other(), d.kings[side])
}

func (d *Diagram) allowEnPassant(push Move) {
	passed := (push.From + push.To) / 2
	for _, beside := range [...]step{{-1, 0}, {1, 0}} {
		if from, on := beside.from(push.To); on && d.grid[from] == (Piece{d.Turn(), Pawn}) {
			if after := *d; after.Try(Move{From: from, To: passed}) {
				d.passed = passed
			}
		}
	}
}

// FEN describes the position. It names an en passant square only when the capture is legal.
func (d *Diagram) FEN() string {
	text := make([]byte, 0, 90)
	for rank := 7; rank >= 0; rank-- {
		for file := range 8 {
			switch piece, last := d.grid[SquareAt(file, rank)], len(text)-1; {
			case piece.Kind != None:
				text = append(text, [2]string{" PNBRQK", " pnbrqk"}[piece.Side][piece.Kind])
			case file > 0 && text[last] <= '8':
				text[last]++
			default:
				text = append(text, '1')
			}
		}
		text = append(text, '/')
	}
	rights, passed := "", "-"
	for i, corner := range [...]Square{7, 0, 63, 56} {
		if d.castling&(1<<corner) != 0 {
			rights += "KQkq"[i : i+1]
		}
	}
	if d.passed != 0 {
		passed = d.passed.String()
	}
	return fmt.Sprintf("%s %c %s %s %d %d", text[:len(text)-1], "wb"[d.Turn()], cmp.Or(rights, "-"), passed, d.quiet, d.ply/2+1)
}
