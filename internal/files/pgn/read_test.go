package pgn

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pawnterm/internal/testkit/testenv"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

func readAll(t testing.TB, text string) []*Game {
	t.Helper()
	games, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(games)
}

// summary is each game's White, moves and result, or its error.
func summary(games []*Game) string {
	var all []string
	for _, g := range games {
		if g.Err != nil {
			all = append(all, g.Err.Error())
			continue
		}
		words := []string{g.Tag("White")}
		for _, step := range g.Steps()[1:] {
			m, _ := step.Position.LastMove()
			words = append(words, step.Position.Parent().SAN(m)+step.Glyph)
		}
		all = append(all, strings.TrimSpace(strings.Join(append(words, g.Result.String()), " ")))
	}
	return strings.Join(all, " | ")
}

func TestRead(t *testing.T) {
	const next = "\n\n[Event \"\"]\n1. d4 {ok} *"
	for text, want := range map[string]string{
		"":                                 "",
		"1.e4 e5 2.Nf3 1-0":                "e4 e5 Nf3 1-0",
		"1.\xa0e4 f5 2. Qh5†":              "e4 f5 Qh5+ *",
		"[Event \"a\"]\n[Event \"b\"]\ne4": "* | e4 *",
		"e4 e5":                            "e4 e5 *",
		"1 e4 1 ... e5 2. g1f3 Nb8-c6 3.♗b5 a6*":   "e4 e5 Nf3 Nc6 Bb5 a6 *",
		"1. e4!? $14 e5 $2 2. Sf3+- N +/= ½-½":     "e4!? e5? Nf3 1/2-1/2",
		"1. e4 -- 2. d4 Z0 3. <> e5 0-1 1. d4 *":   "e4 -- d4 -- -- e5 0-1 | d4 *",
		"1. e4 (1. d4 {)} (1. c4 1-0) d5) e5 *":    "e4 e5 *",
		"1. e4 ; 1... d5 {\n% 1... c5\ne5 [#] *":   "e4 e5 *",
		"1. e4 {a {b} c} e5 {d \\} e} 2. d4 {\\}":  "e4 e5 d4 *",
		"1. e4 {:-{} e5 {x} 2. d4 *":               "e4 e5 d4 *",
		"1. e4 a6 2. e5 d5 3. exd6 e.p. *":         "e4 a6 e5 d5 exd6 *",
		"1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4.0-0 0-1": "e4 e5 Nf3 Nf6 Bc4 Bc5 O-O 0-1",
		"1. d4 e6 2. Nc3 Bb4 3. e3 a6 4. Ne2 *":    "d4 e6 Nc3 Bb4 e3 a6 Ne2 *",

		"My games, 2024.01.01\n\n[White \"a\"]\r[Result \"0-1\"]\r\r1. e4\x1a":      "a e4 0-1",
		"\ufeff[White \"a\"]\n1. e4\n\ufeff[White \"b\"]\n1.\u00a0d4 * {the end}":   "a e4 * | b d4 *",
		"\xff\xfe1\x00.\x00e\x004\x00":                                              "e4 *",
		"[White \"Ren\xe9\"] 1. e4 \xbd-\xbd":                                       "René e4 1/2-1/2",
		`[White "a \"b\" \\"] [Black "c"] *`:                                        `a "b" \ *`,
		`[ White  "a "b" [c]" ] *`:                                                  `a "b" [c] *`,
		"[White \"a\\\"]\n[Black \"b]\n*":                                           `a\ *`,
		"[White \"a\"]\n\n[White \"b\"]\n{note}\n\n[Result \"1-0\"]":                "a * | b 1-0",
		"[Result \"0-0\"]\n0-0":                                                     "*",
		`[FEN "4k3/P7/8/8/8/8/7p/K7 w - - 0 1"] 1. a8(R)+ Kd7 2. Ra2 h1(N)(h1(Q)+)`: "a8=R+ Kd7 Ra2 h1=N *",
		`[FEN "4k3/P7/8/8/8/8/8/4K2R b KQkq e3 0 0"] 0... Kd7 1. O-O Ke6 2. a8Q`:    "Kd7 O-O Ke6 a8=Q *",
		`[FEN "4k3/8/8/8/8/2n5/1P1B4/4K3 w"] 1. bxc3`:                               "bxc3 *",

		`[Result "--+"] --+ {by default}` + next:                             "* | d4 *",
		`[Result "0-0"] [FEN "4k3/8/8/8/8/8/8/4K2R w K"] 0-0`:                "*",
		`[Result "0-0"] [FEN "4k3/8/8/8/8/8/8/4K2R w K"] 1. 0-0 {!} Kd7 0-0`: "O-O Kd7 *",
		`[FEN "r3k3/8/8/8/8/8/8/4K2R w Ha - - -"] 1. O-O O-O-O`:              "O-O O-O-O *",
		`[FEN "4k3/8/8/8/8/8/8/4K2R w K - bm O-O; id 1;"] 1. O-O`:            "O-O *",
		"1. e4 d5 2. c4 e6 3. Cc3 Cf6 4. Cxd5":                               "e4 d5 c4 e6 Nc3 Nf6 Nxd5 *",
		"1. e4 e5 2. Cf3 a6 3. Fc4 a5 4. Rf1 Ta6 * 1. Nf3 a6 2. Rg1":         "e4 e5 Nf3 a6 Bc4 a5 Kf1 Ra6 * | Nf3 a6 Rg1 *",
		"1. e4 1 - 0\n\n1. d4 0 - 1\n\n1. c4 1/2 - 1/2":                      "e4 1-0 | d4 0-1 | c4 1/2-1/2",
		`[Result "0 - 1"] 1. e4`:                                             "e4 0-1",
		"1. f3 e5 2. g4 Qh4#0-1\n\n1. e4 d5 2. Bb5+1-0":                      "f3 e5 g4 Qh4# 0-1 | e4 d5 Bb5+ 1-0",
		"1. a4 b5 2. Axb5 a6 3. Ra2":                                         "a4 b5 axb5 a6 Ra2 *",

		"1. e4 hello":                           `line 1: 1... "hello": not a move`,
		"\n1. e4 {\n} e5\n2. Ke3 d5 1-0" + next: `line 4: 2. "Ke3": the king can't move to e3 | d4 *`,
		"1. e4 d5 2. d5" + next:                 `line 1: 2. "d5": no pawn can move to d5 | d4 *`,
		"1. Nf3 a6 2. d3 a5 3. Nd2":             `line 1: 3. "Nd2": which one: Nbd2 or Nfd2?`,
		"1. e4 f5 2. Qh5+ --":                   `line 1: 2... "--": a side that is in check can't pass`,
		"1. e4\n{oops e5 *" + next:              "line 2: this comment is never closed | d4 *",
		"1. e4\n(1. d4 e5 *" + next:             "line 2: this variation is never closed | d4 *",
		`[Variant "Atomic"] 1. e4 *` + next:     `line 1: the variant "Atomic" is not supported | d4 *`,
		`[FEN "8/8/8/8/8/8/8/8"] *` + next:      "line 1: impossible position: white has 0 kings | d4 *",

		"1. e4 " + strings.Repeat("(", 1000) + strings.Repeat(")", 1000): "e4 *",
		"1. e4 " + strings.Repeat("(", 1001) + next:                      "line 1: variations are nested over 1000 deep | d4 *",
		"1. " + strings.Repeat("-- ", 20_001) + next:                     "line 1: a game has at most 20000 plies | d4 *",
		strings.Repeat(`[A "b"]`, 201):                                   "line 1: a game has at most 200 tags",
	} {
		if got := summary(readAll(t, text)); got != want {
			t.Errorf("%.80q\n got %s\nwant %s", text, got, want)
		}
	}
}

