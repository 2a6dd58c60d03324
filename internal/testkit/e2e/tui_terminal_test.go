//go:build unix

package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"pawnterm/internal/testkit/ptytest"
	"pawnterm/internal/testkit/testenv"
)

const tuiLobby = "Opponents"

func TestTUIRestoresTheTerminalFromTheLobby(t *testing.T) {
	for name, key := range map[string]string{"quit": "q", "ctrl+c": ptytest.CtrlC} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := tuiNewUser(t, "ada").open(ptytest.Options{})
			s.WaitFor(tuiLobby)
			s.Type(key)
			s.WaitExit(0)
			s.WaitRestored()
		})
	}
}

func TestTUICtrlCInAGameAsksFirst(t *testing.T) {
	t.Parallel()
	g := tuiStartGame(t, ptytest.Options{})
	g.play("e4", "e5", "Nf3")
	ada := g.screens[0]
	ada.Type(ptytest.CtrlC)
	ada.WaitFor("Quit")
	ada.Type("y")
	ada.WaitExit(0)
	ada.WaitRestored()
	g.screens[1].WaitFor("Canceled")
}

func TestTUISignalRestoresTheTerminalAndKeepsTheGame(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			g := tuiStartGame(t, ptytest.Options{})
			g.play("e4", "e5")
			ada := g.screens[0]
			tuiMust(t, ada.Cmd.Process.Signal(signal))
			_, err := ada.Exit()
			tuiMust(t, err)
			ada.WaitRestored()
			if verdict := g.users[0].verdict(); verdict.State != "pending" || len(verdict.Moves) != 2 {
				t.Errorf("the stored game is %+v", verdict)
			}
		})
	}
}

// SIGABRT is a fatal error of the runtime, on whichever thread it meets: no defer runs.
func TestTUICrashRestoresTheTerminalAndShowsItsCause(t *testing.T) {
	t.Parallel()
	s := tuiNewUser(t, "ada").open(ptytest.Options{Height: 30})
	s.WaitFor(tuiLobby)
	tuiMust(t, s.Cmd.Process.Signal(syscall.SIGABRT))
	s.WaitExit(2)
	s.WaitRestored()
	s.Wait("the report, on the shell's screen", func(screen ptytest.Screen) bool {
		_, after, _ := strings.Cut(screen.Output(), "\x1b[?1049l")
		return strings.Count(after, "SIGABRT: abort") == 1 && strings.Contains(after, "goroutine ")
	})
}

func TestTUISuspendAndForeground(t *testing.T) {
	t.Parallel()
	const script = `"$@"; echo stopped; read line; fg; echo "ended $?"`
	shell := exec.Command(testenv.Program(t, "sh"), append([]string{"-mc", script, "sh"}, tuiNewUser(t, "ada").command().Args...)...)
	s := ptytest.Run(t, shell, ptytest.Options{Silent: true})
	s.WaitFor(tuiLobby)
	s.Type(ptytest.CtrlZ)
	s.WaitFor("stopped")
	s.WaitRestored()
	s.Type(ptytest.Enter)
	s.WaitFor(tuiLobby)
	s.Type("q")
	s.WaitFor("ended 0")
	s.WaitRestored()
}

func TestTUIHelpAndVersionLeaveTheTerminalAlone(t *testing.T) {
	t.Parallel()
	for _, args := range []string{"--help", "--version", "play --help"} {
		s := tuiNewUser(t, "ada").open(ptytest.Options{Silent: true, Height: 100}, strings.Fields(args)...)
		s.WaitExit(0)
		s.WaitFor("pawnterm")
		s.WaitRestored()
		s.Look(func(screen ptytest.Screen) {
			if strings.Contains(screen.Output(), ptytest.Escape) {
				t.Errorf("%s wrote an escape code: %q", args, screen.Output())
			}
		})
	}
}

func TestTUIWithNoTerminalSaysWhatToUse(t *testing.T) {
	t.Parallel()
	for _, args := range []string{"", "play", "solo"} {
		var stderr bytes.Buffer
		cmd := tuiNewUser(t, "ada").command(strings.Fields(args)...)
		cmd.Stderr = &stderr
		stdout, err := cmd.Output()
		said := stderr.String()
		if err == nil || len(stdout) > 0 || !strings.Contains(said, "--plain") || !strings.Contains(said, "--json") {
			t.Errorf("%q: %v, stdout %q, stderr %q", args, err, stdout, said)
		}
	}
}
