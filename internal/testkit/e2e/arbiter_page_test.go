//go:build unix

package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pawnterm/internal/testkit/browser"
	"pawnterm/internal/testkit/crowd"
	"pawnterm/internal/testkit/ptytest"
)

func TestThePagesOwnCommandsPutAGameOnIt(t *testing.T) {
	t.Parallel()
	host := hallLocal(t)
	arbiter, err := crowd.Start(host.command("arbiter", "serve", "--json", "--invite", "sesame"))
	host.must(err)
	t.Cleanup(arbiter.Kill)
	page := browser.Open(t, arbiter.Page, browser.Projector)
	page.Await(`$("#idle").checkVisibility()`)
	argumentsIn := func(selector string) []string {
		return strings.Fields(browser.Eval[string](page, `$(%q).textContent.replace("CODE", "sesame")`, selector))[1:]
	}
	screens := map[string]*ptytest.Session{}
	for _, name := range []string{"ada", "bo"} {
		player := hallLocal(t)
		player.output(append(argumentsIn("#command"), "--name", name)...)
		screens[name] = player.openScreen(argumentsIn("#idle code")...)
	}
	screens["ada"].WaitFor("bo", "1500")
	screens["ada"].Type("/bo\r")
	screens["bo"].WaitFor("ada challenges you", "online")
	host.eventually("bo has accepted", func() bool {
		screens["bo"].Type("\x19") // Ctrl+Y, which a dialog ignores in its first moment
		return page.Holds(`$(".card use")`)
	})

	players := browser.Eval[[]string](page, `[text(".white .name"), text(".black .name")]`)
	page.Want(`new MutationObserver(() => requestAnimationFrame(() => (window.shown = [text(".move"), Date.now()])))
		.observe($(".move"), {childList: true}) ?? true`)
	var delays []time.Duration
	moves := strings.Fields("e4 e5 Nf3 d6 Bc4 Bg4 Nc3 g6 Nxe5 Bxd1 Bxf7 Ke7 Nd5")
	for ply, move := range moves {
		mover := screens[players[ply%2]]
		if ply > 0 {
			mover.WaitFor(moves[ply-1])
		}
		typed := time.Now()
		mover.Type(move + "\r")
		page.Await(`window.shown?.[0].includes(%q)`, move)
		delays = append(delays, time.UnixMilli(browser.Eval[int64](page, `shown[1]`)).Sub(typed).Round(time.Millisecond))
	}
	slices.Sort(delays)
	t.Logf("from a key to the page's next frame: median %v, longest %v", delays[len(delays)/2], delays[len(delays)-1])
	page.Await(`text("#results .ending") === "%s wins by checkmate."`, players[0])
	if games := string(host.output("arbiter", "games", "--json")); !strings.Contains(games, `"mode":"online"`) {
		t.Errorf("the game was not online: %s", games)
	}
}
