//go:build unix

package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"pawnterm/internal/testkit/ptytest"
)

func playOnPty(t *testing.T, options ptytest.Options, args ...string) *ptytest.Session {
	args = append(args, "--home", t.TempDir(), "--listen", "127.0.0.1:0", "--no-discovery")
	return ptytest.Run(t, exec.Command(ptytest.Binary(t), args...), options)
}

func TestAMoveSendsOnlyTheSquaresThatChanged(t *testing.T) {
	for _, graphics := range []ptytest.Graphics{ptytest.Sixel, ptytest.Kitty} {
		t.Run(string(graphics), func(t *testing.T) {
			t.Parallel()
			options := ptytest.Options{Graphics: graphics}
			black := playOnPty(t, options, "play", "--accept", "--name", "bo")
			addr, err := black.Address()
			if err != nil {
				t.Fatal(err)
			}
			white := playOnPty(t, options, "play", addr, "--name", "ada", "--color", "white", "--time", "15+10")
			match, err := ptytest.NewMatch(white.Terminal, black.Terminal)
			if err != nil {
				t.Fatal(err)
			}
			sent := func(watcher *ptytest.Terminal) (count int) {
				watcher.Look(func(s ptytest.Screen) { count, _ = s.PictureCounts() })
				return count
			}
			// A move marks two squares, and takes the marks off those of the move before.
			for ply, move := range strings.Fields("e4 d5 exd5 Nf6") {
				watcher := match.Terminals[match.Position.Turn().Other()]
				before := sent(watcher)
				if err := match.Play(move); err != nil {
					t.Fatal(err)
				}
				if got, want := sent(watcher)-before, []int{2, 4, 3, 4}[ply]; got != want {
					t.Errorf("%s sent %d squares, want %d", move, got, want)
				}
			}
		})
	}
}

func TestTextWhereSixelsAreNotToBeTrusted(t *testing.T) {
	for name, options := range map[string]ptytest.Options{
		"tmux": {Env: []string{"TMUX=/tmp/socket,1,0"}}, "tmux over ssh": {Env: []string{"TERM=tmux-256color"}},
		"no colour": {Env: []string{"NO_COLOR=1"}}, "silent": {Silent: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options.Graphics = ptytest.Sixel
			s := playOnPty(t, options, "solo", "--color", "white")
			s.WaitFor("a    b    c    d")
			s.Type("e4" + ptytest.Enter)
			s.WaitFor("1. e4", "a    b    c    d")
			s.Look(func(screen ptytest.Screen) {
				if shown, _ := screen.PictureCounts(); shown > 0 {
					t.Errorf("%d pictures were sent", shown)
				}
			})
		})
	}
}
