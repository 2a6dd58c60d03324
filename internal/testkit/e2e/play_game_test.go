//go:build unix

package e2e

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// playUnhurried has the largest pause budget, for a script that can't answer a suspension.
const playUnhurried = "60+0"

func TestPlayToMate(t *testing.T) {
	t.Parallel()
	g := newPlayPair(t)
	if v := g.mate(); v.White != "ada" || v.Black != "bo" {
		t.Errorf("%+v", v)
	}
	for _, p := range g.both() {
		p.wantNo("error")
		p.wantNo("move")
	}
}

func TestPlayInOneHome(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"ada", "bo"} {
		home := newPlayHome(t, "ada")
		playBetween(home, home.as(name), "").mate()
	}
}

func TestPlayEndings(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ moves, line, want string }{
		"resign":     {"e4 e5", "/resign", "final 0-1 resignation"},
		"abort":      {"e4", "/abort", "canceled * aborted"},
		"leave":      {"e4 e5", "/leave", "canceled * left"},
		"repetition": {"Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", "Ng8", "final 1/2-1/2 threefold"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newPlayPair(t)
			g.move(strings.Fields(c.moves)...)
			g.mover().send(c.line)
			g.wantClosed(c.want, 1)
		})
	}
}

func TestPlayFlagFalls(t *testing.T) {
	t.Parallel()
	ada, bo := newPlayHome(t, "ada"), newPlayHome(t, "bo")
	g := &playPair{TB: t, black: bo.play("--accept", "--engine", "builtin", "--move-time", "1ms")}
	g.white = ada.play(g.black.addr(), "--color", "white", "--time", "3s+0")
	g.white.send("e4")
	g.wantClosed("final 0-1 timeout", 1)
}

func TestPlayOffers(t *testing.T) {
	t.Parallel()
	g := newPlayPair(t)
	offer := func(kind, answer string) {
		g.white.send("/" + kind)
		if e := g.black.await("offer"); e.Kind != kind || e.By != "white" {
			t.Errorf("got %s", e.Line)
		}
		g.black.send(answer)
	}
	g.white.wantRefused("/accept", "no offer")
	g.move("e4", "e5", "Qh5")
	g.black.wantRefused("/abort", "not now")
	offer("takeback", "/decline")
	g.white.await("offer_declined")
	g.move("Nc6", "Qxf7")
	offer("takeback", "/accept")
	for _, p := range g.both() {
		if g.plies = p.await("takeback").Ply; g.plies != 4 {
			t.Fatalf("%d plies remain", g.plies)
		}
	}
	g.move("Bc4")
	offer("draw", "/decline")
	g.white.await("offer_declined")
	g.move("g6", "Qf3")
	offer("draw", "/accept")
	want := strings.Fields("e2e4 e7e5 d1h5 b8c6 f1c4 g7g6 h5f3")
	if v := g.wantClosed("final 1/2-1/2 agreement", 1)[0]; !slices.Equal(v.Moves, want) {
		t.Errorf("the moves are %v", v.Moves)
	}
}

func TestPlayChat(t *testing.T) {
	t.Parallel()
	g := newPlayPair(t)
	g.white.send("/SAY Grüß dich, \"Bo\" \x1b[2J\u202e!")
	if e := g.black.await("chat"); e.From != "ada" || !strings.HasPrefix(e.Text, `Grüß dich, "Bo"`) || strings.ContainsAny(e.Text, "\x1b\u202e") {
		t.Errorf("got %s", e.Line)
	}
	g.white.wantRefused("/say "+strings.Repeat("x", 501), "500 bytes")
	g.black.send("/mute")
	g.black.hear("chat is off")
	g.white.send("/say unheard")
	g.move("e4", "e5")
	g.black.wantNo("chat")
}

