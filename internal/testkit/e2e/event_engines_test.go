//go:build unix

package e2e

import (
	"fmt"
	"slices"
	"testing"
)

var eventEngine = []string{"--engine", "builtin", "--level", "2", "--move-time", "2ms"}

func TestEventsOf32EnginesSurviveKills(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes two minutes")
	}
	var names []string
	for i := range 32 {
		names = append(names, fmt.Sprintf("e%02d", i))
	}
	h := newEventHall(t, names...)
	h.playSwiss(names)
	h.playArena(names)
}

// killAndRerun kills the first of some players that has a game in a round, which must get that game back.
func (h *eventHall) killAndRerun(round int, names ...string) {
	h.Helper()
	pairings := h.pairings()
	name := names[slices.IndexFunc(names, func(name string) bool {
		return slices.ContainsFunc(pairings, func(p eventPairing) bool {
			return p.Round == round && p.Black != "" && (p.White == name || p.Black == name)
		})
	})]
	before := h.players[name].await("start")
	h.players[name].awaitPly(4)
	h.players[name].kill()
	h.enter(eventEngine, name)
	if after := h.players[name].await("start"); after.Game != before.Game || len(after.Moves) < 4 {
		h.Errorf("%s left %s and came back to %s", name, before.Line, after.Line)
	}
}

func (h *eventHall) awaitRound(watcher string, round int) {
	h.Helper()
	h.players[watcher].hear(fmt.Sprintf(`"state":"running","round":%d,`, round))
}

func (h *eventHall) awaitMoves(name string) {
	h.Helper()
	for h.players[name].take(playNamed("move")) != nil { //nolint:revive // those of earlier games
	}
	h.players[name].awaitPly(6)
}

func (h *eventHall) playSwiss(names []string) {
	watcher, dead, withdrawn, late := names[2], names[3], names[4], names[31]
	h.organise("create", "Swiss of 32", "--format", "swiss", "--rounds", "5", "--time", "2+1", "--rated", "--grace", "15s")
	h.enter(eventEngine, names[:31]...)
	h.organise("start")
	h.awaitRound(watcher, 1)
	h.killAndRerun(1, names[0], names[1])
	h.enter(eventEngine, late)

	h.awaitRound(watcher, 2)
	h.awaitMoves(watcher)
	h.restart()

	h.awaitRound(watcher, 3)
	h.players[dead].kill()
	h.organise("withdraw", withdrawn)

	h.awaitRound(watcher, 4)
	h.restart() // in the countdown
	h.awaitRound(watcher, 5)
	h.finish(dead)
	h.audit("Swiss of 32")

	met, forfeits := map[[2]string]bool{}, 0
	for _, p := range h.pairings() {
		pair := [2]string{min(p.White, p.Black), max(p.White, p.Black)}
		gone := slices.Contains(pair[:], dead) || slices.Contains(pair[:], withdrawn)
		if met[pair] || gone && p.Round > 3 || (p.State == "forfeit") != (gone && p.Round == 3) {
			h.Errorf("%+v is a repeat, or its players are not the ones who were there", p)
		}
		if met[pair] = true; p.State == "forfeit" {
			forfeits++
		}
	}
	if forfeits == 0 || h.standingOf(dead).Status != "paused" || h.standingOf(late).Games < 3 || h.standingOf(watcher).Games < 3 {
		h.Errorf("%d forfeits, and %+v", forfeits, h.standings())
	}
}

func (h *eventHall) playArena(names []string) {
	watcher, dead, withdrawn := names[2], names[3], names[4]
	h.organise("create", "Arena of 32", "--format", "arena", "--minutes", "10", "--time", "1+1", "--grace", "15s")
	h.enter(eventEngine, names[:30]...)
	h.organise("start")
	h.players[watcher].await("pairing")
	h.enter(eventEngine, names[30:]...)
	h.players[dead].awaitPly(4)
	h.players[dead].kill()
	h.players[h.opponentOf(dead)].await("end")
	h.organise("withdraw", withdrawn)
	last := len(h.pairings())
	for range 2 {
		h.awaitMoves(watcher)
		h.restart()
	}
	h.organise("stop")
	h.finish(dead)
	h.audit("Arena of 32")

	previous := map[string]string{}
	for i, p := range h.pairings() {
		if previous[p.White] == p.Black || previous[p.Black] == p.White || i >= last && (p.White == withdrawn || p.Black == withdrawn) ||
			p.State == "forfeit" && p.White != withdrawn && p.Black != withdrawn {
			h.Errorf("%+v breaks a rule", p)
		}
		previous[p.White], previous[p.Black] = p.Black, p.White
	}
	if h.standingOf(names[31]).Games == 0 || h.standingOf(dead).Games != 1 {
		h.Errorf("%+v", h.standings())
	}
}

func (h *eventHall) opponentOf(name string) string { return h.players[name].await("start").Opponent }

// finish waits for every program but one to exit by itself, with code 0.
func (h *eventHall) finish(killed string) {
	h.Helper()
	for name, p := range h.players {
		if name != killed {
			p.wantExit(0)
		}
	}
}
