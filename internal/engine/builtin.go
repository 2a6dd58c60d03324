package engine

import (
	"context"
	"math/rand/v2"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// The built-in opponent is meant to be beaten. It looks one move ahead for each
// side, so it keeps its pieces but walks into forks; it never misses a mate in
// two, and looks further once it has only to finish the game.
var (
	casual    = effort{depth: 2, nodes: 20_000, whim: 20}
	finishing = effort{depth: 8, nodes: 30_000, whim: 1}
	judging   = effort{depth: 4, nodes: 200_000}
)

// builtinShare is the part of its clock that the built-in opponent may spend on a move.
const builtinShare = 40

// effort bounds a search by counting, so that a seed gives the same game on any machine that is in time.
type effort struct {
	depth, nodes int
	whim         Centipawns // the most that chance adds to a move's worth
}

type builtin struct{ seed uint64 }

// Builtin is the built-in opponent. The seed decides among moves that it finds about as good.
func Builtin(seed uint64) Engine { return builtin{seed} }

func (builtin) Name() string { return BuiltinCommand }

func (builtin) Close() error { return nil }

func (b builtin) Move(ctx context.Context, r Request) (board.Move, error) {
	p, effort := r.Position, casual
	if len(p.Legal()) == 0 {
		return board.Move{}, errNoMove
	}
	if mopping(p, p.Turn()) {
		effort = finishing
	}
	best := b.think(ctx, p, effort, r.limit(builtinShare))
	m, _ := best.next.LastMove()
	return m, ctx.Err()
}

func (b builtin) Evaluate(ctx context.Context, p *board.Position, limit clocks.Millis) (Score, error) {
	if score, over := finalScore(p); over {
		return score, nil
	}
	switch worth := b.think(ctx, p, judging, Request{MoveTime: limit}.limit(1)).worth; {
	case worth > mating:
		return mate(p.Turn(), int(mateNow-worth+1)/2), ctx.Err()
	case worth < -mating:
		return mate(p.Turn(), -int(mateNow+worth)/2), ctx.Err()
	default:
		return advantage(p.Turn(), worth), ctx.Err()
	}
}

func (b builtin) think(ctx context.Context, p *board.Position, effort effort, limit clocks.Millis) option {
	ctx, cancel := context.WithTimeout(ctx, limit.Duration())
	defer cancel()
	chance := rand.New(rand.NewPCG(b.seed, uint64(p.Ply())))
	options := make([]option, len(p.Legal()))
	for code := range options {
		next, _ := p.Play(protocol.Op(code))
		options[code] = option{next: next, worth: -assess(next), whim: Centipawns(chance.IntN(int(effort.whim) + 1))}
	}
	for moves := 1; moves <= 2; moves++ {
		for _, o := range options {
			if isLost(o.next, moves-1) {
				return option{next: o.next, worth: mateNow - Centipawns(2*moves-1)}
			}
		}
	}
	s := search{done: ctx.Done(), nodes: effort.nodes, root: p.Ply()}
	return s.deepen(options, effort.depth)
}

// isLost reports whether the side to move is mated now or, whatever it does, within that many moves.
func isLost(p *board.Position, moves int) bool {
	if moves == 0 && !p.InCheck() {
		return false
	}
	if moves == 0 || p.Ending() != 0 {
		return p.Ending() == protocol.Checkmate
	}
	for code := range p.Legal() {
		if next, _ := p.Play(protocol.Op(code)); !canForceMate(next, moves) {
			return false
		}
	}
	return true
}

func canForceMate(p *board.Position, moves int) bool {
	if p.Ending() != 0 {
		return false
	}
	for code := range p.Legal() {
		if next, _ := p.Play(protocol.Op(code)); isLost(next, moves-1) {
			return true
		}
	}
	return false
}