func TestPlaySloppyLines(t *testing.T) {
	t.Parallel()
	g := newPlayPair(t)
	g.move("\uFEFF1. E4\r", "\r\n \t\n  e7-e5 \r", "nf3!?", "NC6", "♗b5", "a6")
	g.white.wantRefused(strings.Repeat("e4", 4<<20), "4096 bytes")
	g.white.wantRefused("\x00\xff\x1b[2J", "not a move")
	g.white.wantRefused("Ke3", "king")
	g.white.wantRefused("/nonsense", "/nonsense is not a command", "/help")
	g.move("0-0")
	_, err := g.black.stdin.Write([]byte(" /Resign")) // with no end of line
	g.black.must(err)
	g.black.must(g.black.stdin.Close())
	g.wantClosed("final 1-0 resignation", 1)
	g.white.wantNo("error")
}

func TestPlayGoesOnPastTheEndOfStdin(t *testing.T) {
	t.Parallel()
	g := &playPair{TB: t, black: newPlayHome(t, "bo").play("--accept")}
	g.black.send(playMovesOf(playOpera[1:])...)
	g.black.must(g.black.stdin.Close())
	g.white = newPlayHome(t, "ada").play(g.black.addr(), "--color", "white", "--time", playUnhurried)
	g.white.send(playMovesOf(playOpera)...)
	g.white.must(g.white.stdin.Close())
	g.wantClosed(playWhiteMates, 1)
}

func TestPlayGoesOnPastAClosedStdout(t *testing.T) {
	t.Parallel()
	g := newPlayPair(t, "--time", playUnhurried)
	g.black.must(g.black.stdout.Close())
	g.black.send(playMovesOf(playOpera[1:])...)
	g.white.send(playMovesOf(playOpera)...)
	g.white.wantEnd(playWhiteMates)
	g.black.wantExit(0)
	wantSameClosedGames(g.white.playHome, g.black.playHome, 1)
}

func TestPlayGoesOnAndStopsWhileNobodyReadsStdout(t *testing.T) {
	t.Parallel()
	white := newPlayHome(t, "ada").play("--accept")
	unread, stdout, err := os.Pipe()
	white.must(err)
	defer unread.Close()
	black := newPlayHome(t, "bo").command("play", "--json", white.addr(), "--color", "black", "--engine", "builtin", "--move-time", "1ms")
	black.Stdin, black.Stdout = strings.NewReader(strings.Repeat("/help\n", 1000)), stdout
	white.must(black.Start())
	defer black.Process.Kill() //nolint:errcheck // it has ended, unless the test fails
	white.must(stdout.Close())
	white.send("e4")
	white.awaitPly(2)
	white.must(black.Process.Signal(syscall.SIGTERM))
	white.awaitLink(false)
	if _ = black.Wait(); black.ProcessState.ExitCode() != 1 {
		t.Errorf("%s", black.ProcessState)
	}
}

func TestPlayPlainSpeaksAGame(t *testing.T) {
	t.Parallel()
	bo := newPlayHome(t, "bo").start("play", "--plain")
	_, addr, _ := strings.Cut(bo.hear("You are bo").Line, "listening on ")
	addr, _, _ = strings.Cut(addr, ". ")
	ada := newPlayHome(t, "ada").play(addr, "--color", "white", "--time", "60+2")
	wantWords(t, bo.hear("ada challenges you").Line, "60 minutes plus 2 seconds a move", "You would play black", "SHA256:", "/accept")
	bo.send("/accept")
	bo.hear("You play black against ada")
	ada.send("f3", "g4")
	bo.hear("ada: pawn f2 to f3. Your move, with 60 minutes")
	bo.send("e5")
	bo.hear("ada: pawn g2 to g4")
	ada.send("/draw", "/say oops")
	bo.hear("ada offers a draw. Type /accept or /decline.")
	bo.hear("ada says: oops")
	bo.send("/board", "/clock", "qh4")
	bo.hear("Black: king e8; queen d8")
	bo.hear("White, ada: ")
	bo.hear("You: queen d8 to h4, checkmate.")
	bo.hear("bo wins by checkmate.")
	bo.wantExit(0)
	if said := bo.transcript(); strings.ContainsAny(said, "\x1b{") {
		t.Errorf("not plain:\n%s", said)
	}
}
