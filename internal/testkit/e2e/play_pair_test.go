//go:build unix

package e2e

import (
	"slices"
	"strings"
	"testing"
)

// playOpera is Morphy's game at the opera in 1858, which White wins by mate.
var playOpera = strings.Fields(`e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5
	Nxb5 cxb5 Bxb5+ Nbd7 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#`)

const playWhiteMates = "final 1-0 checkmate"

// playPair is a game between two processes.
type playPair struct {
	testing.TB
	white, black  *playProcess
	id, blackAddr string
	plies         int
}

func newPlayPair(t testing.TB, flags ...string) *playPair {
	return playBetween(newPlayHome(t, "ada"), newPlayHome(t, "bo"), "", flags...)
}

// playBetween has White challenge peer or, if that is "", Black's address. Both get the flags.
func playBetween(white, black *playHome, peer string, flags ...string) *playPair {
	g := &playPair{TB: white.TB, black: black.play(append([]string{"--accept"}, flags...)...)}
	if g.blackAddr = g.black.addr(); peer == "" {
		peer = g.blackAddr
	}
	g.white = white.play(append([]string{peer, "--color", "white"}, flags...)...)
	g.started()
	return g
}

func (g *playPair) both() []*playProcess { return []*playProcess{g.white, g.black} }

func (g *playPair) mover() *playProcess { return g.both()[g.plies%2] }

// started seats the processes as their next game does.
func (g *playPair) started() {
	g.Helper()
	a, b := g.white.await("start"), g.black.await("start")
	if a.Game != b.Game || a.Color == b.Color || a.Opponent != g.black.name || b.Opponent != g.white.name {
		g.Fatalf("the starts don't fit:\n%s\n%s", a.Line, b.Line)
	}
	if g.id, g.plies = a.Game, 0; a.Color == "black" {
		g.white, g.black = g.black, g.white
	}
	for _, p := range g.both() {
		p.awaitLink(true)
	}
}

func (g *playPair) move(moves ...string) {
	g.Helper()
	for _, move := range moves {
		g.mover().send(move)
		g.moved()
	}
}

// moved waits until both have the next ply, but for one that began with it.
func (g *playPair) moved(began ...*playProcess) {
	g.Helper()
	g.plies++
	for _, p := range g.both() {
		if !slices.Contains(began, p) {
			p.awaitPly(g.plies)
		}
	}
}

func (g *playPair) wantEnd(want string) {
	g.Helper()
	for _, p := range g.both() {
		p.wantEnd(want)
	}
}

// wantClosed ends the last of that many games, and returns their verdicts.
func (g *playPair) wantClosed(want string, games int) []playVerdict {
	g.Helper()
	g.wantEnd(want)
	for _, p := range g.both() {
		p.wantExit(0)
	}
	verdicts := wantSameClosedGames(g.white.playHome, g.black.playHome, games)
	if v := verdicts[games-1]; v.State+" "+v.Result+" "+v.Termination != want {
		g.Fatalf("verified as %+v, want %s", v, want)
	}
	return verdicts
}

// mate finishes a game that has followed playOpera.
func (g *playPair) mate() playVerdict {
	g.Helper()
	g.move(playOpera[g.plies:]...)
	verdict := g.wantClosed(playWhiteMates, 1)[0]
	if len(verdict.Moves) != len(playOpera) {
		g.Fatalf("the moves are %v", verdict.Moves)
	}
	return verdict
}

// playMovesOf is every second move, from the first.
func playMovesOf(moves []string) (own []string) {
	for pair := range slices.Chunk(moves, 2) {
		own = append(own, pair[0])
	}
	return own
}
