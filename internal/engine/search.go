package engine

import (
	"cmp"
	"slices"

	"pawnterm/protocol/board"
)

const (
	// mateNow, less the plies that it takes, is the worth of a mate; all over mating is one.
	mateNow Centipawns = 1_000_000
	mating             = mateNow - 1000
	// maxExchange is how many plies of captures are followed past the depth.
	maxExchange = 6
	maxDepth    = 24
	fiftyMoves  = 100
	// Quiet moves after this many are first searched one ply less deep.
	promisingMoves = 4
)

// candidate is a move at the root, with the play that is expected to follow it.
type candidate struct {
	line         []board.Move
	worth, noise Centipawns
	depth        int // to which all moves were compared with it
}

// try is a move with its chances to refute.
type try struct {
	board.Move
	promise int32
}

// search is alpha-beta with iterative deepening. Worth is from the mover's side.
type search struct {
	done    <-chan struct{}
	nodes   int                                    // still allowed; below 0 the search is over and its last results are void
	path    []board.Diagram                        // the game's last positions, then those being tried
	root    int                                    // the index in path of the position on the board
	refuted [2][board.Squares][board.Squares]int32 // how well a side's quiet move has done elsewhere

	// By the distance from the root.
	tries [maxDepth + maxExchange + 1][]try
	lines [maxDepth + maxExchange + 1][]board.Move
}

func newSearch(p *board.Position, nodes int, done <-chan struct{}) *search {
	s := &search{done: done, nodes: nodes, path: make([]board.Diagram, 0, fiftyMoves+maxDepth+maxExchange+2)}
	for now := p.Diagram(); p != nil && len(s.path) <= min(now.QuietPlies(), fiftyMoves); p = p.Parent() {
		s.path = append(s.path, p.Diagram())
	}
	slices.Reverse(s.path)
	s.root = len(s.path) - 1
	return s
}

func (s *search) here() *board.Diagram { return &s.path[len(s.path)-1] }

// play makes a move if it is legal.
func (s *search) play(m board.Move) bool {
	s.path = append(s.path, *s.here())
	if !s.here().Try(m) {
		s.takeBack()
		return false
	}
	return true
}

func (s *search) takeBack() { s.path = s.path[:len(s.path)-1] }

func (s *search) deepen(candidates []candidate, depth int) candidate {
	for i := range candidates {
		s.play(candidates[i].line[0])
		candidates[i].worth = -assess(s.here())
		s.takeBack()
	}
	bestFirst := func(a, b candidate) int { return cmp.Compare(b.worth+b.noise, a.worth+a.noise) }
	slices.SortStableFunc(candidates, bestFirst)
	best := candidates[0]
	for d := 1; d <= depth && max(best.worth, -best.worth) < mating; d++ {
		bar := -2 * mateNow
		for i := range candidates {
			c := &candidates[i]
			s.play(c.line[0])
			c.worth = -s.worth(d-1, -mateNow, c.noise-bar)
			s.takeBack()
			if s.nodes < 0 {
				return best // the last depth's best went first, so whatever has beaten it is sound
			}
			if max(c.worth, -c.worth) > mating {
				c.noise = 0 // the shorter mate is not a matter of taste
			}
			if c.worth+c.noise > bar {
				c.line = slices.Concat(c.line[:1], s.lines[1])
				best, bar = *c, c.worth+c.noise
				best.depth = d - 1
			}
		}
		best.depth = d
		slices.SortStableFunc(candidates, bestFirst)
	}
	return best
}

func (s *search) spent() bool {
	if s.nodes%256 == 0 {
		select {
		case <-s.done:
			s.nodes = 0
		default:
		}
	}
	s.nodes--
	return s.nodes < 0
}

// repeated counts the second occurrence as a draw already: what was best once is best again.
func (s *search) repeated() bool {
	d := s.here()
	for back := 4; back <= d.QuietPlies() && back < len(s.path); back += 2 {
		if d.Repeats(&s.path[len(s.path)-1-back]) {
			return true
		}
	}
	return false
}

func (s *search) worth(depth int, alpha, beta Centipawns) Centipawns {
	d, height := s.here(), len(s.path)-1-s.root
	s.lines[height] = s.lines[height][:0]
	checked := d.InCheck()
	if s.spent() || s.repeated() || d.QuietPlies() >= fiftyMoves && !checked {
		return 0
	}
	best, capturesOnly := -mateNow, depth <= 0 && !checked || depth <= -maxExchange
	if capturesOnly {
		if best = assess(d); best >= beta || depth <= -maxExchange {
			return best
		}
	}
	played := 0
	for _, t := range s.ordered(height, capturesOnly) {
		if !s.play(t.Move) {
			continue
		}
		floor := max(alpha, best)
		played++
		unlikely := depth >= 2 && played > promisingMoves && t.promise < captureFirst && !checked && !s.here().InCheck()
		worth := floor + 1
		if unlikely {
			worth = -s.worth(depth-2, -floor-1, -floor)
		}
		if worth > floor {
			worth = -s.worth(depth-1, -beta, -floor)
		}
		s.takeBack()
		if worth > floor {
			s.lines[height] = append(append(s.lines[height][:0], t.Move), s.lines[height+1]...)
		}
		if best = max(best, worth); best >= beta || s.nodes < 0 {
			s.refuted[d.Turn()][t.From][t.To] += int32(max(0, depth) * depth)
			break
		}
	}
	switch {
	case played > 0 || capturesOnly:
		return best
	case checked:
		return Centipawns(height) - mateNow
	}
	return 0
}

const captureFirst = 1 << 24

// ordered puts first the moves most likely to refute: big captures by small pieces.
func (s *search) ordered(height int, capturesOnly bool) []try {
	d, tries := s.here(), s.tries[height][:0]
	var room [32]board.Move
	for from := range board.Squares {
		if !d.At(from).Is(d.Turn()) {
			continue
		}
		for _, m := range d.AppendTries(room[:0], from) {
			gain, risk := d.Victim(m).Value()+m.Promotion.Value(), d.At(from).Kind.Value()
			switch {
			case gain > 0 && (gain >= risk || !capturesOnly || !d.Attacks(d.Turn().Other(), m.To)):
				tries = append(tries, try{m, int32(captureFirst + 10*gain - risk)})
			case !capturesOnly:
				tries = append(tries, try{m, s.refuted[d.Turn()][from][m.To]})
			}
		}
	}
	slices.SortStableFunc(tries, func(a, b try) int { return cmp.Compare(b.promise, a.promise) })
	s.tries[height] = tries
	return tries
}
