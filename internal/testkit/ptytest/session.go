//go:build unix

package ptytest

import (
	"fmt"
	"os/exec"
	"testing"
)

// Session is a Terminal whose failures end a test.
type Session struct {
	*Terminal
	t testing.TB
}

// Run starts cmd for the length of the test. To run it in a network namespace,
// make cmd with a netns.Host.
func Run(t testing.TB, cmd *exec.Cmd, options Options) *Session {
	t.Helper()
	terminal, err := Start(cmd, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(terminal.Close)
	return &Session{terminal, t}
}

// Wait waits for a condition.
func (s *Session) Wait(what string, holds func(Screen) bool) {
	s.t.Helper()
	if _, err := s.Await(what, holds); err != nil {
		s.t.Fatal(err)
	}
}

// WaitFor waits until all the texts show at once.
func (s *Session) WaitFor(texts ...string) {
	s.t.Helper()
	s.Wait(fmt.Sprintf("%q", texts), Shows(texts...))
}

// WaitRestored waits until the terminal is as a shell needs it.
func (s *Session) WaitRestored() {
	s.t.Helper()
	var altered []string
	_, err := s.Await("a restored terminal", func(screen Screen) bool {
		altered = screen.Altered()
		return len(altered) == 0
	})
	if err != nil {
		s.t.Fatalf("still altered: %q: %v", altered, err)
	}
}

// WaitExit waits for the command to end with that exit code.
func (s *Session) WaitExit(code int) {
	s.t.Helper()
	state, err := s.Exit()
	if err != nil {
		s.t.Fatal(err)
	}
	if state.ExitCode() != code {
		s.t.Fatalf("%v, want exit status %d; the screen:\n%s", state, code, s.Text())
	}
}
