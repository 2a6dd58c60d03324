package engine

import (
	"cmp"
	"slices"

	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

const (
	// mateNow, less the plies that it takes, is the worth of a mate; all over mating is one.
	mateNow Centipawns = 1_000_000
	mating             = mateNow - 1000
	// maxExchange is how many plies of captures are followed past the depth.
	maxExchange = 6
)

// option is a move at the root.
type option struct {
	next        *board.Position
	worth, whim Centipawns
}

// search is alpha-beta with iterative deepening. Worth is from the mover's side.
type search struct {
	done    <-chan struct{}
	nodes   int // still allowed; below 0 the search is over and its last results are void
	root    int
	refuted [2][board.Squares][board.Squares]int32 // how well a side's quiet move has done elsewhere
}

func (s *search) deepen(options []option, depth int) option {
	bestFirst := func(a, b option) int { return cmp.Compare(b.worth+b.whim, a.worth+a.whim) }
	slices.SortStableFunc(options, bestFirst)
	best := options[0]
	for d := 1; d <= depth && max(best.worth, -best.worth) < mating; d++ {
		bar := -2 * mateNow
		for i := range options {
			o := &options[i]
			o.worth = -s.worth(o.next, d-1, -mateNow, o.whim-bar)
			if s.nodes < 0 {
				return best // the last depth's best went first, so whatever has beaten it is sound
			}
			if max(o.worth, -o.worth) > mating {
				o.whim = 0 // the shorter mate is not a matter of taste
			}
			if o.worth+o.whim > bar {
				best, bar = *o, o.worth+o.whim
			}
		}
		slices.SortStableFunc(options, bestFirst)
	}
	return best
}

func (s *search) worth(p *board.Position, depth int, alpha, beta Centipawns) Centipawns {
	select {
	case <-s.done:
		s.nodes = 0
	default:
	}
	if s.nodes--; s.nodes < 0 {
		return 0
	}
	if p.InCheck() && len(p.Legal()) == 0 {
		return Centipawns(p.Ply()-s.root) - mateNow
	}
	if p.Repeated() || p.DrawnByRule() != 0 {
		return 0
	}
	best, capturesOnly := -mateNow, depth <= 0 && !p.InCheck() || depth <= -maxExchange
	if capturesOnly {
		if best = assess(p); best >= beta || depth <= -maxExchange {
			return best
		}
	}
	if len(p.Legal()) == 0 {
		return 0
	}
	for _, code := range s.ordered(p, capturesOnly) {
		next, _ := p.Play(code)
		if best = max(best, -s.worth(next, depth-1, -beta, -max(alpha, best))); best >= beta {
			m := p.Legal()[code]
			s.refuted[p.Turn()][m.From][m.To] += int32(max(0, depth))
			break
		}
	}
	return best
}

// ordered puts first the moves most likely to refute: big captures by small pieces.
func (s *search) ordered(p *board.Position, capturesOnly bool) []protocol.Op {
	const captureFirst = 1 << 24
	var codes []protocol.Op
	promise := make([]int, len(p.Legal()))
	for code, m := range p.Legal() {
		promise[code] = int(s.refuted[p.Turn()][m.From][m.To])
		if gain := p.Victim(m).Value() + m.Promotion.Value(); gain > 0 {
			promise[code] = captureFirst + 10*gain - p.At(m.From).Kind.Value()
		} else if capturesOnly {
			continue
		}
		codes = append(codes, protocol.Op(code))
	}
	slices.SortStableFunc(codes, func(a, b protocol.Op) int { return promise[b] - promise[a] })
	return codes
}
