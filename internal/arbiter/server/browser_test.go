package server

import (
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"pawnterm/internal/testkit/crowd"
	"pawnterm/internal/testkit/testenv"
	"pawnterm/protocol"
)

var (
	screenshot = flag.String("screenshot", "", "have the browser test save the page as this PNG file")
	liveGames  = flag.Int("boards", 5, "how many games the browser test shows")
)

func TestPageInABrowser(t *testing.T) {
	chromium := testenv.Program(t, "chromium")
	v := newVenue(t)
	const markup = `<script>alert(1)</script>`
	var players []*crowd.Player
	for _, name := range []string{"ada", markup, "Björk Guðmundsdóttir", "bo", "grace", `"><img src=x>`, "linus", "margaret"} {
		players = append(players, v.player(name))
	}
	const finished = 7
	for i := range finished + *liveGames - 1 {
		w, b := players[i%len(players)], players[(3*i+1)%len(players)]
		g := v.game(w, b, protocol.Hybrid)
		g.Rand = rand.New(rand.NewPCG(uint64(i), 0))
		if g.Move("e4", "e5", "Nf3", "Nc6").RandomMoves(3 * i); i < finished {
			g.Close()
		}
		v.publish(g, white, w)
		v.publish(g, black, b)
		if i < finished-1 { // only the newest result stays on a board
			table := ok(v.registry.lock(g.Genesis().ID))
			table.unload()
			table.mu.Unlock()
		}
	}

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + t.TempDir(), "--window-size=1920,1080", "--virtual-time-budget=1000", "--enable-logging=stderr", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	if *screenshot != "" {
		args = append(args, "--screenshot="+*screenshot)
	}
	var console strings.Builder
	browser := exec.CommandContext(ctx, chromium, append(args, v.pageURL())...)
	browser.Stderr = &console
	dom := string(ok(browser.Output()))

	for text, want := range map[string]int{"<script": 1, "<img src=\"x\"": 0, "<article": *liveGames + 1} { // one article is the template
		if got := strings.Count(dom, text); got != want {
			t.Errorf("%q occurs %d times in the page, want %d", text, got, want)
		}
	}
	for _, text := range []string{"&lt;script&gt;alert(1)&lt;/script&gt;", "Björk", `<use href="#k"`, "resignation", v.at.Key.Fingerprint(), "/pgn"} {
		if !strings.Contains(dom, text) {
			t.Errorf("the page lacks %q", text)
		}
	}
	for line := range strings.Lines(console.String()) {
		if strings.Contains(line, ":CONSOLE") {
			t.Errorf("the browser complains: %s", line)
		}
	}
}
