package board

import (
	"bufio"
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"pawnterm/internal/testkit/testenv"
	"pawnterm/protocol"
)

const mostMoves = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"

var games = flag.Int("games", 10, "how many random games to compare with Stockfish")

func TestCodesFollowTheProtocolsOrder(t *testing.T) {
	rank := func(m Move) int { return int(m.From)*320 + int(m.To)*5 + max(0, int(m.Promotion)-1) }
	for _, p := range append(samples(5, 5), fen(t, kiwipete), fen(t, promoting), fen(t, mostMoves)) {
		for i, m := range p.Legal() {
			if code, ok := p.Code(m); !ok || int(code) != i || i > 0 && rank(p.Legal()[i-1]) >= rank(m) {
				t.Fatalf("%s: %v", p.FEN(), p.Legal())
			}
		}
		if _, ok := p.Play(protocol.Op(len(p.Legal()))); ok {
			t.Fatalf("%s: played a code out of range", p.FEN())
		}
	}
	if n := len(fen(t, mostMoves).Legal()); n != int(protocol.MaxMoveCode)+1 {
		t.Errorf("the richest position has %d moves", n)
	}
}

func TestFENNamesOnlyALegalEnPassant(t *testing.T) {
	for _, c := range []struct{ fen, moves, want string }{
		{startFEN, "e4", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"},
		{"4k3/3p4/8/K3P3/8/8/8/8 b - - 7 9", "d5", "4k3/8/8/K2pP3/8/8/8/8 w - d6 0 10"},
		{"4k3/3p4/8/K3P2r/8/8/8/8 b - - 7 9", "d5", "4k3/8/8/K2pP2r/8/8/8/8 w - - 0 10"},
	} {
		if got := play(t, fen(t, c.fen), c.moves).FEN(); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestFENRoundTrip(t *testing.T) {
	for _, p := range samples(5, 7) {
		q := fen(t, p.FEN())
		if q.grid != p.grid || q.census != p.census || q.InCheck() != p.InCheck() || q.Ply() != p.Ply() || !slices.Equal(q.Legal(), p.Legal()) {
			t.Fatalf("%s reads back differently", p.FEN())
		}
	}
}

func TestBadFEN(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "not a FEN",
		"4k3/8/8/8/8/8/8/4K3 w - - 0 999999999":  "move counter",
		"8/8/8/8/8/8/8/4K3 w - - 0 1":            "black has 0 kings",
		"4k3/8/8/8/8/8/8/4K3 w K - 0 1":          "white may castle",
		"P3k3/8/8/8/8/8/8/4K3 w - - 0 1":         "back rank",
		"4k3/8/8/8/8/8/8/4K3 w - d6 0 1":         "no pawn has just passed d6",
		"4k3/4R3/8/8/8/8/8/4K3 w - - 0 1":        "is in check",
		"4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w - - 0 1": "too many pieces",
	} {
		if _, err := FromFEN(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestPositionIsSafeToShare(t *testing.T) {
	p, _ := fen(t, kiwipete).Play(0)
	var all sync.WaitGroup
	var seen [4]string
	for i := range seen {
		all.Go(func() { seen[i] = fmt.Sprint(p.SAN(p.Legal()[3]), p.FEN(), p.Ending(), perft(p, 2)) })
	}
	all.Wait()
	if len(slices.Compact(seen[:])) != 1 {
		t.Errorf("goroutines saw %q", seen)
	}
}

// TestAgainstStockfish compares each move's count of replies, in positions that were reached by play.
func TestAgainstStockfish(t *testing.T) {
	t.Parallel()
	positions := samples(*games, 9)
	var commands strings.Builder
	for _, p := range positions {
		commands.WriteString("position startpos moves")
		for _, step := range p.Line()[1:] {
			commands.WriteString(" " + step.last.UCI())
		}
		commands.WriteString("\ngo perft 2\n")
	}
	stockfish := exec.CommandContext(t.Context(), testenv.Program(t, "stockfish"))
	stockfish.Stdin = strings.NewReader(commands.String())
	out, err := stockfish.Output()
	if err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(strings.NewReader(string(out)))
	for _, p := range positions {
		var got, want []string
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "Nodes searched") {
			if move, _, ok := strings.Cut(lines.Text(), ": "); ok && len(move) <= len("e7e8q") {
				want = append(want, lines.Text())
			}
		}
		for _, m := range p.Legal() {
			next, _ := p.After(m)
			got = append(got, fmt.Sprintf("%v: %d", m, len(next.Legal())))
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Fatalf("%s:\ngot  %v\nwant %v", p.FEN(), got, want)
		}
	}
	t.Logf("%d positions agree", len(positions))
}

func FuzzFEN(f *testing.F) {
	for _, text := range []string{kiwipete, passing, promoting, mostMoves} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := FromFEN(text)
		if err != nil {
			return
		}
		for _, m := range p.Legal() {
			next, _ := p.After(m)
			if again := rootOf(next.forNotnil().inner, 0); again.grid != next.grid {
				t.Fatalf("after %v our board and notnil's differ", m)
			}
		}
		if again := fen(t, p.FEN()); again.FEN() != p.FEN() {
			t.Errorf("%s reads back as %s", p.FEN(), again.FEN())
		}
	})
}
