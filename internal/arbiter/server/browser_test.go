package server

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pawnterm/internal/testkit/browser"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/protocol"
)

func TestBrowserReachesEveryGame(t *testing.T) {
	v := newVenue(t)
	tables := v.tables(14)
	p := v.browse(browser.Projector)

	seen := map[string]bool{}
	for _, page := range []string{"2 / 2", "1 / 2"} { // with nobody touching it
		p.Await(`text("#page") === %q`, page)
		for _, id := range browser.Eval[[]string](p, shownGames) {
			seen[id] = true
		}
	}
	if len(seen) != len(tables) {
		t.Errorf("a projector shows %d games of %d", len(seen), len(tables))
	}

	last := tables[13]
	p.Click("#find")
	p.Type(" BLACK 14")
	p.Await(`%s.join() === "%s"`, shownGames, last.id)
	p.Click(last.card() + " .frame")
	p.Await(`location.hash === "#%s" && $("#back").checkVisibility()`, last.id)

	// The watched game ends, and then leaves the arbiter's memory.
	last.move("Bc4", "Nc6", "Qh5", "Nf6", "Qxf7")
	last.finish()
	const ended = `all(".card").length === 1 && text(".card .move") === "4. Qxf7#" && text(".card .ending") === "white 14 wins by checkmate." && $("use[data-square=f7].white")`
	p.Await(ended)
	v.expire(last)
	p.Await(`text("#status") === "13 live" && text("#results").includes("white 14 wins")`)
	p.Want(ended)

	p.Go("about:blank")
	p.Go(v.pageURL() + "#" + last.id.String())
	p.Await(ended)
	p.Click("#back")
	p.Await(`all(".card").length === 7`)
	p.Go(v.pageURL() + "#" + protocol.GameID{}.String())
	p.Await(`text("#nothing") === "There is no such public game."`)
}

func TestBrowserOnAPhone(t *testing.T) {
	v := newVenue(t)
	tables := v.tables(13)
	tables[12].finish()
	v.expire(tables[12])
	p := v.browse(browser.Phone)
	p.Await(`all(".card use").length === 12 * 32`)
	p.Want(`all(".card .board").every((board) => board.getBoundingClientRect().width >= 160)`)
	p.Want(`all(".card .name > span").every((name) => name.scrollWidth <= name.clientWidth)`)
	p.Want(`document.documentElement.scrollHeight > 2 * innerHeight`)
	fitsAThumb := func() {
		t.Helper()
		p.Want(`document.documentElement.scrollWidth === 390`)
		p.Want(`all("a, button, input").filter((e) => e.checkVisibility()).map((e) => e.getBoundingClientRect()).every((box) => Math.min(box.width, box.height) >= 44)`)
	}
	fitsAThumb()
	p.Click(tables[11].card() + " .frame")
	p.Await(`all(".card").length === 1 && $(".board").getBoundingClientRect().width >= 360`)
	fitsAThumb()
	for _, tab := range []string{"standings", "join", "results"} {
		p.Click(fmt.Sprintf("#tabs [value=%s]", tab))
		p.Await(`$("#%s").checkVisibility() && !$("#stage").checkVisibility()`, tab)
		fitsAThumb()
	}
	p.Click(".pairing")
	p.Await(`$(".card .ending")?.checkVisibility() && text(".card .ending") === "black 13 wins: white 13 resigned."`)
}

func TestBrowserKeepsTheFocus(t *testing.T) {
	v := newVenue(t)
	tables := v.tables(11)
	p := v.browse(browser.Projector)
	p.Press("Tab") // which stops the pages from turning
	p.Await(`all(".card use").length >= 5 * 32`)
	if p.Holds(`text("#page") === "1 / 2"`) {
		p.Press("Tab") // out of the search field
		p.Press("ArrowRight")
	}
	focused := fmt.Sprintf(`document.activeElement === $(%q)`, tables[6].card()+" .frame")
	for presses := 0; presses < 50 && !p.Holds("%s", focused); presses++ {
		p.Press("Tab")
	}
	p.Want(`document.activeElement.ariaLabel === "white 7 against black 7"`)

	// With one game fewer, all fit on one page.
	tables[0].finish()
	v.expire(tables[0])
	p.Await(`all(".card").length === 10`)
	p.Want("%s", focused)
	p.Press("Enter")
	p.Await(`all(".card").length === 1`)
	p.Press("Escape")
	p.Await(`all(".card").length === 10 && %s`, focused)

	tables[6].finish()
	v.expire(tables[6])
	p.Await(`text("#status") === "9 live"`)
	p.Want("%s", focused)
}

