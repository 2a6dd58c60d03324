package board

import "pawnterm/protocol"

// fiftyMoves is how many plies without a capture or a pawn's move draw the game.
const fiftyMoves = 100

// Ending is how this position ends the game with no claim, or 0 if play goes on.
func (p *Position) Ending() protocol.Termination {
	stuck := len(p.Legal()) == 0
	switch {
	case stuck && p.inCheck:
		return protocol.Checkmate
	case stuck:
		return protocol.Stalemate
	default:
		return p.DrawnByRule()
	}
}

// DrawnByRule is Ending for the rules that don't depend on the legal moves, which
// a search would rather not generate. Checkmate and stalemate outrank its answer.
func (p *Position) DrawnByRule() protocol.Termination {
	switch {
	case !p.CanMate(protocol.White) && !p.CanMate(protocol.Black):
		return protocol.InsufficientMaterial
	case p.repeats >= 2:
		return protocol.Threefold
	case p.quiet >= fiftyMoves:
		return protocol.FiftyMoves
	default:
		return 0
	}
}

// Repeated reports whether the position has occurred before in this game.
func (p *Position) Repeated() bool { return p.repeats > 0 }

// countRepeats compares whole positions, so no collision can draw a game. It looks
// back only to the last capture or pawn move: at most 50 positions in a game still running.
func (p *Position) countRepeats() uint8 {
	earlier := p
	for range min(p.quiet, fiftyMoves) / 2 {
		if earlier.parent == nil || earlier.parent.parent == nil {
			break
		}
		earlier = earlier.parent.parent
		if earlier.grid == p.grid && earlier.enPassant == p.enPassant && earlier.rights == p.rights {
			return min(earlier.repeats+1, 2)
		}
	}
	return 0
}

// CanMate reports whether a side has mating material, by the protocol's rule.
func (p *Position) CanMate(side protocol.Side) bool {
	own, other := &p.census.pieces[side], &p.census.pieces[side.Other()]
	switch {
	case own[Pawn]+own[Rook]+own[Queen] > 0:
		return true
	case own[Knight] > 0:
		return own[Knight]+own[Bishop] > 1 || other[Pawn]+other[Knight]+other[Bishop]+other[Rook] > 0
	case own[Bishop] > 0:
		return p.census.lightBishop && p.census.darkBishop || other[Pawn]+other[Knight] > 0
	default:
		return false
	}
}
