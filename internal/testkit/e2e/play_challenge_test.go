//go:build unix

package e2e

import (
	"net"
	"slices"
	"testing"

	"pawnterm/internal/testkit/netns"
)

func TestPlayDeclineThenAccept(t *testing.T) {
	t.Parallel()
	ada, bo := newPlayHome(t, "ada"), newPlayHome(t, "bo").play()
	addr := bo.addr()
	declined := ada.play(addr, "--time", "1+0")
	hello := declined.await("listening")
	if e := bo.await("challenge"); e.Opponent != "ada" || e.Key != "new" || e.Fingerprint != hello.Fingerprint || len(e.Differences) > 0 {
		t.Errorf("got %s after %s", e.Line, hello.Line)
	}
	bo.send("/decline")
	declined.wantExit(1, "bo declined")

	g := &playPair{TB: t, white: ada.play(addr), black: bo}
	bo.await("challenge")
	bo.send("/accept")
	g.started()
	newPlayHome(t, "cy").play(addr).wantExit(1, "bo declined")
	g.mate()
}

func TestPlayWithdrawnChallengeEndsTheRun(t *testing.T) {
	t.Parallel()
	bo := newPlayHome(t, "bo").play()
	ada := newPlayHome(t, "ada").play(bo.addr())
	bo.await("challenge")
	ada.send("/decline")
	bo.hear("ada withdrew")
	ada.wantExit(1, "withdrawn")
}

func TestPlaySeriesSwapsColours(t *testing.T) {
	t.Parallel()
	const games = 25 // more than a link's burst of requests
	g := newPlayPair(t, "--games", "25")
	for range games - 1 {
		g.move("e4")
		g.black.send("/resign")
		g.wantEnd("final 1-0 resignation")
		g.started()
	}
	g.white.send("/resign")
	for i, v := range g.wantClosed("final 0-1 resignation", games) {
		if v.White != []string{"ada", "bo"}[i%2] {
			t.Errorf("game %d: %+v", i+1, v)
		}
	}
}

func TestPlayRematch(t *testing.T) {
	t.Parallel()
	bo := newPlayHome(t, "bo").play("--games", "2")
	ada := newPlayHome(t, "ada").play(bo.addr(), "--color", "white", "--games", "2")
	g := &playPair{TB: t, white: ada, black: bo}
	bo.await("challenge")
	bo.send("/accept")
	g.started()
	bo.wantRefused("/rematch", "in progress")
	ada.send("/resign")
	g.wantEnd("final 0-1 resignation")
	ada.send("/rematch")
	bo.send("/rematch")
	if g.started(); g.white != bo {
		t.Error("the colours were not swapped")
	}
	bo.send("/resign")
	g.wantClosed("final 0-1 resignation", 2)
}

func TestPlayBothChallengeAtOnce(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][2][]string{
		"the same terms":         {nil, nil},
		"colours that fit":       {{"--color", "white"}, {"--color", "black"}},
		"both accept, any terms": {{"--accept", "--time", "3+2"}, {"--accept", "--time", "5+0"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			hosts := netns.ForTest(t, 2).Hosts
			g := &playPair{
				TB:    t,
				white: playHomeOn(t, "ada", hosts[0]).play(append(flags[0], "bo")...),
				black: playHomeOn(t, "bo", hosts[1]).play(append(flags[1], "ada")...),
			}
			g.started()
			g.mate()
		})
	}
}

// playSilentPort is a port on which nothing answers.
func playSilentPort(h *playHome) string {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	h.must(err)
	h.Cleanup(func() { _ = socket.Close() })
	return socket.LocalAddr().String()
}

func TestPlayUnreachablePeer(t *testing.T) {
	t.Parallel()
	ada := newPlayHome(t, "ada")
	addr := playSilentPort(ada)
	p := ada.play(addr)
	wantWords(t, p.await("error").Message, addr)
	p.wantExit(1, addr, "could not be reached", "pawnterm doctor")
}

func TestPlayPortTaken(t *testing.T) {
	t.Parallel()
	ada := newPlayHome(t, "ada")
	addr := playSilentPort(ada)
	ada.play("--listen", addr).wantExit(1, addr, "--listen")
}

func TestPlayDefaultPortTaken(t *testing.T) {
	t.Parallel()
	host := netns.ForTest(t, 1).Hosts[0]
	playBetween(playHomeOn(t, "ada", host), playHomeOn(t, "bo", host), "bo").mate()
}

func TestPlayChangedKeyIsNeverAcceptedUnasked(t *testing.T) {
	t.Parallel()
	g := newPlayPair(t)
	g.white.send("/resign")
	g.wantClosed("final 0-1 resignation", 1)
	bo, newAda := g.black.playHome, newPlayHome(t, "ada")

	waiting := bo.play("--accept")
	newAda.play(waiting.addr()).wantExit(1, "bo declined", "key")
	wantWords(t, waiting.await("notice").Message, "another key")
	waiting.wantNo("start")

	waiting = newAda.play("--accept")
	challenging := bo.play(waiting.addr(), "--accept")
	if e := challenging.await("confirm"); e.Key != "changed" {
		t.Errorf("got %s", e.Line)
	}
	waiting.wantNo("challenge")
	challenging.send("/accept")
	challenging.await("start")
}

func TestPlayCustomProfileIsShownAndNotAcceptedUnasked(t *testing.T) {
	t.Parallel()
	ada, bo := newPlayHome(t, "ada"), newPlayHome(t, "bo")
	ada.write("config.toml", "[profile]\nj_min_ms = 150\n")
	waiting := bo.play("--accept")
	ada.play(waiting.addr()).wantExit(1, "bo declined", "whitepawn/1")
	wantWords(t, waiting.await("notice").Message, "150")

	g := &playPair{TB: t, black: bo.play()}
	g.white = ada.play(g.black.addr())
	if e := g.black.await("challenge"); !slices.Equal(e.Differences, g.white.await("challenge_sent").Differences) || len(e.Differences) == 0 {
		t.Errorf("got %s", e.Line)
	}
	g.black.send("/accept")
	g.started()
	g.mate()
}