func TestBrowserThroughAnOutage(t *testing.T) {
	v := newVenue(t)
	first := v.table("ada", "bo", "d4", "d5")
	turnBegan := time.Now()
	v.tables(5)
	p := v.browse(browser.Projector)
	p.Await(`all(".card use").length === 6 * 32`)
	order := browser.Eval[[]string](p, shownGames)
	if order[0] != first.id.String() {
		t.Errorf("the oldest game is not the first: %v", order)
	}
	download := first.card() + " .pgn"
	stillThere := func(notice string) {
		t.Helper()
		p.Click(download)
		p.Await(`text("#notice").includes(%q) && text("#status") === "Waiting for the arbiter"`, notice)
		p.Want(`all(".card use").length === 6 * 32 && text("#title") === "The hall" && !text("body").includes("undefined")`)
	}

	v.stop()
	stillThere("can't be reached")
	v.cfg.Limits.PageConnections = 0 // every request gets a 429
	v.serve(v.cfg, v.at.Address)
	stillThere("is busy")
	v.stop()
	time.Sleep(3 * time.Second) // for the clock to lose, if it were to start again
	v.cfg.Limits = DefaultLimits()
	v.serve(v.cfg, v.at.Address)

	p.Await(`text("#status") === "6 live"`)
	if again := browser.Eval[[]string](p, shownGames); !slices.Equal(again, order) {
		t.Errorf("the boards were %v, and are %v", order, again)
	}
	// The turn began before turnBegan, and the page may be a little late to show it.
	p.Await(`$(%q).className.includes("turn")`, first.card()+" .white .clock")
	most := 300*time.Second - time.Since(turnBegan) + time.Second
	shown := browser.Eval[string](p, `new Promise((done) => setTimeout(() => done(text(%q)), 300))`, first.card()+" .white .clock")
	if left := ok(time.ParseDuration(strings.Replace(shown, ":", "m", 1) + "s")); left > most || left < 3*time.Minute {
		t.Errorf("White's clock shows %s, and has at most %v", shown, most)
	}

	p.Click(download)
	v.eventually("the PGN is saved", func() bool {
		saved, _ := os.ReadFile(filepath.Join(p.Downloads, first.id.String()+".pgn"))
		return strings.Contains(string(saved), "1. d4")
	})
}

func TestBrowserShowsNamesAsTextAndTellsThemApart(t *testing.T) {
	v := newVenue(t, func(c *Config) { c.Title = "<i>The hall</i>" })
	const markup = `<script>alert(1)</script>`
	hostile := v.table(markup, `"><img src=x>`, "e4", "e5")
	alike := v.table("Christopher Featherstonehaugh", "Christopher Featherington")
	v.tables(8)
	hostile.finish()
	alike.do(func(b *gametest.Builder) { b.Act(white, protocol.OpAbort).Close() })
	p := v.browse(browser.Projector)
	p.Await(`all("#results li").length === 2 && all("#standings li").length === 2 && all(".card use").length === 10 * 32`)
	p.Want(`all("script").length === 1 && !$("img[src=x], i") && text("#title") === "<i>The hall</i>"`)
	for _, list := range []string{"#boards", "#standings", "#results"} {
		p.Want(`$(%q).textContent.includes(%q)`, list, markup)
	}
	p.Want(`!all("#results li").find((row) => row.innerText.includes("aborted")).innerText.includes("rated")`)

	// showsAt reports whether the letter at an index of a name is drawn, clear of any ellipsis.
	const showsAt = `(name, index) => {
		const part = name.lastElementChild, letter = new Range();
		index -= name.textContent.length - part.textContent.length;
		letter.setStart(part.firstChild, index), letter.setEnd(part.firstChild, index + 1);
		const ellipsis = part.scrollWidth > part.clientWidth ? parseFloat(getComputedStyle(part).fontSize) : -1;
		return letter.getBoundingClientRect().right <= part.getBoundingClientRect().right - ellipsis;
	}`
	for _, size := range []browser.Size{browser.Projector, browser.Phone} {
		p.Resize(size)
		p.Await(`all(".name[title^=Christopher]").filter((name) => name.checkVisibility()).map((name) => (%s)(name, %d)).join().match(/^true(,true)+$/)`,
			showsAt, len("Christopher Feather"))
	}
}
