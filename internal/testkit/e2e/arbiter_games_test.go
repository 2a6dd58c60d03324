//go:build unix

package e2e

import (
	"context"
	"syscall"
	"testing"
	"time"

	"pawnterm/internal/testkit/crowd"
	"pawnterm/internal/testkit/netns"
)

func hallOfTwo(t *testing.T) (arbiter *hallArbiter, ada, bo *hallMachine) {
	t.Parallel()
	arbiter = hallServe(hallLocal(t))
	return arbiter, arbiter.enrol(hallLocal(t), "ada"), arbiter.enrol(hallLocal(t), "bo")
}

func TestArbiterRulesAKilledPlayerAbandoned(t *testing.T) {
	arbiter, ada, bo := hallOfTwo(t)
	g := hallStart(ada, bo, "", "--mode", "online", "--rated", "--time", "2+0")
	g.move("e4", "e5", "Nf3")
	g.players[1].kill()
	g.players[0].wantEnd("1-0", "abandoned")
	g.players[0].wantExit()
	ada.wantVerified("1-0", "abandoned")
	if accounts := arbiter.listing("arbiter", "accounts"); accounts[0].Name != "ada" || accounts[0].Wins != 1 || accounts[1].Losses != 1 {
		t.Errorf("the accounts: %+v", accounts)
	}
	back := bo.play("--resume")
	back.wantEnd("1-0", "abandoned")
	back.wantExit()
}

func TestArbiterFlagsAnOnlinePlayer(t *testing.T) {
	_, ada, bo := hallOfTwo(t)
	g := hallStart(ada, bo, "", "--mode", "online", "--time", "3s+0")
	g.move("e4", "e5")
	for _, p := range g.players {
		p.wantEnd("0-1", "timeout")
		p.wantExit()
		p.wantVerified("0-1", "timeout")
	}
}

func TestArbiterCarriesGamesOnIsolatedWiFi(t *testing.T) {
	for _, mode := range []string{"online", "hybrid", "offline"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			hosts := netns.ForTest(t, 3).Hosts
			on := func(i int) *hallMachine { return &hallMachine{T: t, home: t.TempDir(), run: hosts[i].Command} }
			arbiter := hallServe(on(0))
			arbiter.must(hosts[1].Block(hosts[2]))
			arbiter.must(hosts[1].BlockMulticast())
			arbiter.must(hosts[2].BlockMulticast())
			g := hallStart(arbiter.enrol(on(1), "ada"), arbiter.enrol(on(2), "bo"), "bo", "--mode", mode, "--rated")
			g.move("f3", "e5")
			g.mate()
			if game := arbiter.onlyGame(); !game.Rated || !game.Closed || len(game.Reported) != 2 {
				t.Errorf("the arbiter has %+v", game)
			}
		})
	}
}

func TestArbiterTakesOverWhenTheDirectPathFails(t *testing.T) {
	for _, mode := range []string{"online", "hybrid"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			hosts := netns.ForTest(t, 3).Hosts
			on := func(i int) *hallMachine { return &hallMachine{T: t, home: t.TempDir(), run: hosts[i].Command} }
			arbiter, ada := hallServe(on(0)), on(1)
			ada.output("join", "--name", "ada") // by mDNS
			g := hallStart(ada, arbiter.enrol(on(2), "bo"), hosts[2].Addr, "--mode", mode)
			g.move("f3", "e5")
			arbiter.must(hosts[1].Block(hosts[2]))
			g.mate()
		})
	}
}

func TestArbiterKilledInAHybridGameGetsItLater(t *testing.T) {
	arbiter, ada, bo := hallOfTwo(t)
	g := hallStart(ada, bo, "", "--mode", "hybrid", "--rated")
	g.move("f3", "e5")
	arbiter.eventually("the game is anchored", func() bool { return arbiter.onlyGame().State == "pending" })
	arbiter.process.Kill()
	g.mate()
	if !ada.listing("games")[0].AwaitingUpload {
		t.Error("`games` does not show that the game waits")
	}
	ada.play()
	arbiter.start()
	ada.eventually("the game is uploaded", func() bool { return !ada.listing("games")[0].AwaitingUpload })
	if game := arbiter.onlyGame(); game.Result != "0-1" || !game.Rated || !game.Closed {
		t.Errorf("the arbiter has %+v", game)
	}
}

