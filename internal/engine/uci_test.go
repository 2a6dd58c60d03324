package engine

import (
	"context"
	"errors"
	"strings"
	"testing"

	"pawnterm/clocks"
	"pawnterm/internal/testkit/testenv"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

func stockfish(t *testing.T) Engine {
	t.Helper()
	testenv.Program(t, "stockfish")
	e, err := Setup{Command: "stockfish"}.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	return e
}

func TestStockfish(t *testing.T) {
	t.Parallel()
	e := stockfish(t)
	if !strings.HasPrefix(e.Name(), "Stockfish") {
		t.Errorf("its name is %q", e.Name())
	}
	checkScores(t, e, 200)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Move(ctx, Request{Position: board.Start(), MoveTime: ample}); !errors.Is(err, context.Canceled) {
		t.Errorf("a canceled search gave %v", err)
	}
	onClock := func(p *board.Position) board.Move {
		m, err := e.Move(t.Context(), Request{Position: p, Clocks: [2]clocks.Millis{300, 300}})
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	if end := playOut(t, board.Start(), 20, [2]mover{onClock, moverOf(t, e, 5)}); end.Ply() != 20 && end.Ending() == 0 {
		t.Errorf("stopped at %s", moves(end))
	}
}

func TestOpenNamesWhatIsMissing(t *testing.T) {
	for command, want := range map[string]string{"": "empty", "no-such-engine --fast": "not found"} {
		if _, err := (Setup{Command: command}).Open(t.Context()); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "builtin") {
			t.Errorf("%q gave %v", command, err)
		}
	}
}

func TestWords(t *testing.T) {
	if got := strings.Join(words(` "C:\My Engines\lc0.exe"  -w 'a b' c`), "|"); got != `C:\My Engines\lc0.exe|-w|a b|c` {
		t.Errorf("got %s", got)
	}
}

func TestParseScore(t *testing.T) {
	for line, want := range map[string]string{
		"info depth 9 multipv 1 score cp 35 nodes 9 pv e7e5": "-0.35",
		"info score cp -20 upperbound":                       "+0.20",
		"info score mate 3":                                  "#-3",
		"info score mate -2":                                 "#2",
		"info score cp 31000":                                "-99.99",
		"info multipv 2 score cp 35":                         "",
		"info string score cp 35":                            "",
		"info score cp":                                      "",
		"info score cp many":                                 "",
	} {
		if score, ok := parseScore(strings.Fields(line), protocol.Black); ok != (want != "") || ok && score.String() != want {
			t.Errorf("%q: got %v, %v, want %q", line, score, ok, want)
		}
	}
}

func FuzzEngineOutput(f *testing.F) {
	f.Add("info depth 9 multipv 1 score cp 35 pv e7e5")
	f.Add("info score mate -2")
	f.Add("e2e4 ponder e7e5")
	f.Fuzz(func(t *testing.T, line string) {
		fields := strings.Fields(line)
		if s, ok := parseScore(fields, protocol.White); ok && (s.MateIn < 0 || s.Mate != (max(s.Centipawns, -s.Centipawns) >= Decisive)) {
			t.Errorf("score %+v", s)
		}
		parseOffer(fields)
		if m, err := parseBestMove(fields, board.Start()); err == nil && board.Start().Why(m) != nil {
			t.Errorf("illegal move %v", m)
		}
	})
}

func TestCastlingAsKingTakesRook(t *testing.T) {
	for text, want := range map[string]string{"e1h1": "e1g1", "e1a1": "e1c1", "e1g1": "e1g1"} {
		if m, err := parseBestMove([]string{text}, fen(t, "4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1")); err != nil || m.UCI() != want {
			t.Errorf("%s: got %v, %v", text, m, err)
		}
	}
}

func TestParseOption(t *testing.T) {
	if o, err := ParseOption(" Skill  Level = a=b "); err != nil || o != (Option{"Skill Level", "a=b"}) {
		t.Errorf("got %v, %v", o, err)
	}
	for _, text := range []string{"Threads", "=2", "Threads=2\nquit"} {
		if _, err := ParseOption(text); err == nil {
			t.Errorf("%q passed", text)
		}
	}
}
