//go:build unix

package e2e

import (
	"syscall"
	"testing"
)

func (g *playPair) watch(name string) *playProcess {
	return newPlayHome(g.TB, name).start("watch", "--json", g.blackAddr)
}

// watchedPlies counts what a spectator was told of, at the start and since.
func (p *playProcess) watchedPlies() (plies int) {
	for _, e := range p.events {
		if plies += len(e.Moves); e.Event == "move" {
			plies++
		}
	}
	return plies
}

func TestWatchNeedsBothPlayersConsent(t *testing.T) {
	t.Parallel()
	for _, public := range [][2]string{{"--public", "--public=false"}, {"--public=false", "--public"}} {
		g := &playPair{TB: t, black: newPlayHome(t, "bo").play("--accept", public[1])}
		g.blackAddr = g.black.addr()
		g.white = newPlayHome(t, "ada").play(g.blackAddr, public[0])
		g.started()
		g.move("e4")
		refused := g.watch("cy")
		refused.wantExit(1, "--public")
		refused.wantNo("start")
	}
}

func TestWatchFollowsARematch(t *testing.T) {
	t.Parallel()
	g := newPlayPair(t, "--public", "--games", "2")
	spectator := newPlayHome(t, "cy").start("watch", "--plain", g.blackAddr, "--games", "2")
	spectator.hear("Watching ada, White, against bo")
	g.move("e4")
	spectator.hear("ada: pawn e2 to e4.")
	g.black.send("/resign")
	spectator.hear("ada wins: bo resigned.")
	g.started()
	spectator.hear("Watching bo, White, against ada")
	g.black.send("/resign")
	spectator.hear("bo wins: ada resigned.")
	spectator.wantExit(0)
}

func TestWatchFromTheStartLateAndStopped(t *testing.T) {
	t.Parallel()
	g := newPlayPair(t, "--public")
	early, stopped := g.watch("cy"), g.watch("di")
	early.await("start")
	early.wantRefused("e4", "watching")
	stopped.await("start")
	stopped.signal(syscall.SIGSTOP)
	g.move(playOpera[:20]...)
	late := g.watch("ed")
	late.await("start")
	g.mate()
	for _, spectator := range []*playProcess{early, late} {
		spectator.wantEnd(playWhiteMates)
		if spectator.wantExit(0); spectator.watchedPlies() != len(playOpera) {
			t.Errorf("%s saw %d plies", spectator.name, spectator.watchedPlies())
		}
	}
}
