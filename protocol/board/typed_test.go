package board

import (
	"strings"
	"testing"
)

const (
	queensGambit = "e4 d5 c4 e6 Nc3 Nf6"
	italian      = "e4 e5 Nf3 Nc6 Bc4 Bc5"
)

func TestOtherLanguagesAndKeyboards(t *testing.T) {
	for _, c := range []struct{ fen, moves, texts, want string }{
		{startFEN, "", "Sf3 sf3 Cf3 cf3 CF3 Кf3 кf3 Cg1f3 Ｎｆ３", "g1f3"},
		{startFEN, "", "е4 Е4 ｅ４ е2-е4 Пе4 Pe4", "e2e4"},
		{startFEN, "", "с4 С4 C4 C2C4", "c2c4"},
		{startFEN, "", "Pf3", "which one: Nf3 or f2f3? P is a knight in Dutch"},
		{startFEN, italian, "Lxf7 Fxf7+ Axf7 С:f7 Схf7 lf7", "c4f7"},
		{startFEN, italian, "De2 Фе2 D1e2", "d1e2"},
		{startFEN, italian, "Tg1 Лg1", "h1g1"},
		{startFEN, italian, "Кре2 Ke2", "e1e2"},
		{startFEN, italian, "Re2", "no rook can move to e2"},
		{startFEN, italian, "Pg5", "f3g5"},
		{startFEN, italian, "de2", "no pawn on the d-file can move to e2"},
		{startFEN, italian, "e1h1 E1-H1 Ke1h1 e1xh1 О-О", "e1g1"},
		{startFEN, italian, "e1a1", "castling is blocked by the queen on d1"},
		{startFEN, italian, "Kh1", "the king can't move to h1"},
		{"3k4/8/8/8/8/8/8/K3R3 w - - 0 1", "", "e1h1", "e1h1"},
		{kiwipete, "a3", "e8a8", "e8c8"},
		{startFEN, queensGambit, "Cxd5 CXD5 Cd5", "which one: Nxd5 or c4d5? C is a knight in French and Spanish"},
		{startFEN, queensGambit, "cxd5 сxd5 C4D5", "c4d5"},
		{startFEN, "e4 d5 Nc3 e6", "Cxd5", "c3d5"},
		{startFEN, "e4 d5 Nc3 e6", "cxd5", "no pawn on the c-file can capture on d5"},
		{startFEN, "c4 d5", "Cxd5", "c4d5"},
		{promoting, "", "axb8=D ab8d a7b8Ф", "a7b8q"},
		{promoting, "", "e8=C e8S e8=P е8К", "e7e8n"},
		{promoting, "", "e8=С e8L e8=F e8A", "e7e8b"},
	} {
		for text := range strings.FieldsSeq(c.texts) {
			m, err := play(t, fen(t, c.fen), c.moves).Parse(text)
			got := m.UCI()
			if err != nil {
				got = err.Error()
			}
			if got != c.want {
				t.Errorf("%q: got %s, want %s", text, got, c.want)
			}
		}
	}
}

func TestTranslatedSANIsPlayedOrAskedAbout(t *testing.T) {
	t.Parallel()
	for _, letters := range []string{"D T L S", "D T F C", "D T A C", "D T L P", "Ф Л С К"} {
		l := strings.Fields(letters)
		translate := strings.NewReplacer("Q", l[0], "R", l[1], "B", l[2], "N", l[3])
		for _, p := range append(samples(4, 23), fen(t, promoting)) {
			for _, m := range p.Legal() {
				text := translate.Replace(p.SAN(m))
				if got, err := p.Parse(text); got != m && (err == nil || !strings.HasPrefix(err.Error(), "which one")) {
					t.Fatalf("%q in %s: got %v, %v, want %v", text, p.FEN(), got, err, m)
				}
			}
		}
	}
}

func TestParseExact(t *testing.T) {
	for text, want := range map[string]string{"bxc3": "b2c3", "bxc3+": "b2c3", "Bxc3": "d2c3", "d2c3": "d2c3", "bc3": "a1a1"} {
		if m, _ := fen(t, bothTakeC3).ParseExact(text); m.UCI() != want {
			t.Errorf("%q: got %v, want %s", text, m, want)
		}
	}
}

func TestComplete(t *testing.T) {
	const bishopsOnAFile = "4k3/8/8/B7/8/8/1P6/B3K3 w - - 0 1"
	for _, c := range []struct {
		fen, texts string
		want       bool
	}{
		{startFEN, "e4 b3 Nf3 Sf3 g1f3 е4", true},
		{startFEN, "e e2 N Nf g1f e5 /e4", false},
		{kiwipete, "O-O-O e1g1 e1h1", true},
		{kiwipete, "O-O 0-0 O-O- oo", false},
		{"4k3/8/8/8/8/8/8/4K2R w K - 0 1", "O-O", true},
		{promoting, "e8 e8= e7e8", false},
		{promoting, "e8Q e8=N", true},
		{bishopsOnAFile, "b4", true},
		{"4k3/8/8/4B3/1P6/8/8/4BK2 w - - 0 1", "b5 B5", false}, // B5c3
	} {
		for text := range strings.FieldsSeq(c.texts) {
			if _, got := fen(t, c.fen).Complete(text); got != c.want {
				t.Errorf("%q: got %v", text, got)
			}
		}
	}
}

func TestNoStartOfAMoveIsAnotherCompleteMove(t *testing.T) {
	t.Parallel()
	for _, p := range append(samples(4, 23), fen(t, kiwipete), fen(t, promoting), fen(t, mostMoves)) {
		for _, m := range p.Legal() {
			for _, text := range []string{p.SAN(m), m.UCI(), p.At(m.From).Kind.Letter() + m.UCI()} {
				for end := range len(text) {
					if early, ok := p.Complete(text[:end]); ok && early != m {
						t.Fatalf("%q in %s plays %v after %d letters", text, p.FEN(), early, end)
					}
				}
			}
		}
	}
}
