//go:build unix

package e2e

import (
	"strings"
	"testing"

	"pawnterm/internal/config"
	"pawnterm/internal/testkit/ptytest"
)

func (m *hallMachine) openScreen(args ...string) *ptytest.Session {
	cmd := m.command(args...)
	cmd.Stderr = nil
	return ptytest.Run(m.T, cmd, ptytest.Options{})
}

func TestLobbyRemembersTheNameAndTheLastTerms(t *testing.T) {
	t.Parallel()
	ada := hallLocal(t)
	first := ada.openScreen("--time", "7+4")
	first.WaitFor("Computer")
	first.Type("n\x15Zoë\r")
	first.WaitFor("Zoë at")
	first.Type("s")
	first.WaitFor("7+4", "builtin")
	first.Wait("the saved terms", func(ptytest.Screen) bool {
		return config.FindHome(ada.home).LoadLobby().Time.Value == "7+4"
	})
	first.Close()

	// An unusual clock is listed among the usual ones only while it is the one chosen.
	ada.openScreen().WaitFor("Zoë at", "7+4  10+0")
	ada.openScreen("--time", "8+1", "--name", "ada").WaitFor("ada at", "8+1  10+0")
}

func TestPlayWithNoPeerKeepsItsMode(t *testing.T) {
	t.Parallel()
	arbiter, ada, bo := hallServe(hallLocal(t)), hallLocal(t), hallLocal(t)
	ada.output("join", arbiter.process.Identity.Address, "--name", "ada")
	bo.output("join", arbiter.process.Identity.Address, "--name", "bo")
	challenger, challenged := ada.openScreen("play", "--mode", "hybrid", "--public"), bo.openScreen("play")
	challenger.WaitFor("1500")
	challenger.Type("/bo\r")
	challenged.WaitFor("ada challenges you", "hybrid")
}

func TestTheResultCardAndTheLobbyShowARatingsChange(t *testing.T) {
	t.Parallel()
	arbiter, ada, bo := hallServe(hallLocal(t)), hallLocal(t), hallLocal(t)
	ada.output("join", arbiter.process.Identity.Address, "--name", "ada")
	bo.output("join", arbiter.process.Identity.Address, "--name", "bo")
	screens := []*ptytest.Session{ada.openScreen("play", "--rated", "--color", "white"), bo.openScreen("play", "--accept")}
	white := screens[0]
	white.WaitFor("ada 1500? at", "bo")
	white.Type("/bo\r")
	for ply, move := range []string{"f3", "e5", "g4", "Qh4"} {
		screens[ply%2].Wait("its turn", func(s ptytest.Screen) bool { return strings.HasPrefix(s.Title(), "Your turn") })
		screens[ply%2].Type(move + ptytest.Enter)
	}
	white.WaitFor("Your rating: 1338? (-162)")
	white.Type(ptytest.Escape)
	white.WaitFor("ada 1338? (-162) at")
}
