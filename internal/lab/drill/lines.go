package drill

import (
	"cmp"
	"slices"
	"strings"

	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// The moves that the drills are played over.
const (
	ruyLopez = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Nb8 d4 Nbd7 " +
		"Nbd2 Bb7 Bc2 Re8 Nf1 Bf8 Ng3 g6 a4 c5 d5 c4 Bg5 h6 Be3 Nc5 Qd2 h5 Bg5 Be7"
	foolsMate    = "f3 e5 g4 Qh4#"
	scholarsMate = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"
	// In lostQueen, Black's queen goes with White's third move.
	lostQueen = "e4 e5 Nf3 Qh4 Nxh4 Nc6 Nf3"
	// operaGame is Morphy's, of 1858.
	operaGame = "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 " +
		"Bxb5+ Nbd7 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#"
)

// choose follows line, and past it makes any move that keeps the game going.
// A wary player faces a stranger's moves, and so also looks out for a mate in one.
func choose(position *board.Position, line string, wary bool) board.Move {
	options := rotated(position)
	if moves := strings.Fields(cmp.Or(line, ruyLopez)); position.Ply() < len(moves) {
		if move, err := position.Parse(moves[position.Ply()]); err == nil {
			if !wary {
				return move
			}
			options = slices.Insert(options, 0, move)
		}
	}
	for _, move := range options {
		if after, _ := position.After(move); after.Ending() == 0 && !after.Repeated() && (!wary || !canMateAtOnce(after)) {
			return move
		}
	}
	return options[0]
}

// rotated lists the legal moves from another one at each ply, for variety without chance.
func rotated(position *board.Position) []board.Move {
	legal := position.Legal()
	first := position.Ply() * 7 % len(legal)
	return slices.Concat(legal[first:], legal[:first])
}

func canMateAtOnce(position *board.Position) bool {
	return slices.ContainsFunc(position.Legal(), func(move board.Move) bool {
		after, _ := position.After(move)
		return after.Ending() == protocol.Checkmate
	})
}
