//go:build unix

package term_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pawnterm/internal/testkit/ptytest"
	"pawnterm/internal/testkit/testenv"
)

func TestRestoredAfterKeys(t *testing.T) {
	for name, key := range map[string]string{"quit": "q", "ctrl+c": ptytest.CtrlC} {
		t.Run(name, func(t *testing.T) {
			s := startProbe(t, ptytest.Options{})
			s.Look(func(screen ptytest.Screen) {
				if altered := screen.Altered(); !slices.Contains(altered, "line settings") || !slices.Contains(altered, "mode 1049") {
					t.Errorf("while it runs, only %q are altered", altered)
				}
			})
			s.Type(key)
			s.WaitExit(0)
			s.WaitRestored()
		})
	}
}

func TestRestoredAfterSignals(t *testing.T) {
	for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			s := startProbe(t, ptytest.Options{})
			if err := s.Cmd.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			s.WaitExit(0)
			s.WaitRestored()
		})
	}
}

// The shell reads the line settings the moment that the program has ended, as an interactive one does.
func TestRestoredAfterPanics(t *testing.T) {
	const script = `before=$(stty -g); "$0"; code=$?; [ "$(stty -g)" = "$before" ] && echo "in time, $code"; read line`
	for name, key := range map[string]string{"update": "U", "draw": "D", "command": "C", "goroutine": "G", "fatal error": "F"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shell := exec.Command(testenv.Program(t, "sh"), "-c", script, os.Args[0])
			shell.Env = probeCommand(t).Env
			s := ptytest.Run(t, shell, ptytest.Options{Width: 150, Height: 400})
			s.WaitFor("dark=true")
			s.Type(key)
			s.WaitFor("in time, 2", "probe_test.go")
			s.WaitRestored()
			if text := s.Text(); strings.Count(text, "panic: on purpose")+strings.Count(text, "fatal error: sync") != 1 {
				t.Errorf("the cause is not there once:\n%s", text)
			}
		})
	}
}

func TestEndsWhenTheWindowCloses(t *testing.T) {
	s := startProbe(t, ptytest.Options{})
	s.Hangup()
	s.WaitExit(0)
}

func TestEndsThoughTheTerminalIsStalled(t *testing.T) {
	s := startProbe(t, ptytest.Options{})
	stall(t, s)
	s.Type("q")
	s.WaitExit(0)
}

func TestSuspendUnderAShell(t *testing.T) {
	t.Parallel()
	// This shell keeps the terminal as it gets it, where an interactive one would repair it.
	shell := exec.Command(testenv.Program(t, "sh"), "-mc", `"$0"; echo stopped; read line; fg; echo "ended $?"`, os.Args[0])
	shell.Env = probeCommand(t).Env
	s := ptytest.Run(t, shell, ptytest.Options{})
	s.WaitFor("dark=true")
	s.Type(ptytest.CtrlZ)
	s.WaitFor("stopped")
	s.WaitRestored()
	s.Resize(90, 30)
	s.Type(ptytest.Enter)
	s.WaitFor("count=7; size=90x30;")
	s.Type("q")
	s.WaitFor("ended 0")
	s.WaitRestored()
}

func TestSuspendWithNoShellGoesOn(t *testing.T) {
	s := startProbe(t, ptytest.Options{})
	s.Type(ptytest.CtrlZ + "x")
	s.WaitFor("count=7;", "pressed x")
}
