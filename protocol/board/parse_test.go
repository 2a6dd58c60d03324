package board

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	startFEN    = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
	bothTakeC3  = "4k3/8/8/8/8/2n5/1P1B4/4K3 w - - 0 1"
	pawnTakes   = "4k3/8/8/8/8/2n5/1P6/4KB2 w - - 0 1"
	bishopTakes = "4k3/8/8/8/8/2n5/3B4/4K3 w - - 0 1"
	promoting   = "1r5k/P3P3/8/8/8/8/8/4K3 w - - 0 1"
	twoKnights  = "4k3/8/8/8/8/5N2/8/1N2K3 w - - 0 1"
	passing     = "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		fen, want string
		texts     []string
	}{
		{startFEN, "e2e4", []string{
			"e4", "E4", "e2e4", "E2E4", "e2-e4", "e2 e4", "e2–e4", "Pe4", "♙e4", "1.e4", "1. e4", "1 e4", "1) e4", "e4!", "e4?!", "e4 +-", "e4 $1",
			" e4\r\n", "\ufeffe4", "\ufeff1. e4", "\te4\u00a0", "e4.",
		}},
		{startFEN, "g1f3", []string{"Nf3", "nf3", "NF3", "Ngf3", "N1f3", "Ng1f3", "Ng1-f3", "g1f3", "♘f3", "♞\ufe0ef3", "N f3", "Nf3+"}},
		{startFEN, "b2b4", []string{"b4", "B4", "b2b4", "B2B4"}},
		{startFEN, "b1c3", []string{"b1c3", "B1C3", "nbc3"}},
		{"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1", "e7e5", []string{"1...e5", "1. ... e5", "1… e5", "...e5", "♟\ufe0fe5"}},
		{kiwipete, "e1g1", []string{"O-O", "0-0", "o-o", "oo", "00", "O–O", "0 0", "12. 0-0", "12.0-0+", "e1g1", "Kg1"}},
		{kiwipete, "e1c1", []string{"O-O-O", "0-0-0", "ooo", "e1-c1"}},
		{kiwipete, "d5e6", []string{"dxe6", "de6", "DXE6", "d5xe6", "d5:e6", "d×e6", "xe6"}},
		{kiwipete, "e2b5", []string{"Bb5", "bb5", "BB5"}},
		{promoting, "e7e8q", []string{"e8Q", "e8q", "e8=Q+", "e8(Q)", "e8/Q", "e7e8q", "e8♕", "e8 Q"}},
		{promoting, "a7b8b", []string{"axb8=B", "ab8b", "a7b8b"}},
		{bothTakeC3, "d2c3", []string{"Bxc3", "Bc3", "♗xc3", "d2c3", "bdc3"}},
		{bothTakeC3, "b2c3", []string{"b2c3", "b2xc3", "pxc3", "♙bxc3"}},
		{pawnTakes, "b2c3", []string{"bxc3", "bc3", "Bxc3", "BXC3"}},
		{bishopTakes, "d2c3", []string{"bxc3", "bc3", "BXC3"}},
		{"4k3/8/8/B7/8/8/8/B3K3 w - - 0 1", "a1c3", []string{"B1c3", "b1c3"}},
		{passing, "e5d6", []string{"exd6", "exd6 e.p.", "exd6ep", "ed6", "exd6 (ep)"}},
	} {
		for _, text := range c.texts {
			if m, err := fen(t, c.fen).Parse(text); err != nil || m.UCI() != c.want {
				t.Errorf("%q: got %v, %v, want %s", text, m, err, c.want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ fen, moves, text, want string }{
		{startFEN, "", "hello", `"hello" is not a move: type one like e4, Nf3, O-O or e2e4`},
		{startFEN, "", "\x1b[2J", `"\x1b[2J" is not a move: type one like e4, Nf3, O-O or e2e4`},
		{startFEN, "", strings.Repeat("e4", MaxTyped), "not a move: it is over 200 bytes long"},
		{startFEN, "", "e5", "no pawn can move to e5"},
		{startFEN, "", "Nf4", "no knight can move to f4"},
		{startFEN, "", "Nbf3", "no knight on the b-file can move to f3"},
		{startFEN, "", "Ke3", "the king can't move to e3"},
		{startFEN, "", "Nxf3", "there is nothing to capture on f3"},
		{startFEN, "", "exd3", "there is nothing to capture on d3"},
		{startFEN, "", "bxc5", "no pawn on the b-file can capture on c5"},
		{startFEN, "", "Bc4", "the bishop on f1 is blocked by the pawn on e2"},
		{startFEN, "", "Nd2", "your own pawn is on d2"},
		{startFEN, "", "e3e4", "there is no piece on e3"},
		{startFEN, "", "e7e5", "the pawn on e7 is not yours"},
		{startFEN, "", "g1g3", "the knight on g1 can't move to g3"},
		{startFEN, "", "e4Q", "only a pawn that reaches the last rank promotes"},
		{startFEN, "", "O-O", "castling is blocked by the bishop on f1"},
		{startFEN, "e4 e5", "e5", "the pawn on e4 is blocked by the pawn on e5"},
		{startFEN, "e4 d5 e5 a6", "exd6", "en passant is allowed only right after the pawn's double step"},
		{startFEN, "d4 e6 Nc3 Bb4", "Ne4", "the knight on c3 is pinned to the king by the bishop on b4"},
		{startFEN, "d4 e6 e4 Bb4", "a3", "the king is in check from the bishop on b4"},
		{startFEN, "d4 e6 e4 Bb4", "Kd2", "the king would be in check from the bishop on b4"},
		{kiwipete, "Kd1 Kd8 Ke1 Ke8", "O-O", "the right to castle is lost: the king has moved"},
		{kiwipete, "Kd1 Kd8", "O-O", "the right to castle is lost: the king has moved"},
		{kiwipete, "Rb1 Kd8 Ra1 Ke8", "O-O-O", "the right to castle is lost: the rook has moved from a1"},
		{kiwipete, "a3 hxg2 a4 gxh1N", "O-O", "the right to castle is lost: the rook on h1 was captured"},
		{"4kr2/8/8/8/8/8/8/4K2R w K - 0 1", "", "O-O", "the king would pass through check: the rook on f8 attacks f1"},
		{"4kr2/8/8/8/8/8/8/4K2R w K - 0 1", "", "e1g1", "the king would pass through check: the rook on f8 attacks f1"},
		{"4k1r1/8/8/8/8/8/8/4K2R w K - 0 1", "", "O-O", "the king would be in check from the rook on g8"},
		{"3kr3/8/8/8/8/8/8/4K2R w K - 0 1", "", "O-O", "the king can't castle out of check"},
		{"4k3/8/8/K2pP2r/8/8/8/8 w - d6 0 1", "", "exd6", "the pawn on e5 is pinned to the king by the rook on h5"},
		{passing, "", "d6", "no pawn can move to d6"},
		{passing, "", "Qd1", "you have no queen"},
		{pawnTakes, "", "♗xc3", "no bishop can capture on c3"},
		{"4k3/8/8/8/8/8/8/B3K3 w - - 0 1", "", "b1c3", "there is no piece on b1"},
		{promoting, "", "e8K", "a pawn promotes to a queen, rook, bishop or knight"},
		{promoting, "", "e8", "promote to what? Add Q, R, B or N, as in e7e8Q"},
		{twoKnights, "", "nd2", "which one: Nbd2 or Nfd2?"},
		{bothTakeC3, "", "bxc3", "which one: Bxc3 or b2c3?"},
		{bothTakeC3, "", "BXC3", "which one: Bxc3 or b2c3?"},
	} {
		if m, err := play(t, fen(t, c.fen), c.moves).Parse(c.text); err == nil || err.Error() != c.want {
			t.Errorf("%q: got %v, %v\nwant %s", c.text, m, err, c.want)
		}
	}
}

func TestMissingPromotionCarriesTheMove(t *testing.T) {
	p := fen(t, promoting)
	_, typed := p.Parse("axb8")
	for _, err := range []error{typed, p.Why(Move{From: 48, To: 57})} {
		if missing, ok := errors.AsType[*PromotionError](err); !ok || missing.Move.UCI() != "a7b8" {
			t.Errorf("got %v", err)
		}
	}
}

func TestCandidates(t *testing.T) {
	for _, c := range []struct{ fen, prefix, want string }{
		{startFEN, "n", "Na3 Nc3 Nf3 Nh3"},
		{startFEN, "1. Nf", "Nf3"},
		{startFEN, "Ng", "Nf3 Nh3"},
		{startFEN, "e", "e3 e4"},
		{startFEN, "e2", "e3 e4"},
		{startFEN, "g1-", "Nf3 Nh3"},
		{startFEN, "q", ""},
		{startFEN, "/resign", ""},
		{startFEN, "/", ""},
		{kiwipete, "0", "O-O-O O-O"},
		{kiwipete, "0-0", "O-O O-O-O"},
		{kiwipete, "Qx", "Qxh3 Qxf6"},
		{promoting, "e8", "e8=N e8=B e8=R+ e8=Q+"},
		{twoKnights, "Nd2", "Nbd2 Nfd2"},
		{bothTakeC3, "bx", "bxc3 Bxc3"},
		{bothTakeC3, "Bx", "Bxc3"},
	} {
		p := fen(t, c.fen)
		var got []string
		for _, m := range p.Candidates(c.prefix) {
			got = append(got, p.SAN(m))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q: got %v, want %s", c.prefix, got, c.want)
		}
	}
}

// samples are positions from seeded random games.
func samples(games, every int) []*Position {
	var all []*Position
	for seed := range uint64(games) {
		for i, p := range randomGame(seed, 250).Line() {
			if i%every == 0 {
				all = append(all, p)
			}
		}
	}
	return all
}

func TestEverySpellingParsesBack(t *testing.T) {
	t.Parallel()
	figurines := strings.NewReplacer("K", "♔", "Q", "♕", "R", "♖", "B", "♗", "N", "♘")
	sloppy := strings.NewReplacer("x", "", "=", "", "+", "", "#", "", "O", "0")
	for _, p := range append(samples(6, 23), fen(t, kiwipete), fen(t, bothTakeC3), fen(t, promoting), fen(t, mostMoves)) {
		for _, m := range p.Legal() {
			san, uci := p.SAN(m), m.UCI()
			for _, text := range []string{
				san, strings.ToLower(san), strings.ToUpper(san), sloppy.Replace(san), figurines.Replace(san), "7... " + san + "!?\r",
				uci, uci[:2] + "-" + uci[2:], p.At(m.From).Kind.Letter() + uci,
			} {
				if got, err := p.Parse(text); got != m && !onlyALetterIsInDoubt(p, text, m, err) {
					t.Fatalf("%q in %s: got %v, %v, want %v", text, p.FEN(), got, err, m)
				}
			}
			if !slices.Contains(p.Candidates(san[:2]), m) {
				t.Fatalf("%q in %s doesn't offer %v", san[:2], p.FEN(), m)
			}
		}
	}
}

// onlyALetterIsInDoubt allows the one question: a pawn or the piece that its letter names, with answers that work.
func onlyALetterIsInDoubt(p *Position, text string, m Move, err error) bool {
	doubt, ok := errors.AsType[*AmbiguousError](err)
	if !ok || !slices.Contains(doubt.Moves, m) {
		return false
	}
	for i, name := range doubt.Names {
		if got, _ := p.Parse(name); got != doubt.Moves[i] {
			return false
		}
	}
	return p.At(doubt.Moves[0].From).Kind == tidy(text).piece && p.At(doubt.Moves[len(doubt.Moves)-1].From).Kind == Pawn
}

// The reasons come from our own geometry, so this holds it against notnil's.
func TestWhyAgreesWithLegal(t *testing.T) {
	t.Parallel()
	for _, p := range append(samples(4, 11), fen(t, kiwipete), fen(t, passing)) {
		for i := range 64 * 64 {
			m := Move{From: Square(i / 64), To: Square(i % 64)}
			if !p.At(m.From).Is(p.Turn()) || p.grid.isCastling(m) {
				continue
			}
			after := p.grid.after(m)
			possible := p.whyNoWay(m) == nil
			if possible {
				_, exposed := after.checker(p.Turn())
				possible = !exposed
			}
			if p.Promotes(m) {
				m.Promotion = Queen
			}
			if err := p.Why(m); possible != (err == nil) {
				t.Fatalf("%v in %s: possible is %v, but Why says %v", m, p.FEN(), possible, err)
			}
		}
	}
}

func TestPremove(t *testing.T) {
	const rooks = "3rk3/p7/8/8/8/8/8/R3K2R b KQ - 0 1"
	for _, c := range []struct{ fen, text, want string }{
		{startFEN, "e5", "e7e5"},
		{startFEN, "nf6", "g8f6"},
		{startFEN, "exd6", "e7d6"},
		{startFEN, "Qxd7", "d8d7"},
		{startFEN, "Bb4", "f8b4"},
		{startFEN, "0-0", "e8g8"},
		{startFEN, "e4", "no pawn can move to e4"},
		{startFEN, "e2e4", "no piece of yours can go from e2 to e4"},
		{startFEN, "Nd7", "b8d7"},
		{rooks, "Rxd1", "a1d1"},
		{rooks, "Rf1", "h1f1"},
		{"4k3/8/8/8/8/8/4K3/R6R b - - 0 1", "Rd1", "which one: Ra1d1 or Rh1d1?"},
		{"4k3/8/8/8/8/8/8/4K2R b - - 0 1", "O-O", "the right to castle is lost: the king or that rook has moved"},
		{"7k/4P3/8/8/8/8/8/4K3 b - - 0 1", "exd8N", "e7d8n"},
		{"7k/4P3/8/8/8/8/8/4K3 b - - 0 1", "e8", "promote to what? Add Q, R, B or N, as in e7e8Q"},
	} {
		m, err := fen(t, c.fen).ParsePremove(c.text)
		got := m.UCI()
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
	for from, want := range map[Square]string{52: "[e5 d6 e6 f6]", 62: "[f6 h6 e7]", 60: "[d7 e7 f7 c8 d8 f8 g8]", 30: "[]"} {
		if got := fmt.Sprintf("%v", Start().PremoveTargets(from)); got != want {
			t.Errorf("from %v: got %s, want %s", from, got, want)
		}
	}
}

func TestEveryNextMoveCanBePremoved(t *testing.T) {
	t.Parallel()
	for _, p := range samples(4, 17) {
		if p.parent == nil {
			continue
		}
		for _, m := range p.Legal() {
			if got, err := p.parent.ParsePremove(m.UCI()); got != m || !slices.Contains(p.parent.PremoveTargets(m.From), m.To) {
				t.Fatalf("%v in %s: got %v, %v", m, p.parent.FEN(), got, err)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for i, text := range []string{"e4", "12... O-O-O+", "bxc3", "a7xb8=Q#", "♘d2", "exd6 e.p."} {
		f.Add(uint8(i), text)
	}
	positions := []*Position{Start(), fen(f, kiwipete), fen(f, bothTakeC3), fen(f, promoting), fen(f, twoKnights), fen(f, passing), play(f, Start(), "f3 e5 g4 Qh4")}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		p := positions[int(which)%len(positions)]
		m, err := p.Parse(text)
		candidates := p.Candidates(text)
		if err == nil && (p.Why(m) != nil || candidates[0] != m) {
			t.Errorf("parsed as %v, with the candidates %v", m, candidates)
		}
		if err != nil && strings.ContainsAny(err.Error(), "\x1b\r\n\u202e") {
			t.Errorf("the error is %q", err)
		}
		if m, err := p.ParsePremove(text); err == nil && !slices.Contains(p.Premoves(p.Turn().Other()), m) {
			t.Errorf("premove %v", m)
		}
	})
}
