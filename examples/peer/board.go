package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/notnil/chess"
)

// ending is the args of an END.
type ending struct{ result, termination byte }

const (
	noResult = 0
	drawn    = 3
)

const (
	checkmate            = 1
	timeout              = 3
	resignation          = 128
	stalemate            = 129
	insufficientMaterial = 130
	threefold            = 131
	fiftyMoves           = 132
	aborted              = 134
	left                 = 135
	disputed             = 138
)

// wonBy is 1 for White and 2 for Black.
func wonBy(side byte) byte { return side + 1 }

var promotionCodes = map[chess.PieceType]int{chess.Knight: 1, chess.Bishop: 2, chess.Rook: 3, chess.Queen: 4}

// legalMoves lists the moves so that each one's index is its move code.
func legalMoves(board *chess.Game) []*chess.Move {
	rank := func(m *chess.Move) int { return int(m.S1())*320 + int(m.S2())*5 + promotionCodes[m.Promo()] }
	return slices.SortedFunc(slices.Values(board.ValidMoves()), func(a, b *chess.Move) int {
		return cmp.Compare(rank(a), rank(b))
	})
}

// boardEnding says how mover's move ended the game, or nil. Nobody claims a draw: the position is enough.
func boardEnding(board *chess.Game, mover byte) *ending {
	switch {
	case board.Method() == chess.Checkmate:
		return &ending{wonBy(mover), checkmate}
	case board.Method() == chess.Stalemate:
		return &ending{drawn, stalemate}
	case board.Method() == chess.InsufficientMaterial:
		return &ending{drawn, insufficientMaterial}
	case repetitions(board) >= 3:
		return &ending{drawn, threefold}
	case board.Position().HalfMoveClock() >= 100:
		return &ending{drawn, fiftyMoves}
	}
	return nil
}

// repetitions counts how often the position has stood. The library's own count is too low after a pawn's double step,
// since it heeds an en passant square that no pawn can use.
func repetitions(board *chess.Game) (count int) {
	key := func(p *chess.Position) string {
		canTake := slices.ContainsFunc(p.ValidMoves(), func(m *chess.Move) bool { return m.HasTag(chess.EnPassant) })
		return fmt.Sprint(p.Board(), p.Turn(), p.CastleRights(), canTake)
	}
	now, positions := key(board.Position()), board.Positions()
	for _, earlier := range positions[max(0, len(positions)-1-board.Position().HalfMoveClock()):] {
		if key(earlier) == now {
			count++
		}
	}
	return count
}
