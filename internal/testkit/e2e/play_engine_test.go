//go:build unix

package e2e

import (
	"flag"
	"os/exec"
	"strconv"
	"testing"

	"pawnterm/internal/testkit/ptytest"
	"pawnterm/internal/testkit/testenv"
)

var playStockfishGames = flag.Int("stockfish-games", 0, "play this many Stockfish games, each engine managing its own clock")

func TestPlayStockfishAgainstStockfish(t *testing.T) {
	t.Parallel()
	games := max(1, *playStockfishGames)
	flags := []string{"--engine", testenv.Program(t, "stockfish"), "--time", "10s+0.1", "--games", strconv.Itoa(games)}
	if *playStockfishGames == 0 {
		flags = append(flags, "--move-time", "5ms")
	}
	g := newPlayPair(t, flags...)
	for range games {
		for _, p := range g.both() {
			for p.awaitMatch("a move or the end", func(e *playEvent) bool { return e.Event == "move" || e.Event == "end" }).Event == "move" {
				p.wantNo("error")
			}
		}
	}
	for _, p := range g.both() {
		p.wantExit(0)
	}
	for _, v := range wantSameClosedGames(g.white.playHome, g.black.playHome, games) {
		t.Logf("%s %s after %d plies; clocks %d and %d ms, pause budget %d ms", v.Result, v.Termination, len(v.Moves), v.WhiteMs, v.BlackMs, v.PauseLeft)
		if v.State != "final" {
			t.Errorf("%+v", v)
		}
	}
}

func (h *playHome) solo(args ...string) *playProcess {
	return h.start(append([]string{"solo", "--json", "--color", "white", "--move-time", "10ms"}, args...)...)
}

// resignAt ends a solo game once the engine has played that ply.
func (p *playProcess) resignAt(ply int) {
	p.Helper()
	p.awaitPly(ply)
	p.send("/resign")
	p.wantEnd("final 0-1 resignation")
}

func TestSoloIsResumedAfterAKill(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"builtin", "stockfish"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home, engine := newPlayHome(t, "ada"), name
			if name != "builtin" {
				engine = testenv.Program(t, name)
			}
			p := home.solo("--engine", engine)
			p.send("Nf3")
			p.awaitPly(2)
			p.kill()
			p = home.solo("--resume", "--engine", engine)
			p.send("Ng1")
			p.awaitPly(3)
			p.kill()
			p = home.play("--resume")
			p.send("Nf3")
			p.resignAt(6)
			p.wantExit(0)
			wantSameClosedGames(home, home, 1)
		})
	}
}

func TestSoloSeriesAndOffers(t *testing.T) {
	t.Parallel()
	home := newPlayHome(t, "ada")
	p := home.solo("--games", "2")
	p.send("e4")
	p.awaitPly(2)
	p.send("/draw")
	p.await("offer_declined")
	p.send("/takeback")
	p.await("takeback")
	p.send("d4")
	p.resignAt(2)
	p.hear(`"color":"black","opponent":"builtin"`)
	p.send("/resign")
	p.wantExit(0)
	wantSameClosedGames(home, home, 2)
}

// faultyEngine greets like a UCI engine, and runs a shell command when it should move.
func (h *playHome) faultyEngine(onGo string) string {
	return "sh '" + h.write("engine.sh", `while read -r word rest; do case $word in
uci) echo "id name Faulty"; echo uciok;; isready) echo readyok;; quit) exit;; go) `+onGo+`;;
esac; done`) + "'"
}

func TestPlayFaultyEngineLeavesTheGameOpen(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ onGo, cause string }{
		"dies":   {"exit 3", "exit status 3"},
		"hangs":  {":", "hung"},
		"cheats": {"echo bestmove e2e8", "e2e8"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ada := newPlayHome(t, "ada")
			g := &playPair{TB: t, black: newPlayHome(t, "bo").play("--accept")}
			g.white = ada.play(g.black.addr(), "--color", "white", "--engine", ada.faultyEngine(c.onGo), "--move-time", "10ms")
			wantWords(t, g.white.await("error").Message, c.cause)
			g.white.wantExit(1, c.cause, "play --resume")
			g.resume(g.white)
			g.mate()

			alone := newPlayHome(t, "cy")
			p := alone.solo("--engine", alone.faultyEngine(c.onGo))
			p.send("e4")
			p.wantExit(1, c.cause, "solo --resume")
			alone.solo("--resume").resignAt(2)
		})
	}
}

func TestPlayEngineRunsAsABackgroundJob(t *testing.T) {
	t.Parallel()
	white, bo := newPlayHome(t, "ada").play("--accept"), newPlayHome(t, "bo")
	job := bo.command("play", "--plain", white.addr(), "--color", "black", "--engine", "builtin", "--move-time", "1ms")
	shell := ptytest.Run(t, exec.Command("sh", append([]string{"-mc", `"$@" & wait $!`, "sh"}, job.Args...)...), ptytest.Options{Width: 80, Height: 24})
	white.send("e4")
	white.resignAt(2)
	shell.WaitExit(0)
}