type endless struct{}

func (endless) Read(b []byte) (int, error) { return len(b), nil }

func TestAFileHasALimit(t *testing.T) {
	if _, err := Read(endless{}); err == nil || !strings.Contains(err.Error(), "256 MB") {
		t.Errorf("got %v", err)
	}
}

func TestStepsHaveCommentsAndTimes(t *testing.T) {
	steps := readAll(t, "[TimeControl \"60+2\"] {Hi\x1b} 1. e4 {[%clk 0:01:00]} e5 {[%timestamp 15]} 2. d4 {[%eval #-3] Bold. [%clk\n0:00:55.5]} (2. c3 $1 {[%clk 9]})")[0].Steps()
	var got []string
	for _, s := range steps {
		got = append(got, fmt.Sprintf("%d %d %s %s", s.Clock, s.Think, s.Eval, s.Comment))
	}
	if want := []string{"60000 -1  Hi\ufffd", "60000 0  ", "-1 1500  ", "55500 6500 #-3 Bold. (2. c3 )"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRealFilesReachTheirPositions(t *testing.T) {
	folder := os.Getenv("PAWNTERM_PGN")
	testenv.Need(t, folder != "", "PAWNTERM_PGN, a folder of PGN files")
	read := func(name string) []byte {
		file, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	var expected map[string]struct {
		Mainlines []struct {
			Plies int
			FEN   string `json:"final_fen"`
		}
	}
	if err := json.Unmarshal(read("expected.json"), &expected); err != nil || len(expected) == 0 {
		t.Fatalf("no expectations: %v", err)
	}
	for name, file := range expected {
		games := readAll(t, string(read(name)))
		if len(games) != len(file.Mainlines) {
			t.Fatalf("%s has %d games", name, len(games))
		}
		for i, want := range file.Mainlines {
			g, steps := games[i], games[i].Steps()
			if g.Err != nil || g.Plies != want.Plies || g.End.FEN() != want.FEN || len(steps) != want.Plies+1 || steps[want.Plies].Position.FEN() != want.FEN {
				t.Errorf("%s, game %d: %d plies to %s, %v", name, i+1, g.Plies, g.End.FEN(), g.Err)
			}
		}
	}
}

func randomGame(seed uint64, plies int) (text string, end *board.Position) {
	chance, p := rand.New(rand.NewPCG(seed, 0)), board.Start()
	var moves []board.Move
	for ; p.Ply() < plies && len(p.Legal()) > 0; p, _ = p.After(moves[p.Ply()]) {
		moves = append(moves, p.Legal()[chance.IntN(len(p.Legal()))])
	}
	return "[Event \"?\"]\n\n" + strings.Join(Line(board.Start(), moves), " ") + " *\n\n", p
}

func TestRandomGamesReadBack(t *testing.T) {
	for seed := range uint64(30) {
		text, end := randomGame(seed, 300)
		if g := readAll(t, text)[0]; g.Err != nil || g.End.FEN() != end.FEN() {
			t.Fatalf("seed %d: got %s, %v", seed, g.End.FEN(), g.Err)
		}
	}
}

func TestOurOwnExportReadsBack(t *testing.T) {
	table := sitDown(t, `a "b" \`, "Zoë", protocol.TimeControl{Initial: 60_000})
	table.play("e4 e5 Qh5 Nc6", 1000)
	export := func() *Game {
		notes := []Note{2: {Glyph: "?!", Eval: "-0.3", Comment: "Too early.", Better: []board.Move{{From: 6, To: 21}}}}
		return readAll(t, string(Annotated(table.game, time.Time{}, Annotations{By: "me", Notes: notes})))[0]
	}
	g := export()
	if step := g.Steps()[3]; summary([]*Game{g}) != `a "b" \ e4 e5 Qh5?! Nc6 *` || step.Eval != "-0.3" || step.Comment != "Too early. (2. Nf3)" || !g.MayGoOn() {
		t.Errorf("got %s, %+v", summary([]*Game{g}), step)
	}
	if table.do(protocol.White, protocol.OpResign); export().MayGoOn() {
		t.Error("a resigned game may go on")
	}
}

func FuzzRead(f *testing.F) {
	f.Add("[White \"a\\\"]\n[FEN \"4k3/P7/8/8/8/8/8/4K2R w K - 0 1\"]\n1. a8=Q+ {[%clk 0:01:02]} (1. O-O $1 --) Kd7!? ; x\n2. Z0 1-0")
	f.Add("1. e4 d5 2. exd5 {a {b} \\} g8f6\n[Event \"\"]")
	f.Fuzz(func(t *testing.T, text string) {
		games, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		for g := range games {
			steps := g.Steps()
			if g.Err == nil && (len(steps) != g.Plies+1 || steps[g.Plies].Position.FEN() != g.End.FEN()) {
				t.Errorf("%d steps for %d plies to %s", len(steps), g.Plies, g.End.FEN())
			}
		}
	})
}

func BenchmarkRead100Games(b *testing.B) {
	var text strings.Builder
	for seed := range uint64(100) {
		game, _ := randomGame(seed, 80)
		text.WriteString(game)
	}
	for b.Loop() {
		readAll(b, text.String())
	}
}
