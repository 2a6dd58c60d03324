package server

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"pawnterm/internal/arbiter/event"
	"pawnterm/internal/testkit/browser"
	"pawnterm/internal/testkit/testenv"
)

func standingsOf(names ...string) (standings []event.Standing) {
	for i, name := range names {
		standings = append(standings, event.Standing{Rank: i + 1, Name: name, Points: event.Points(len(names) - i), Status: event.Active})
	}
	return standings
}

func TestBrowserFollowsAnEvent(t *testing.T) {
	v := newVenue(t)
	var names []string
	for i := range 17 {
		names = append(names, fmt.Sprint("player ", i+1))
	}
	swiss := event.Overview{Name: "Friday <b>", Format: event.Swiss, Time: "3+2", Phase: event.Running, Round: 2, Rounds: 5, Standings: standingsOf(names...)}
	v.events.overview.Store(&swiss)
	p := v.browse(browser.Projector)
	p.Await(`text("#event-name") === "Friday <b>" && text("#event-progress") === "Round 2 of 5" && text("#standings .value") === "8½"`)
	p.Want(`text("#idle code") === "pawnterm play --event"`)

	const inView = `all("#standings li").filter((row) => {
		const box = row.getBoundingClientRect(), list = row.parentElement.getBoundingClientRect();
		return box.top >= list.top - 1 && box.bottom <= list.bottom + 1;
	}).map((row) => row.querySelector(".name").title)`
	seen := map[string]bool{}
	v.eventually("a projector has shown every standing", func() bool {
		for _, name := range browser.Eval[[]string](p, inView) {
			seen[name] = true
		}
		return len(seen) == len(names)
	})

	arena := event.Overview{Name: "Blitz", Format: event.Arena, Phase: event.Running, Minutes: 30, Ends: time.Now().Add(20 * time.Minute)}
	v.events.overview.Store(&arena)
	p.Await(`/^1[89]:\d\d left$/.test(text("#event-progress"))`)
	p.Await(`text("#event-progress") !== %q`, browser.Eval[string](p, `text("#event-progress")`))

	over := swiss
	over.Phase, over.Standings = event.Over, standingsOf("ada", "bo", "cy", "di")
	over.Standings[2].Rank = 2
	v.events.overview.Store(&over)
	p.Await(`$("#podium").checkVisibility() && all("#podium ul").map((step) => step.textContent).join() === "ada,bocy"`)
}

func TestBrowserShowsTheWayIn(t *testing.T) {
	scanner := testenv.Program(t, "zbarimg")
	v := newVenue(t, func(c *Config) { c.Invite = "sesame" })
	p := v.browse(browser.Projector)
	p.Want(`$("#command").textContent === "pawnterm join %s --invite CODE"`, v.at.Address)
	if _, state := v.fetch("state.json"); strings.Contains(state, "sesame") || p.Holds(`document.documentElement.outerHTML.includes("sesame")`) {
		t.Error("the page gives the invitation away")
	}
	screen := t.TempDir() + "/screen.png"
	p.Screenshot(screen)
	if read, err := exec.Command(scanner, "--quiet", "--raw", "--nodbus", screen).Output(); string(bytes.TrimSpace(read)) != v.pageURL() {
		t.Errorf("the QR code on the screen reads %q (%v), want %s", read, err, v.pageURL())
	}
}
