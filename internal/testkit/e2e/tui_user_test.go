//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"reflect"
	"slices"
	"testing"

	"pawnterm/internal/testkit/netns"
	"pawnterm/internal/testkit/ptytest"
)

// tuiUser is someone with a home of their own, on loopback or on a host of a private LAN.
type tuiUser struct {
	t          *testing.T
	name, home string
	host       *netns.Host
}

func tuiNewUser(t *testing.T, name string) *tuiUser {
	return &tuiUser{t: t, name: name, home: t.TempDir()}
}

func (u *tuiUser) command(args ...string) *exec.Cmd {
	args = slices.Concat(args, []string{"--home", u.home, "--name", u.name})
	if u.host != nil {
		return u.host.Command(ptytest.Binary(u.t), args...)
	}
	return exec.Command(ptytest.Binary(u.t), append(args, "--listen", "127.0.0.1:0", "--no-discovery")...)
}

func (u *tuiUser) open(options ptytest.Options, args ...string) *ptytest.Session {
	u.t.Helper()
	return ptytest.Run(u.t, u.command(args...), options)
}

// tuiVerdict is the part of `verify --json` that two players must agree on.
type tuiVerdict struct {
	GameID                     string `json:"game_id"`
	State, Result, Termination string
	Closed                     bool
	Moves                      []string
	WhiteMillis                int64 `json:"white_ms"`
	BlackMillis                int64 `json:"black_ms"`
	Void, Rejected             []json.RawMessage
}

// verdict exports the user's last game and verifies the report.
func (u *tuiUser) verdict() (verdict tuiVerdict) {
	u.t.Helper()
	report, err := u.command("export", "last", "--format", "report").Output()
	tuiMust(u.t, err)
	verify := u.command("verify", "--json", "-")
	verify.Stdin = bytes.NewReader(report)
	output, err := verify.Output()
	tuiMust(u.t, err)
	tuiMust(u.t, json.Unmarshal(output, &verdict))
	return verdict
}

// tuiGame is a game between ada, with White, and bo.
type tuiGame struct {
	*ptytest.Match
	t       *testing.T
	users   [2]*tuiUser
	screens [2]*ptytest.Session
}

func tuiStartGame(t *testing.T, options ptytest.Options) *tuiGame {
	t.Helper()
	g := &tuiGame{t: t, users: [2]*tuiUser{tuiNewUser(t, "ada"), tuiNewUser(t, "bo")}}
	g.screens[1] = g.users[1].open(options, "play", "--accept")
	addr, err := g.screens[1].Address()
	tuiMust(t, err)
	g.screens[0] = g.users[0].open(options, "play", addr, "--color", "white", "--time", "30+0")
	g.findBoards()
	return g
}

func (g *tuiGame) findBoards() {
	g.t.Helper()
	var err error
	g.Match, err = ptytest.NewMatch(g.screens[0].Terminal, g.screens[1].Terminal)
	tuiMust(g.t, err)
}

func (g *tuiGame) play(moves ...string) {
	g.t.Helper()
	for _, move := range moves {
		tuiMust(g.t, g.Play(move))
	}
}

// wantMateByBlack checks both screens and both stored games.
func (g *tuiGame) wantMateByBlack(moves []string) {
	g.t.Helper()
	g.screens[0].WaitFor("You lost, 0-1", "checkmate", "Signed by both")
	g.screens[1].WaitFor("You won, 0-1", "checkmate", "Signed by both")
	white, black := g.users[0].verdict(), g.users[1].verdict()
	if white.State != "final" || white.Result != "0-1" || white.Termination != "checkmate" || !white.Closed ||
		!slices.Equal(white.Moves, moves) || len(white.Void)+len(white.Rejected) > 0 {
		g.t.Errorf("White's report verifies to %+v", white)
	}
	if !reflect.DeepEqual(white, black) {
		g.t.Errorf("the verdicts differ:\n%+v\n%+v", white, black)
	}
}

func tuiMust(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var tuiFoolsMate = []string{"f2f3", "e7e5", "g2g4", "d8h4"}
