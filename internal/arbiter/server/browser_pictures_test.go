package server

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/testkit/browser"
)

var pictureDir = flag.String("pictures", "", "have TestBrowserFitsTheScreen save its screens in this folder")

func TestBrowserFitsTheScreen(t *testing.T) {
	v := newVenue(t, func(c *Config) { c.Title = "The Engine Room" })
	given := []string{"Ada", "Björk", "Christopher", "Dmitri", "Emeka", "Farah", "Grace", "Hiro", "Inês", "Jo", "Kasimir"}
	family := []string{"", " Li", " Okafor", " Novak", " Guðmundsdóttir", " Silva", " Haddad", " Berg", " Rossi", " Kim", " Patel", " Wren"}
	var names []string
	var tables []*table
	begin := func(count int) {
		for len(tables) < count {
			for range 2 {
				names = append(names, given[len(names)%len(given)]+family[len(names)%len(family)])
			}
			table := v.table(names[len(names)-2], names[len(names)-1], "e4", "e5", "Nf3", "Nc6")
			table.wander(len(tables), len(tables)%12)
			tables = append(tables, table)
		}
	}
	p := v.browse(browser.Projector)
	look := func(name string, sizes ...browser.Size) {
		for _, size := range sizes {
			p.Resize(size)
			p.Await(`document.documentElement.scrollWidth === %d && all(".card").every((card) => card.querySelector("use"))`, size.Width)
			if !size.Touch {
				p.Await(`all(".card, #podium, aside > *").every((e) => e.getBoundingClientRect().top >= 0 && e.getBoundingClientRect().bottom <= innerHeight)`)
			}
			if *pictureDir != "" {
				time.Sleep(time.Second) // for the lists, and for pieces that slide
				p.Screenshot(filepath.Join(*pictureDir, fmt.Sprintf("%s-%d.png", name, size.Width)))
			}
		}
	}
	both := []browser.Size{browser.Projector, browser.Phone}
	look("empty", both...)

	const finished = 4
	begin(finished)
	for _, table := range tables {
		table.finish()
		v.expire(table)
	}
	arena := event.Overview{Name: "Friday Blitz", Format: event.Arena, Time: "5+0", Rated: true, Phase: event.Running, Minutes: 45, Ends: time.Now().Add(25 * time.Minute)}
	for _, live := range []int{1, 14, 60} {
		if begin(finished + live); live > 1 {
			now := arena
			now.Standings = standingsOf(names...)
			v.events.overview.Store(&now)
		}
		p.Await(`text("#status") === "%d live"`, live)
		look(fmt.Sprint(live), both...)
	}

	arena.Phase, arena.Standings = event.Over, standingsOf(names[:14]...)
	v.events.overview.Store(&arena)
	p.Go(v.pageURL() + "#" + tables[finished+2].id.String())
	for _, table := range tables[finished:] {
		table.finish()
	}
	p.Await(`text("#status") === ""`)
	look("opened", both...)
	p.Click("#back")
	look("ended", slices.Concat(both, []browser.Size{{Width: 1280, Height: 720}, {Width: 720, Height: 390, Touch: true}})...)
	for _, table := range tables[finished:] {
		v.expire(table)
	}
	p.Await(`$("#podium").checkVisibility() && !$(".card")`)
	look("podium", both...)
	for _, tab := range []string{"standings", "results", "join"} {
		p.Click(fmt.Sprintf("#tabs [value=%s]", tab))
		look(tab, browser.Phone)
	}
}
