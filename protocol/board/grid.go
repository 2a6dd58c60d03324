package board

import "pawnterm/protocol"

// grid is what stands on each square. notnil's board searches twelve bitboards
// to answer that, and can't be compared with ==.
type grid [Squares]Piece

// after returns the grid once m is made, whether or not it is legal.
func (g *grid) after(m Move) grid {
	next := *g
	next.play(m)
	return next
}

func (g *grid) play(m Move) {
	mover := g[m.From]
	switch {
	case g.isEnPassant(m):
		g[SquareAt(m.To.File(), m.From.Rank())] = Piece{}
	case g.isCastling(m):
		corner := castlingRook(m)
		g[(m.From+m.To)/2], g[corner] = g[corner], Piece{}
	case m.Promotion != None:
		mover.Kind = m.Promotion
	}
	g[m.From], g[m.To] = Piece{}, mover
}

func (g *grid) victim(m Move) Kind {
	switch {
	case m == Null:
		return None
	case g.isEnPassant(m):
		return Pawn
	}
	return g[m.To].Kind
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

// step is a direction, or a knight's jump.
type step struct{ files, ranks int }

var (
	lines = []step{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}
	jumps = []step{{1, 2}, {2, 1}, {-1, 2}, {-2, 1}, {1, -2}, {2, -1}, {-1, -2}, {-2, -1}}
	steps = [...][]step{Knight: jumps, Bishop: lines[4:], Rook: lines[:4], Queen: lines, King: lines}
)

// from is the square one step from s, if that is on the board.
func (t step) from(s Square) (Square, bool) {
	file, rank := s.File()+t.files, s.Rank()+t.ranks
	return SquareAt(file, rank), uint(file|rank) < 8
}

// attacker is the square of one of by's pieces that attacks target.
func (g *grid) attacker(target Square, by protocol.Side) (Square, bool) {
	for _, jump := range jumps {
		if from, on := jump.from(target); on && g[from] == (Piece{by, Knight}) {
			return from, true
		}
	}
	for _, line := range lines {
		from, on := line.from(target)
		for on && g[from].Kind == None {
			from, on = line.from(from)
		}
		if on && g[from].Side == by && strikes(g[from], from, target) {
			return from, true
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
