//go:build unix

package e2e

import (
	"os"
	"slices"
	"syscall"
	"testing"
	"time"

	"pawnterm/internal/testkit/netns"
)

// resume brings a dead process back, and returns the moves that it still had.
func (g *playPair) resume(dead *playProcess) []string {
	g.Helper()
	back, other := dead.play("--resume"), g.white
	if dead == g.white {
		g.white, other = back, g.black
	} else {
		g.black = back
	}
	start := back.await("start")
	if start.Opponent != other.name {
		g.Fatalf("%s resumed %s", back.name, start.Line)
	}
	return start.Moves
}

// killTenTimes kills each side in turn: at rest, as it moves, and as the other's move arrives.
func (g *playPair) killTenTimes() {
	for kill := range 10 {
		g.move(playOpera[g.plies])
		g.move(playOpera[g.plies])
		mover, victim, midMove := g.mover(), g.both()[kill/2%2], kill%5 != 0
		if midMove {
			mover.send(playOpera[g.plies])
			time.Sleep(time.Duration(kill*kill) * 40 * time.Microsecond)
		}
		victim.kill()
		shown := victim.take(func(e *playEvent) bool { return e.Event == "move" && e.Ply > g.plies }) != nil
		switch kept := len(g.resume(victim)); {
		case kept < g.plies && victim != mover || kept < g.plies-1 || shown && victim == mover && kept == g.plies:
			g.Fatalf("kill %d: %s lost a move, and kept %d", kill, victim.name, kept)
		case kept > g.plies:
			g.moved(g.both()[kill/2%2])
		case midMove && victim != mover:
			g.moved()
		default:
			if kept < g.plies { // the opponent's move was on screen before it was on disk
				g.mover().await("move")
			}
			g.move(playOpera[g.plies])
		}
	}
	g.mate()
}

// Every restart has a new port, and nothing announces it.
func TestPlayClosesAfterTenKills(t *testing.T) {
	t.Parallel()
	newPlayPair(t).killTenTimes()
}

func TestPlayClosesAfterTenKillsInOneHome(t *testing.T) {
	t.Parallel()
	home := newPlayHome(t, "ada")
	playBetween(home, home.as("bo"), "").killTenTimes()
}

func TestPlayClosesAfterTenKillsOnALAN(t *testing.T) {
	t.Parallel()
	hosts := netns.ForTest(t, 2).Hosts
	playBetween(playHomeOn(t, "ada", hosts[0]), playHomeOn(t, "bo", hosts[1]), "bo").killTenTimes()
}

func TestPlayClosesAfterAKillAtTheEnd(t *testing.T) {
	t.Parallel()
	g := newPlayPair(t)
	g.move("f3", "e5", "g4")
	g.white.kill()
	g.black.send("Qh4")
	g.black.await("ending")
	g.resume(g.white)
	g.wantClosed("final 0-1 checkmate", 1)
}

func TestPlayBothStoppedResumeByAddress(t *testing.T) {
	t.Parallel()
	g := newPlayPair(t)
	g.move(playOpera[:4]...)
	g.white.signal(syscall.SIGTERM)
	g.black.signal(syscall.SIGHUP)
	for _, p := range g.both() {
		p.wantExit(1, "still open", "play --resume")
	}
	g.black = g.black.play("--resume")
	g.white = g.white.play("--resume", g.black.addr())
	g.mate()
	g.white.play("--resume").wantExit(1, "no unfinished game")
}

func TestPlayOneProcessForASeat(t *testing.T) {
	t.Parallel()
	g := newPlayPair(t)
	g.move(playOpera[:2]...)
	g.white.play("--resume").wantExit(1, "another")
	g.white.kill()
	rivals := []*playProcess{g.white.play("--resume"), g.white.play("--resume")}
	select {
	case <-rivals[0].exited:
		slices.Reverse(rivals)
	case <-rivals[1].exited:
	case <-time.After(playPatience):
	}
	rivals[1].wantExit(1, "another")
	g.white = rivals[0]
	g.mate()
}

func TestPlayRestoredBackupSignsNothingMore(t *testing.T) {
	t.Parallel()
	g, backup := newPlayPair(t), newPlayHome(t, "ada")
	g.move(playOpera[:2]...)
	g.white.kill()
	backup.must(os.CopyFS(backup.dir, os.DirFS(g.white.dir)))
	backup.must(os.Chmod(backup.dir+"/device_key", 0o600))
	g.resume(g.white)
	g.move(playOpera[2])
	g.move(playOpera[3])
	g.white.kill()

	// In the backup it is White's turn, and another third move would fork if it got out.
	restored := backup.play("--resume")
	restored.send("Qh5")
	restored.wantExit(1, "backup")
	backup.play("--resume").wantExit(1, "no unfinished game")
	g.resume(g.white)
	g.mate()
}

func TestPlayStoppedProcessIsAPause(t *testing.T) {
	t.Parallel()
	g := newPlayPair(t)
	for _, stopped := range g.both() {
		for range 5 {
			g.move(playOpera[g.plies])
		}
		stopped.signal(syscall.SIGSTOP) // White as the other moves, then Black on its own turn
		g.mover().send(playOpera[g.plies])
		time.Sleep(1500 * time.Millisecond)
		stopped.signal(syscall.SIGCONT)
		g.moved()
		g.move(playOpera[g.plies])
		g.move(playOpera[g.plies])
	}
	if v := g.mate(); v.PauseLeft >= 5000 && g.white.take(playNamed("suspended")) == nil {
		t.Errorf("the pause budget paid nothing: %+v", v)
	}
}
