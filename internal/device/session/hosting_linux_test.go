package session_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/device/session"
	"pawnterm/internal/store"
	"pawnterm/internal/testkit/ptytest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/ui"
	"pawnterm/ui/term"
)

// depths pairs what a terminal says of itself with the only kinds of colour code that it may be sent.
var depths = []struct {
	env               []string
	indexed, trueTone bool
}{
	{env: []string{"TERM=xterm-256color", "COLORTERM=truecolor"}, trueTone: true},
	{env: []string{"TERM=xterm-256color"}, indexed: true},
	{env: []string{"TERM=xterm"}},
}

// guest is a session with its own store and its own screens on its own pty.
type guest struct {
	user
	terminal *ptytest.Terminal
	depth    int
}

func host(t *testing.T, number int) guest {
	cfg := configOf(fmt.Sprint("guest", number))
	games, err := store.Open(filepath.Join(t.TempDir(), "home"))
	must(t, err)
	t.Cleanup(func() { must(t, games.Close()) })
	cfg.Store, cfg.Device.AutoAccept = games, true
	cfg.Device.SlowLink = 60 * clocks.Second // a loaded machine is a slow link
	g := guest{user: start(t, cfg, session.Goal{}), depth: number % len(depths)}
	env := depths[g.depth].env
	g.terminal, err = ptytest.Open(ptytest.Options{Width: 80 + number, Height: 24 + number%7, Env: env})
	must(t, err)
	t.Cleanup(g.terminal.Close)
	ctx, stop := context.WithCancel(context.Background())
	shown := make(chan error)
	go func() {
		shown <- ui.Run(ctx, term.OnFiles(g.terminal.File(), g.terminal.File(), env), ui.Options{Node: g.Session})
	}()
	t.Cleanup(func() {
		stop()
		must(t, <-shown)
	})
	return g
}

// playFoolsMate types each move on the mover's terminal, and reads the result on both.
func playFoolsMate(white, black guest) error {
	players := []guest{white, black}
	for ply, move := range []string{"f3", "e5", "g4", "Qh4"} {
		mover := players[ply%2]
		if _, err := mover.terminal.Await("the turn", func(s ptytest.Screen) bool { return strings.Contains(s.Title(), "Your turn") }); err != nil {
			return err
		}
		mover.terminal.Type(move + "\r")
	}
	for _, g := range players {
		if _, err := g.terminal.Await("the result", func(s ptytest.Screen) bool { return strings.Contains(s.Title(), "by checkmate") }); err != nil {
			return err
		}
	}
	return nil
}

func openFiles(t *testing.T) int {
	files, err := os.ReadDir("/proc/self/fd")
	must(t, err)
	return len(files)
}

func hostGames(t *testing.T, count int) {
	var guests []guest
	for number := range 2 * count {
		guests = append(guests, host(t, number))
	}
	var playing sync.WaitGroup
	for i := range count {
		white, black := guests[2*i], guests[2*i+1]
		addr := black.addr()
		playing.Go(func() {
			err := <-white.Submit(view.ChallengePeer{Peer: addr, Terms: longGame()})
			if err == nil {
				err = playFoolsMate(white, black)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	if playing.Wait(); t.Failed() {
		return
	}
	for number, g := range guests {
		table := g.await("the signed result", func(s *view.Snapshot) bool { return s.Table.State.Closed }).Table
		if table.State.Outcome.Result != protocol.BlackWins || table.Name(table.Side.Other()) != fmt.Sprint("guest", number^1) {
			t.Errorf("guest%d: %s", number, table.Ending())
		}
		g.terminal.Look(func(s ptytest.Screen) {
			want, output := depths[g.depth], s.Output()
			if strings.Contains(output, "48;2;") != want.trueTone || strings.Contains(output, "48;5;") != want.indexed {
				t.Errorf("guest%d was not drawn in the colours of %v", number, want.env)
			}
			if _, found := s.Board(); !found {
				t.Errorf("guest%d sees no board:\n%s", number, s.Text())
			}
		})
	}
}

func TestFiftySessionsWithScreensInOneProcess(t *testing.T) {
	t.Run("warm-up", func(t *testing.T) { hostGames(t, 1) }) // the runtime opens its poller once
	goroutines, files := runtime.NumGoroutine(), openFiles(t)
	t.Run("25 games", func(t *testing.T) { hostGames(t, 25) })
	for deadline := time.Now().Add(patience / 3); runtime.NumGoroutine() > goroutines || openFiles(t) > files; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			var stacks strings.Builder
			must(t, pprof.Lookup("goroutine").WriteTo(&stacks, 1))
			t.Fatalf("%d goroutines and %d files are left\n%s", runtime.NumGoroutine()-goroutines, openFiles(t)-files, &stacks)
		}
	}
}
