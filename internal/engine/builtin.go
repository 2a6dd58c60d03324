package engine

import (
	"context"
	"math/rand/v2"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// Without a level the built-in opponent is meant to be beaten. It looks one move ahead for
// each side, so it keeps its pieces but walks into forks, and it never misses a mate in two.
var casual = effort{depth: 2, nodes: 20_000, noise: 20, matesIn: 2}

// efforts is by Level.
var efforts = [MaxLevel + 1]effort{
	casual,
	{depth: 1, nodes: 20_000, noise: 900},
	{depth: 1, nodes: 20_000, noise: 300},
	{depth: 1, nodes: 20_000, noise: 60},
	casual,
	{depth: 3, nodes: 20_000, noise: 12, matesIn: 2},
	{depth: maxDepth, nodes: 16_000, noise: 8, matesIn: 2},
	{depth: maxDepth, nodes: 50_000, noise: 6, matesIn: 2},
	{depth: maxDepth, nodes: 200_000, noise: 4, matesIn: 2},
}

var (
	// finishing is the least effort once there is only a mate left to find.
	finishing = effort{depth: 8, nodes: 30_000, noise: 1, matesIn: 2}
	judging   = effort{depth: maxDepth, nodes: 400_000, matesIn: 2}
)

// forkDepth is the least at which the built-in opponent sees a fork.
const forkDepth = 3

// builtinShare is the part of its clock that the built-in opponent may spend on a move.
const builtinShare = 40

// effort bounds a search by counting, so that a seed gives the same game on any machine that is in time.
type effort struct {
	depth, nodes int
	noise        Centipawns // the most that chance adds to a move's worth
	matesIn      int        // it never misses a mate in that many moves
}

type builtin struct {
	seed  uint64
	level Level
}

// Builtin is the built-in opponent. The seed decides among moves that it finds about as good.
func Builtin(seed uint64) Engine { return builtin{seed: seed} }

// AtLevel is the built-in opponent at another level. Any other engine, and level 0, change nothing.
func AtLevel(e Engine, level Level) Engine {
	if b, ok := e.(builtin); ok && level > 0 {
		return builtin{b.seed, min(level, MaxLevel)}
	}
	return e
}

func (b builtin) Name() string { return b.level.appendTo(BuiltinCommand) }

func (builtin) Close() error { return nil }

func (b builtin) Move(ctx context.Context, r Request) (board.Move, error) {
	p, effort := r.Position, efforts[b.level]
	if len(p.Legal()) == 0 {
		return board.Move{}, errNoMove
	}
	if onlyMateIsLeft(p.Material(p.Turn()), p.Material(p.Turn().Other())) && effort.nodes < finishing.nodes {
		effort = finishing
	}
	return b.think(ctx, p, effort, r.limit(builtinShare)).line[0], ctx.Err()
}

func (b builtin) Analyse(ctx context.Context, p *board.Position, limit clocks.Millis) (Analysis, error) {
	if score, over := finalScore(p); over {
		return Analysis{Score: score}, nil
	}
	best := b.think(ctx, p, judging, Request{MoveTime: limit}.limit(1))
	score := advantage(p.Turn(), best.worth)
	switch {
	case best.worth > mating:
		score = mate(p.Turn(), int(mateNow-best.worth+1)/2)
	case best.worth < -mating:
		score = mate(p.Turn(), -int(mateNow+best.worth)/2)
	}
	return Analysis{Score: score, Line: best.line, Shallow: best.depth < forkDepth && !score.Mate}, ctx.Err()
}

func (b builtin) think(ctx context.Context, p *board.Position, effort effort, limit clocks.Millis) candidate {
	ctx, cancel := context.WithTimeout(ctx, limit.Duration())
	defer cancel()
	for moves := 1; moves <= effort.matesIn; moves++ {
		for code, m := range p.Legal() {
			if next, _ := p.Play(protocol.Op(code)); isLost(next, moves-1) {
				return candidate{line: []board.Move{m}, worth: mateNow - Centipawns(2*moves-1)}
			}
		}
	}
	chance := rand.New(rand.NewPCG(b.seed, uint64(p.Ply())))
	candidates := make([]candidate, len(p.Legal()))
	for code, m := range p.Legal() {
		candidates[code] = candidate{line: []board.Move{m}, noise: Centipawns(chance.IntN(int(effort.noise) + 1))}
	}
	return newSearch(p, effort.nodes, ctx.Done()).deepen(candidates, effort.depth)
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
