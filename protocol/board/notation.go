package board

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/notnil/chess"

	"pawnterm/protocol"
)

// fenMoveNumber is the last field of a FEN.
const fenMoveNumber = 5

// maxMoveNumber bounds both counters of a FEN. No game lasts 9,000 moves.
const maxMoveNumber = 100_000

// FEN describes the position. It names an en passant square only when the capture is legal.
func (p *Position) FEN() string {
	d := p.Diagram()
	return d.FEN()
}

// FromFEN returns a position with no history. It refuses one that play could not go on from.
func FromFEN(fen string) (*Position, error) {
	fields := strings.Fields(fen)
	inner := new(chess.Position)
	if err := inner.UnmarshalText([]byte(strings.Join(fields, " "))); err != nil {
		return nil, fmt.Errorf("not a FEN: %w", err)
	}
	number, err := strconv.Atoi(fields[fenMoveNumber])
	if err != nil || max(number, inner.HalfMoveClock()) > maxMoveNumber {
		return nil, fmt.Errorf("not a FEN: a move counter is over %d", maxMoveNumber)
	}
	p := rootOf(inner, 2*(number-1)+int(sideOf(inner.Turn())))
	if err := cmp.Or(p.checkSide(protocol.White), p.checkSide(protocol.Black), p.checkPassedSquare()); err != nil {
		return nil, fmt.Errorf("impossible position: %w", err)
	}
	if _, exposed := p.grid.checker(p.Turn().Other()); exposed {
		return nil, errors.New("impossible position: the side that has just moved is in check")
	}
	_, p.inCheck = p.grid.checker(p.Turn())
	p.enPassant = p.canTakeEnPassant()
	return p, nil
}

// checkSide finds what notnil takes on trust: it would castle with a rook that isn't
// there, and promoted pieces beyond the pawns lost could give more moves than there are codes.
func (p *Position) checkSide(side protocol.Side) error {
	count := p.census.pieces[side]
	extra := func(kind Kind, atStart int) int { return max(0, int(count[kind])-atStart) }
	switch {
	case count[King] != 1:
		return fmt.Errorf("%s has %d kings", side, count[King])
	case int(count[Pawn])+extra(Queen, 1)+extra(Rook, 2)+extra(Bishop, 2)+extra(Knight, 2) > 8:
		return fmt.Errorf("%s has too many pieces", side)
	}
	for file := range 8 {
		if pawn := (Piece{side, Pawn}); p.grid[SquareAt(file, 0)] == pawn || p.grid[SquareAt(file, 7)] == pawn {
			return fmt.Errorf("%s has a pawn on a back rank", side)
		}
	}
	for _, m := range castlings(side) {
		if p.hasRight(side, m) && (p.grid[m.From] != Piece{side, King} || p.grid[castlingRook(m)] != Piece{side, Rook}) {
			return fmt.Errorf("%s may castle, but its king or rook has moved", side)
		}
	}
	return nil
}

func (p *Position) checkPassedSquare() error {
	if p.passed == chess.NoSquare {
		return nil
	}
	passed, mover := Square(p.passed), p.Turn().Other()
	pawn := SquareAt(passed.File(), passed.Rank()+forward(mover))
	if passed.Rank() != backRank(mover)+2*forward(mover) || p.grid[passed].Kind != None || p.grid[pawn] != (Piece{mover, Pawn}) {
		return fmt.Errorf("no pawn has just passed %s", passed)
	}
	return nil
}

// castlings is a side's short and long castling.
func castlings(side protocol.Side) [2]Move {
	home := kingHome(side)
	return [2]Move{{From: home, To: home + 2}, {From: home, To: home - 2}}
}

// hasRight reports whether the king and the rook of a castling are both still unmoved.
func (p *Position) hasRight(side protocol.Side, castling Move) bool {
	wing := chess.KingSide
	if castling.To < castling.From {
		wing = chess.QueenSide
	}
	return p.rights.CanCastle(chess.White+chess.Color(side), wing)
}
