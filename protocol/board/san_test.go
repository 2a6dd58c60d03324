package board

import (
	"testing"

	"github.com/notnil/chess"
)

func TestSANAgreesWithNotnil(t *testing.T) {
	for seed := range uint64(12) {
		for _, p := range randomGame(seed, 250).Line() {
			scratch := *p.forNotnil().inner
			for code, m := range p.Legal() {
				if got, want := p.SAN(m), (chess.AlgebraicNotation{}).Encode(&scratch, &p.forNotnil().tagged[code]); got != want {
					t.Fatalf("%s: %s is %s, want %s", p.FEN(), m.UCI(), got, want)
				}
			}
		}
	}
}

func TestSANNamesAsMuchOfTheOriginAsNeeded(t *testing.T) {
	for _, c := range [][2]string{
		{"1k6/8/8/8/4Q2Q/8/8/K6Q w - - 0 1", "Qh4e1"},
		{"1k6/8/8/8/4Q2Q/8/8/K6Q w - - 0 1", "Qee1"},
		{"1k6/8/8/8/4Q2Q/8/8/K6Q w - - 0 1", "Q1e1"},
		{"3k4/8/8/8/8/8/8/R3K3 w Q - 0 1", "O-O-O+"},
	} {
		p, err := FromFEN(c[0])
		if err != nil {
			t.Fatal(err)
		}
		if m, err := p.Parse(c[1]); err != nil || p.SAN(m) != c[1] {
			t.Errorf("%s came back as %s (%v)", c[1], p.SAN(m), err)
		}
	}
}
