package board

import "pawnterm/protocol"

// grid is what stands on each square. notnil's board searches twelve bitboards
// to answer that, and can't be compared with ==.
type grid [Squares]Piece

// after returns the grid once m is made, whether or not it is legal.
func (g *grid) after(m Move) grid {
	next, mover := *g, g[m.From]
	switch {
	case g.isEnPassant(m):
		next[SquareAt(m.To.File(), m.From.Rank())] = Piece{}
	case g.isCastling(m):
		corner := castlingRook(m)
		next[(m.From+m.To)/2], next[corner] = next[corner], Piece{}
	case m.Promotion != None:
		mover.Kind = m.Promotion
	}
	next[m.From], next[m.To] = Piece{}, mover
	return next
}

func (g *grid) isEnPassant(m Move) bool {
	return g[m.From].Kind == Pawn && m.From.File() != m.To.File() && g[m.To].Kind == None
}

func (g *grid) isCastling(m Move) bool {
	mover := g[m.From]
	return mover.Kind == King && m.From == kingHome(mover.Side) && (m.To == m.From+2 || m.To == m.From-2)
}

func backRank(side protocol.Side) int { return 7 * int(side) }

// forward is the change of rank when one of side's pawns advances.
func forward(side protocol.Side) int { return 1 - 2*int(side) }

func kingHome(side protocol.Side) Square { return SquareAt(4, backRank(side)) }

func castlingRook(m Move) Square {
	if m.To > m.From {
		return m.From + 3
	}
	return m.From - 4
}

// strikes reports whether piece, alone on the board at from, attacks to.
func strikes(piece Piece, from, to Square) bool {
	files, ranks := abs(to.File()-from.File()), abs(to.Rank()-from.Rank())
	straight, diagonal := (files == 0) != (ranks == 0), files == ranks && files > 0
	switch piece.Kind {
	case Pawn:
		return files == 1 && to.Rank()-from.Rank() == forward(piece.Side)
	case Knight:
		return files*ranks == 2
	case Bishop:
		return diagonal
	case Rook:
		return straight
	case Queen:
		return straight || diagonal
	case King:
		return max(files, ranks) == 1
	default:
		return false
	}
}

// blocker is the first occupied square strictly between two on one line.
func (g *grid) blocker(from, to Square) (Square, bool) {
	if !strikes(Piece{Kind: Queen}, from, to) {
		return 0, false
	}
	step := 8*sign(to.Rank()-from.Rank()) + sign(to.File()-from.File())
	for s := int(from) + step; s != int(to); s += step {
		if g[s].Kind != None {
			return Square(s), true
		}
	}
	return 0, false
}

// attacker is the square of one of by's pieces that attacks target.
func (g *grid) attacker(target Square, by protocol.Side) (Square, bool) {
	for from := range Squares {
		if g[from].Is(by) && strikes(g[from], from, target) {
			if _, blocked := g.blocker(from, target); !blocked {
				return from, true
			}
		}
	}
	return 0, false
}

// checker is the square of a piece that checks side's king.
func (g *grid) checker(side protocol.Side) (Square, bool) {
	return g.attacker(g.king(side), side.Other())
}

func (g *grid) king(side protocol.Side) Square {
	for s := range Squares {
		if g[s] == (Piece{side, King}) {
			return s
		}
	}
	panic("board: a position without a king")
}

func abs(n int) int { return max(n, -n) }

func sign(n int) int { return max(-1, min(n, 1)) }
