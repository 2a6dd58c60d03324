package board

import (
	"slices"

	"pawnterm/protocol"
)

// reaches reports whether some position lets piece go from one square to the other, castling aside.
func reaches(piece Piece, from, to Square) bool {
	if piece.Kind != Pawn || from.File() != to.File() {
		return strikes(piece, from, to)
	}
	steps := (to.Rank() - from.Rank()) * forward(piece.Side)
	return steps == 1 || steps == 2 && from.Rank() == backRank(piece.Side)+forward(piece.Side)
}

// PremoveTargets lists where the piece on from may be premoved. As on lichess that is
// wherever its kind can go, whatever stands there or in between: the reply may change both.
func (p *Position) PremoveTargets(from Square) []Square {
	var targets []Square
	piece := p.grid[from]
	for to := range Squares {
		m := Move{From: from, To: to}
		if reaches(piece, from, to) || p.grid.isCastling(m) && p.hasRight(piece.Side, m) {
			targets = append(targets, to)
		}
	}
	return targets
}

// Promotes reports whether m takes a pawn to its last rank, be it a move or a premove.
func (p *Position) Promotes(m Move) bool {
	mover := p.grid[m.From]
	return mover.Kind == Pawn && m.To.Rank() == backRank(mover.Side.Other())
}

// Premoves lists every premove of a side, with each choice of promotion.
func (p *Position) Premoves(side protocol.Side) []Move {
	var moves []Move
	for from := range Squares {
		if !p.grid[from].Is(side) {
			continue
		}
		for _, to := range p.PremoveTargets(from) {
			if m := (Move{From: from, To: to}); p.Promotes(m) {
				moves = append(moves, Move{from, to, Knight}, Move{from, to, Bishop}, Move{from, to, Rook}, Move{from, to, Queen})
			} else {
				moves = append(moves, m)
			}
		}
	}
	return moves
}

// ParsePremove is Parse for the side that is not on turn, among the moves of PremoveTargets.
func (p *Position) ParsePremove(text string) (Move, error) {
	side := p.Turn().Other()
	t, readings, err := p.read(text, side)
	if err != nil {
		return Move{}, err
	}
	pool := p.Premoves(side)
	readings = p.plausible(t, readings, pool)
	fits := p.fitting(t, readings, pool, func(r pattern, m Move) bool { return !r.castles || p.grid.isCastling(m) })
	if len(fits) == 0 {
		return Move{}, p.noneCanReach(readings[0], side)
	}
	if len(fits) > 1 {
		// "Rd1" doesn't mean the rook that no reply could let through.
		if open := slices.DeleteFunc(slices.Clone(fits), p.legalAfterNoReply); len(open) > 0 {
			fits = open
		}
	}
	return p.single(t, fits, readings[0].promotion, pool)
}

func (p *Position) legalAfterNoReply(m Move) bool {
	if p.Promotes(m) {
		m.Promotion = Queen
	}
	return !slices.ContainsFunc(p.Legal(), func(reply Move) bool {
		next, _ := p.After(reply)
		return slices.Contains(next.Legal(), m)
	})
}