func TestArbiterSavesARevokedDevicesGameUnrated(t *testing.T) {
	arbiter, ada, bo := hallOfTwo(t)
	g := hallStart(ada, bo, "", "--mode", "hybrid", "--rated")
	g.move("f3", "e5")
	arbiter.output("arbiter", "revoke", "bo")
	g.mate()
	if game := arbiter.onlyGame(); game.Result != "0-1" || game.Rated || string(game.Rating) != `"revoked"` || len(game.Reported) != 2 {
		t.Errorf("the arbiter has %+v", game)
	}
	for _, account := range arbiter.listing("arbiter", "accounts") {
		if string(account.Rating) != "1500" {
			t.Errorf("%s is rated %s", account.Name, account.Rating)
		}
	}
}

// The arbiter is away for longer than White's whole clock and grace.
func TestArbiterChargesItsDowntimeToNobody(t *testing.T) {
	const downtime = 9 * time.Second
	for name, outage := range map[string]func(*hallArbiter){
		"kill -9": func(a *hallArbiter) {
			a.process.Kill()
			time.Sleep(downtime)
			a.start()
		},
		"SIGSTOP": func(a *hallArbiter) {
			a.must(a.process.Process.Signal(syscall.SIGSTOP))
			time.Sleep(downtime)
			a.must(a.process.Process.Signal(syscall.SIGCONT))
		},
	} {
		t.Run(name, func(t *testing.T) {
			arbiter, ada, bo := hallOfTwo(t)
			g := hallStart(ada, bo, "", "--mode", "online", "--time", "7s+0")
			g.move("f3", "e5")
			arbiter.eventually("the game is anchored", func() bool { return arbiter.onlyGame().State == "pending" })
			outage(arbiter)
			time.Sleep(time.Second)
			g.mate()
			if game := arbiter.onlyGame(); game.Termination != "checkmate" {
				t.Errorf("the arbiter has %+v", game)
			}
		})
	}
}

func TestArbiterKilledUnderLoadLosesNoReceipt(t *testing.T) {
	t.Parallel()
	const games, plies, kills = 30, 60, 5
	arbiter := hallServe(hallLocal(t))
	ctx, cancel := context.WithTimeout(t.Context(), 2*hallPatience)
	defer cancel()
	// With no pause between moves, each kill lands among commits.
	players, err := crowd.Gather(ctx, arbiter.process.Identity, games, plies, time.Millisecond)
	arbiter.must(err)
	done := make(chan error, 1)
	go func() {
		_, err := players.Play(ctx)
		done <- err
	}()
	for kill := 1; kill <= kills; kill++ {
		for len(players.Latencies()) < kill*games*plies/(kills+2) && ctx.Err() == nil {
			time.Sleep(2 * time.Millisecond)
		}
		arbiter.process.Kill()
		arbiter.start()
	}
	arbiter.must(<-done)
	arbiter.must(players.Audit(ctx))
}

func TestArbiterStopsCleanlyOnSIGTERM(t *testing.T) {
	arbiter, ada, bo := hallOfTwo(t)
	g := hallStart(ada, bo, "", "--mode", "online")
	g.move("f3", "e5")
	arbiter.must(arbiter.process.Process.Signal(syscall.SIGTERM))
	arbiter.must(arbiter.process.Wait())
	arbiter.start()
	g.mate()
}

func TestArbiterKeepsAGameThatASignalPutAside(t *testing.T) {
	arbiter, ada, bo := hallOfTwo(t)
	g := hallStart(ada, bo, "", "--mode", "online")
	g.move("f3", "e5")
	arbiter.must(arbiter.process.Process.Signal(syscall.SIGTERM))
	arbiter.must(arbiter.process.Wait())
	g.players[1].kill()
	white := g.players[0]
	white.await("notice") // that the arbiter can't be reached
	white.must(white.cmd.Process.Signal(syscall.SIGTERM))
	if _ = white.wait(); white.cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("with the game still open: %v", white.cmd.ProcessState)
	}
	arbiter.start()
	g.players = [2]*hallPlayer{ada.play("--resume"), bo.play("--resume")}
	for _, p := range g.players {
		p.await("start")
	}
	g.mate()
}
