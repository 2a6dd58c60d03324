package engine

import (
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// endgameMaterial is the opponent's material, in pawns, up to which a king should come out.
const endgameMaterial = 14

// assess is a position's worth at a glance, from the mover's side.
func assess(d *board.Diagram) Centipawns {
	var material, pawns, middlegame, endgame, worth [2]int
	var kings [2]board.Square
	for s := range board.Squares {
		piece := d.At(s)
		switch piece.Kind {
		case board.None:
			continue
		case board.King:
			kings[piece.Side] = s
		case board.Pawn:
			pawns[piece.Side]++
		default:
		}
		material[piece.Side] += piece.Kind.Value()
		middlegame[piece.Side] += placement(piece, s, false)
		endgame[piece.Side] += placement(piece, s, true)
	}
	if pawns == [2]int{} && max(material[0], material[1]) <= board.Bishop.Value() {
		return 0
	}
	for _, side := range [...]protocol.Side{protocol.White, protocol.Black} {
		other := side.Other()
		if worth[side] = 100*material[side] + middlegame[side]; material[other] <= endgameMaterial {
			worth[side] = 100*material[side] + endgame[side]
		}
		if onlyMateIsLeft(material[side], material[other]) {
			// A mate needs their king at the edge, and ours beside it.
			worth[side] += 10*(6-centrality(kings[other])) + 8*(14-distance(kings[0], kings[1])) - 5*centrality(kings[side])
		}
	}
	return Centipawns(worth[d.Turn()] - worth[d.Turn().Other()])
}

// onlyMateIsLeft reports whether a side is ahead of an opponent with next to nothing left.
func onlyMateIsLeft(own, other int) bool { return other <= board.Rook.Value() && own > other }

func placement(piece board.Piece, s board.Square, endgame bool) int {
	advance := s.Rank()
	if piece.Side == protocol.Black {
		advance = 7 - advance
	}
	switch {
	case piece.Kind == board.Pawn && endgame:
		return 4 * advance * advance
	case piece.Kind == board.Pawn:
		return min(advance-1, 2) * [8]int{0, 0, 6, 20, 20, -6, -6, -2}[s.File()]
	case piece.Kind == board.King && endgame:
		return 6 * centrality(s)
	case piece.Kind == board.King:
		return [8]int{25, 40, 30, -10, 0, -10, 45, 25}[s.File()] - 35*advance
	case piece.Kind == board.Knight:
		return 8*centrality(s) + 10*min(advance, 1)
	case piece.Kind == board.Bishop:
		return 10 + 3*centrality(s) + 25*min(advance, 1)
	case piece.Kind == board.Rook && !endgame:
		return 4 * min(s.File(), 7-s.File())
	default:
		return 0
	}
}

// centrality is 0 in a corner and 6 in the centre.
func centrality(s board.Square) int { return min(s.File(), 7-s.File()) + min(s.Rank(), 7-s.Rank()) }

func distance(a, b board.Square) int {
	files, ranks := a.File()-b.File(), a.Rank()-b.Rank()
	return max(files, -files) + max(ranks, -ranks)
}
