//go:build unix

package e2e

import (
	"strings"
	"testing"
	"unicode"

	"pawnterm/internal/testkit/ptytest"
)

func TestTerminalsGetOnlyWhatTheyCanShow(t *testing.T) {
	beyondASCII := func(r rune) bool { return r > unicode.MaxASCII }
	for env, lacks := range map[string]func(rune) bool{
		"LC_ALL=C": beyondASCII, "TERM=vt100": beyondASCII, "WT_SESSION=1": func(r rune) bool { return r == '♟' },
	} {
		t.Run(env, func(t *testing.T) {
			t.Parallel()
			for words, args := range map[string][]string{tuiLobby: nil, "Zo": {"solo", "--color", "white"}} {
				s := tuiNewUser(t, "Zoë").open(ptytest.Options{Env: []string{env}}, args...)
				s.WaitFor(words, "? keys")
				if text := s.Text(); strings.ContainsFunc(text, lacks) {
					t.Errorf("the screen shows\n%s", text)
				}
			}
		})
	}
}
