package engine

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// ample leaves the built-in opponent to its node counts, so no test depends on the machine's speed.
const ample = 600 * clocks.Second

func fen(t testing.TB, text string) *board.Position {
	t.Helper()
	p, err := board.FromFEN(text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

type mover func(*board.Position) board.Move

func moverOf(t testing.TB, e Engine, moveTime clocks.Millis) mover {
	return func(p *board.Position) board.Move {
		m, err := e.Move(t.Context(), Request{Position: p, MoveTime: moveTime})
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
}

func playOut(t testing.TB, p *board.Position, plies int, players [2]mover) *board.Position {
	t.Helper()
	for ; plies > 0 && p.Ending() == 0; plies-- {
		m := players[p.Turn()](p)
		next, ok := p.After(m)
		if !ok {
			t.Fatalf("%v is illegal in %s", m, p.FEN())
		}
		p = next
	}
	return p
}

func moves(p *board.Position) string { return positionCommand(p) }

func TestBuiltinChooses(t *testing.T) {
	for name, c := range map[string]struct{ fen, want string }{
		"mate in one":            {"6k1/5ppp/8/8/8/8/q4PPP/3R2K1 w - - 0 1", "Rd8#"},
		"mate in one, for Black": {"rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2", "Qh4#"},
		"a quiet mate in two":    {"kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "Ra6"},
		"a smothered mate":       {"r4r1k/6pp/7N/3Q4/8/8/6PP/7K w - - 0 1", "Qg8+"},
		"a queen left hanging":   {"rnb1kbnr/pppp1ppp/8/4p1q1/3P4/8/PPP1PPPP/RNBQKBNR w KQkq - 0 3", "Bxg5"},
	} {
		for seed := range uint64(3) {
			p := fen(t, c.fen)
			if got := p.SAN(moverOf(t, Builtin(seed), ample)(p)); got != c.want {
				t.Errorf("%s: played %s, want %s", name, got, c.want)
			}
		}
	}
}

func TestBuiltinStopsScholarsMate(t *testing.T) {
	for seed := range uint64(5) {
		p := fen(t, "r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3")
		if next, _ := p.After(moverOf(t, Builtin(seed), ample)(p)); canForceMate(next, 1) {
			t.Errorf("seed %d allows mate: %s", seed, moves(next))
		}
	}
}

func TestSeedDecidesTheGame(t *testing.T) {
	game := func(seed uint64) string {
		m := moverOf(t, Builtin(seed), ample)
		return moves(playOut(t, board.Start(), 8, [2]mover{m, m}))
	}
	if first, again, other := game(1), game(1), game(2); first != again || first == other {
		t.Errorf("seed 1: %s\nagain:  %s\nseed 2: %s", first, again, other)
	}
}

func TestBuiltinBeatsRandomMoves(t *testing.T) {
	t.Parallel()
	chance := rand.New(rand.NewPCG(1, 1))
	random := func(p *board.Position) board.Move { return p.Legal()[chance.IntN(len(p.Legal()))] }
	end := playOut(t, board.Start(), 200, [2]mover{random, moverOf(t, Builtin(1), ample)})
	if end.Ending() != protocol.Checkmate || end.Turn() != protocol.White {
		t.Errorf("did not win: %s", moves(end))
	}
}

func TestBuiltinFinishes(t *testing.T) {
	for name, start := range map[string]string{
		"queen": "8/4k3/8/8/4K3/8/8/1Q6 w - - 0 1",
		"rook":  "8/2k5/8/3K4/8/8/8/7R w - - 0 1",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := moverOf(t, Builtin(1), ample)
			if end := playOut(t, fen(t, start), 200, [2]mover{m, m}); end.Ending() != protocol.Checkmate {
				t.Errorf("no mate: %s", moves(end))
			}
		})
	}
}

func TestBuiltinMovesWithNoTimeLeft(t *testing.T) {
	m, err := Builtin(1).Move(t.Context(), Request{Position: board.Start(), Clocks: [2]clocks.Millis{0, 1000}})
	if _, legal := board.Start().Code(m); err != nil || !legal {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestBuiltinHeedsItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Builtin(1).Move(ctx, Request{Position: board.Start()}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestLimit(t *testing.T) {
	type ms = clocks.Millis
	for _, c := range []struct{ clock, increment, moveTime, want ms }{
		{0, 0, 0, untimed},
		{0, 0, 100, 100},
		{60_050, 0, 100, 100},
		{60_050, 1000, 0, 4000},
		{2050, 0, 5000, 100},
		{250, 3000, 0, 100}, // the increment comes only after the move
		{10, 0, 100, 1},
	} {
		r := Request{Position: board.Start(), Clocks: [2]ms{c.clock, c.clock}, Increment: c.increment, MoveTime: c.moveTime}
		if got := r.limit(20); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

// checkScores holds for any sound engine.
func checkScores(t *testing.T, e Engine, limit clocks.Millis) {
	t.Helper()
	for text, want := range map[string]string{
		"6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1":  "#1",
		"3r2k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 1":  "#-1",
		"kbK5/pp6/RP6/8/8/8/8/8 b - - 1 1":       "#1",
		"3R2k1/5ppp/8/8/8/8/5PPP/6K1 b - - 1 1":  "#",
		"7k/5Q2/6K1/8/8/8/8/8 b - - 0 1":         "+0.00",
		"r3k3/pppp4/8/8/8/8/PPPP4/4K3 w - - 0 1": "-",
		"r3k3/pppp4/8/8/8/8/PPPP4/4K3 b - - 0 1": "-",
		"4k3/pppp4/8/8/8/8/PPPP4/R3K3 b - - 0 1": "+",
	} {
		analysis, err := e.Analyse(t.Context(), fen(t, text), limit)
		score := analysis.Score
		large := score.Centipawns > 200 || score.Centipawns < -200
		if got := score.String(); err != nil || got != want && (len(want) > 1 || want == "#" || !large || !strings.HasPrefix(got, want)) {
			t.Errorf("%s: got %v, %v, want %s", text, score, err, want)
		}
	}
}

func TestBuiltinEvaluates(t *testing.T) { checkScores(t, Builtin(1), ample) }

func BenchmarkBuiltinMove(b *testing.B) {
	p := fen(b, "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10")
	for b.Loop() {
		moverOf(b, Builtin(1), ample)(p)
	}
}
