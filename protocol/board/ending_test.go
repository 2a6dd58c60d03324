package board

import (
	"fmt"
	"testing"

	"pawnterm/protocol"
)

func TestEnding(t *testing.T) {
	const (
		shuffle      = " Nf3 Nf6 Ng1 Ng8"
		blackShuffle = " Nf6 Nf3 Ng8 Ng1"
		kingsShuffle = " Kd8 Ka4 Ke8 Ka5"
	)
	for name, c := range map[string]struct {
		fen, moves string
		want       protocol.Termination
	}{
		"checkmate":                         {startFEN, "f3 e5 g4 Qh4", protocol.Checkmate},
		"stalemate":                         {"7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "Qf7", protocol.Stalemate},
		"the last pawn falls":               {"4k3/8/8/8/8/8/4p3/4KN2 w - - 0 1", "Kxe2", protocol.InsufficientMaterial},
		"underpromotion":                    {"7k/4P3/8/8/8/8/8/4K3 w - - 0 1", "e8B", protocol.InsufficientMaterial},
		"stalemate before material":         {"k7/8/1K6/8/8/8/8/2B5 w - - 0 1", "Bf4", protocol.Stalemate},
		"twice is no draw":                  {startFEN, shuffle, 0},
		"threefold":                         {startFEN, shuffle + shuffle, protocol.Threefold},
		"threefold after a double step":     {startFEN, "e4" + blackShuffle + blackShuffle, protocol.Threefold},
		"a legal en passant is a new thing": {startFEN, "e4 a6 e5 d5" + shuffle + shuffle, 0},
		"but only once":                     {startFEN, "e4 a6 e5 d5" + shuffle + shuffle + " Nf3", protocol.Threefold},
		"a pinned en passant is not":        {"4k3/3p4/8/K3P2r/8/8/8/8 b - - 0 1", "d5 Ka4 Kd8 Ka5 Ke8 Ka4 Kd8 Ka5 Ke8", protocol.Threefold},
		"lost rights are a new thing":       {"4k2r/8/8/K7/8/8/8/8 b k - 0 1", kingsShuffle + kingsShuffle, 0},
		"with no rights to lose":            {"4k2r/8/8/K7/8/8/8/8 b - - 0 1", kingsShuffle + kingsShuffle, protocol.Threefold},
		"99 plies":                          {"7k/8/6K1/8/8/8/P7/R7 w - - 98 90", "Rb1", 0},
		"100 plies":                         {"7k/8/6K1/8/8/8/P7/1R6 w - - 99 90", "Rb2", protocol.FiftyMoves},
		"a pawn's move resets them":         {"7k/8/6K1/8/8/8/P7/1R6 w - - 99 90", "a3", 0},
		"mate on the hundredth":             {"7k/8/6K1/8/8/8/P7/1R6 w - - 99 90", "Rb8", protocol.Checkmate},
	} {
		if got := play(t, fen(t, c.fen), c.moves).Ending(); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestCanMate(t *testing.T) {
	// Black's pieces stand on rank 7 and White's on rank 2, where a7 and b2 are dark.
	for _, c := range []struct {
		white, black string
		want         bool
	}{
		{"8", "q7", false}, {"P7", "8", true}, {"R7", "8", true}, {"Q7", "8", true},
		{"N7", "8", false}, {"N7", "qq6", false}, {"NN6", "8", true}, {"NB6", "8", true},
		{"N7", "r7", true}, {"N7", "b7", true}, {"N7", "n7", true}, {"N7", "p7", true},
		{"1B6", "8", false}, {"1B1B4", "b7", false}, {"1B6", "rq6", false},
		{"BB6", "8", true}, {"1B6", "1b6", true}, {"1B6", "n7", true}, {"1B6", "p7", true},
	} {
		if got := fen(t, "4k3/"+c.black+"/8/8/8/8/"+c.white+"/4K3 w - - 0 1").CanMate(protocol.White); got != c.want {
			t.Errorf("%s against %s: got %v", c.white, c.black, got)
		}
	}
}

func TestCaptured(t *testing.T) {
	p := play(t, Start(), "e4 a6 e5 d5 exd6 Qxd6 Bxa6 Qxd2 Nxd2")
	if got := fmt.Sprint(p.Captured(), p.Lead(protocol.White)); got != "[[queen pawn pawn] [pawn pawn]] 9" {
		t.Errorf("got %s", got)
	}
}

// BenchmarkPlayAt shows that a ply's cost does not grow with the game.
func BenchmarkPlayAt(b *testing.B) {
	for _, ply := range []int{3, 300} {
		seed := uint64(0)
		for randomGame(seed, ply+1).Ply() <= ply {
			seed++
		}
		p := randomGame(seed, ply)
		b.Run(fmt.Sprint(ply), func(b *testing.B) {
			for b.Loop() {
				next, _ := p.Play(0)
				next.Ending()
			}
		})
	}
}
