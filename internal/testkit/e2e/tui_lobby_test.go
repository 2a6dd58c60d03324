//go:build unix

package e2e

import (
	"os/exec"
	"testing"

	"pawnterm/internal/testkit/ptytest"
)

func tuiOpenLobbies(t *testing.T) (screens [2]*ptytest.Session, addrs [2]string) {
	t.Helper()
	for i, name := range []string{"ada", "bo"} {
		var err error
		screens[i] = tuiNewUser(t, name).open(ptytest.Options{})
		addrs[i], err = screens[i].Address()
		tuiMust(t, err)
	}
	return screens, addrs
}

func TestTUICrossedChallengesAreSeenByBoth(t *testing.T) {
	t.Parallel()
	screens, addrs := tuiOpenLobbies(t)
	ada, bo := screens[0], screens[1]
	bo.Type("t7+7" + ptytest.Enter + addrs[0]) // a challenge waits while a line is being typed
	bo.WaitFor("› " + addrs[0])
	ada.Type("t9+9" + ptytest.Enter + addrs[1] + ptytest.Enter)
	ada.WaitFor("Waiting for bo")
	bo.Type(ptytest.Enter)
	ada.WaitFor("at the same time", "7+7")
	bo.WaitFor("at the same time", "9+9")
	ada.Type("y")
	for _, s := range screens {
		s.WaitFor("7+7", "abort")
	}
}

func TestTUIAChallengeReachesASoloGame(t *testing.T) {
	t.Parallel()
	screens, addrs := tuiOpenLobbies(t)
	ada, bo := screens[0], screens[1]
	ada.Type("Ы")
	ada.WaitFor("abort")
	bo.Type(addrs[0] + ptytest.Enter)
	ada.WaitFor("bo challenges you")
	ada.Type("\x19") // Ctrl+Y
	bo.WaitFor("ada", "abort")
}

func TestTUIRemembersNameAndTerms(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	open := func() *ptytest.Session {
		s := ptytest.Run(t, exec.Command(ptytest.Binary(t), "--home", home, "--listen", "127.0.0.1:0", "--no-discovery"), ptytest.Options{})
		s.WaitFor(tuiLobby)
		return s
	}
	s := open()
	s.Type("nZoë" + ptytest.Enter + "t7+7" + ptytest.Enter + "s")
	s.WaitFor("Zoë", "abort")
	s.Type(ptytest.CtrlC + "y")
	s.WaitExit(0)
	open().WaitFor("Zoë at", "7+7")
}
