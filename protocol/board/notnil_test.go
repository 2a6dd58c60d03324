package board

import (
	"slices"
	"testing"

	"pawnterm/protocol"
)

func TestShedPositionPlaysAsBefore(t *testing.T) {
	positions := slices.Concat(randomGame(1, 200).Line(), randomGame(2, 200).Line())
	for _, fen := range []string{
		"r3k2r/8/8/8/8/8/4r3/R3K2R w KQkq - 3 9",     // in check, so no castling
		"r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 9", // en passant, promotion, both castlings
		"8/8/8/K2pP2r/8/8/8/7k w - d6 0 9",           // en passant would expose the king
	} {
		p, err := FromFEN(fen)
		if err != nil {
			t.Fatal(err)
		}
		positions = append(positions, p)
	}
	successors := func(p *Position) (all []string) {
		for code, m := range p.Legal() {
			next, _ := p.Play(protocol.Op(code))
			all = append(all, p.SAN(m), next.FEN(), next.Ending().String())
		}
		return all
	}
	for _, p := range positions {
		want := successors(p)
		p.Shed()
		if got := successors(p); !slices.Equal(got, want) {
			t.Fatalf("from %s: got %v, want %v", p.FEN(), got, want)
		}
	}
}
