package board

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

func TestDiagramAgreesWithNotnil(t *testing.T) {
	t.Parallel()
	positions := samples(10, 3)
	for _, text := range []string{kiwipete, promoting, passing, mostMoves, "4k3/2p5/8/KP5r/8/8/8/8 b - - 0 1", "r3k2r/8/8/8/8/8/6p1/R3K2R b KQkq - 0 1"} {
		root := fen(t, text)
		positions = append(positions, root)
		for _, m := range root.Legal() {
			next, _ := root.After(m)
			positions = append(positions, next)
		}
	}
	for _, p := range positions {
		d := p.Diagram()
		var legal []Move
		for from := range Squares {
			for _, m := range d.AppendTries(nil, from) {
				after := d
				if !after.Try(m) {
					continue
				}
				legal = append(legal, m)
				if next, ok := p.After(m); !ok || next.Diagram() != after || after.InCheck() != next.InCheck() {
					t.Fatalf("%v in %s gives %s", m, p.FEN(), after.FEN())
				}
			}
		}
		slices.SortStableFunc(legal, func(a, b Move) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
		if !slices.Equal(legal, p.Legal()) {
			t.Fatalf("in %s: got %v, want %v", p.FEN(), legal, p.Legal())
		}
		want := strings.Fields(p.forNotnil().inner.String())
		if !p.enPassant {
			want[3] = "-"
		}
		if d.FEN() != strings.Join(want, " ") {
			t.Fatalf("got %s, want %v", d.FEN(), want)
		}
	}
}

func TestPass(t *testing.T) {
	p, ok := play(t, Start(), "e4 a6 e5 d5").Pass()
	if _, moved := p.LastMove(); !ok || moved || len(p.Line()) != 6 || p.FEN() != "rnbqkbnr/1pp1pppp/p7/3pP3/8/8/PPPP1PPP/RNBQKBNR b KQkq - 0 3" {
		t.Errorf("got %s", p.FEN())
	}
	if taken := p.Captured(); len(taken[0])+len(taken[1]) > 0 {
		t.Errorf("a pass took %v", taken)
	}
	if _, ok := play(t, Start(), "e4 f5 Qh5").Pass(); ok {
		t.Error("passed in check")
	}
}
