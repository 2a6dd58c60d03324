// Package engine chooses moves and scores positions, with the small built-in
// opponent or with any UCI engine.
package engine

import (
	"context"
	"errors"
	"fmt"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// Engine is safe for concurrent use. A call whose context ends returns the context's
// error at once and leaves the engine usable. Once a UCI engine has died, hung, flooded
// or played an illegal move, its process is gone and every call repeats the error.
type Engine interface {
	// Move returns a legal move.
	Move(context.Context, Request) (board.Move, error)
	// Analyse scores a position and finds the best line, thinking for about that long.
	Analyse(context.Context, *board.Position, clocks.Millis) (Analysis, error)
	// Name is what the engine calls itself, safe to print.
	Name() string
	// Close returns when no process is left.
	Close() error
}

// BuiltinCommand is the command that opens the built-in opponent.
const BuiltinCommand = "builtin"

// Analysis is what an engine makes of a position.
type Analysis struct {
	Score Score
	Line  []board.Move // the best play for both sides, all legal; empty if the game is over
	// Shallow says that time ran out before the search could see simple tactics, as on a busy machine.
	Shallow bool
}

// Request asks for a move.
type Request struct {
	Position  *board.Position
	Clocks    [2]clocks.Millis // by side; both 0 if there are no clocks
	Increment clocks.Millis
	MoveTime  clocks.Millis // the most to think, if the clock allows it; 0 leaves it to the engine
}

const (
	// overhead is kept back from the clock, to sign and store the move.
	overhead clocks.Millis = 50
	// untimed is the limit when there is neither a clock nor a move time.
	untimed = clocks.Second
)

var errNoMove = errors.New("the game is over: there is no move to make")

func (r Request) timed() bool { return r.Clocks != [2]clocks.Millis{} }

func (r Request) usable(side protocol.Side) clocks.Millis { return max(1, r.Clocks[side]-overhead) }

// limit is how long to think if one move may take a share of the clock, plus the increment.
func (r Request) limit(share clocks.Millis) clocks.Millis {
	limit := r.MoveTime
	if r.timed() {
		clock := r.usable(r.Position.Turn())
		if fair := max(1, min(clock/share+r.Increment, clock/2)); limit <= 0 || fair < limit {
			return fair
		}
	}
	if limit <= 0 {
		return untimed
	}
	return limit
}

// Centipawns is an advantage in hundredths of a pawn.
type Centipawns int

// Decisive is the size of a Score that is a mate, and more than any other.
const Decisive Centipawns = 10_000

// Score is an evaluation from White's side.
type Score struct {
	Centipawns Centipawns // ±Decisive for a mate, so that scores can be compared and drawn
	Mate       bool
	MateIn     int // in moves, never negative; 0 if the mate is on the board
}

// String is "+0.35", "#3" if White mates, "#-3" if Black does, and "#" once it has happened.
func (s Score) String() string {
	switch {
	case !s.Mate:
		return fmt.Sprintf("%+.2f", float64(s.Centipawns)/100)
	case s.MateIn == 0:
		return "#"
	case s.Centipawns < 0:
		return fmt.Sprintf("#-%d", s.MateIn)
	default:
		return fmt.Sprintf("#%d", s.MateIn)
	}
}

func advantage(side protocol.Side, size Centipawns) Score {
	size = max(1-Decisive, min(size, Decisive-1))
	if side == protocol.Black {
		size = -size
	}
	return Score{Centipawns: size}
}

// mate is the score when side mates in that many moves or, if they are negative or 0, is mated.
func mate(side protocol.Side, moves int) Score {
	if (moves > 0) == (side == protocol.White) {
		return Score{Decisive, true, max(moves, -moves)}
	}
	return Score{-Decisive, true, max(moves, -moves)}
}

// finalScore is the score of a position in which the game is over.
func finalScore(p *board.Position) (Score, bool) {
	ending := p.Ending()
	if ending == protocol.Checkmate {
		return mate(p.Turn(), 0), true
	}
	// Elsewhere a repetition and fifty moves must be claimed, and games in a PGN file go on past them.
	return Score{}, ending == protocol.Stalemate || ending == protocol.InsufficientMaterial
}
