package board

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/notnil/chess"

	"pawnterm/protocol"
)

const kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"

func fen(t testing.TB, text string) *Position {
	t.Helper()
	p, err := FromFEN(text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// randomGame plays seeded random moves until the game ends or has that many plies.
func randomGame(seed uint64, plies int) *Position {
	random, p := rand.New(rand.NewPCG(seed, 0)), Start()
	for p.Ply() < plies && p.Ending() == 0 {
		p, _ = p.Play(protocol.Op(random.IntN(len(p.Legal()))))
	}
	return p
}

func perft(p *Position, depth int) int {
	if depth == 1 {
		return len(p.Legal())
	}
	nodes := 0
	for code := range p.Legal() {
		next, _ := p.Play(protocol.Op(code))
		nodes += perft(next, depth-1)
	}
	return nodes
}

func TestPerft(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		fen          string
		depth, nodes int
	}{
		{"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 4, 197281},
		{kiwipete, 3, 97862},
		{"8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 4, 43238},
		{"r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 3, 9467},
		{"rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 3, 62379},
		{"r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 3, 89890},
	} {
		if got := perft(fen(t, c.fen), c.depth); got != c.nodes {
			t.Errorf("%s: %d nodes at depth %d, want %d", c.fen, got, c.depth, c.nodes)
		}
	}
}

func randomCodes(games, plies int) (all [][]protocol.Op, total int) {
	for seed := range uint64(games) {
		var codes []protocol.Op
		for _, p := range randomGame(seed, plies).Line()[1:] {
			code, _ := p.parent.Code(p.last)
			codes = append(codes, code)
		}
		all, total = append(all, codes), total+len(codes)
	}
	return all, total
}

// BenchmarkReplay is what the judge asks for each ply.
func BenchmarkReplay(b *testing.B) {
	games, plies := randomCodes(50, 80)
	for b.Loop() {
		for _, codes := range games {
			p := Start()
			for _, code := range codes {
				p, _ = p.Play(code)
				p.Ending()
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*plies), "µs/ply")
}

// BenchmarkReplayBare is the floor: the same games in notnil alone.
func BenchmarkReplayBare(b *testing.B) {
	var games [][]*chess.Move
	plies := 0
	for seed := range uint64(50) {
		var moves []*chess.Move
		for _, p := range randomGame(seed, 80).Line()[1:] {
			code, _ := p.parent.Code(p.last)
			moves = append(moves, &p.parent.forNotnil().tagged[code])
		}
		games, plies = append(games, moves), plies+len(moves)
	}
	for b.Loop() {
		for _, moves := range games {
			p := Start().forNotnil().inner
			for _, m := range moves {
				p = p.Update(m)
				p.ValidMoves()
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*plies), "µs/ply")
}

// play makes the moves, which are typed and set apart by spaces.
func play(t testing.TB, p *Position, moves string) *Position {
	t.Helper()
	for text := range strings.FieldsSeq(moves) {
		m, err := p.Parse(text)
		if err != nil {
			t.Fatalf("%s in %s: %v", text, p.FEN(), err)
		}
		p, _ = p.After(m)
	}
	return p
}
