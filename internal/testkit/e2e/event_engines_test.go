//go:build unix

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	eventEngine = []string{"--engine", "builtin", "--level", "3", "--move-time", "2ms"}
	// eventSlowEngine makes a game last until its player can be killed in it.
	eventSlowEngine = []string{"--engine", "builtin", "--level", "8", "--move-time", "150ms"}
)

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

// killAndRerun kills a player in its game, which it must get back.
func (h *eventHall) killAndRerun(name string) {
	h.Helper()
	before := h.players[name].await("start")
	fourth := h.players[name].awaitPly(4)
	h.players[name].kill()
	h.enter(eventEngine, name)
	after := h.players[name].await("start")
	moves := after.Moves
	if len(moves) == 3 && after.Color == "white" { // the opponent's move is shown before it is stored, and is then sent again
		moves = append(moves, h.players[name].awaitPly(4).UCI)
	}
	if after.Game != before.Game || len(moves) < 4 || moves[3] != fourth.UCI {
		h.Errorf("%s left %s after %s, and came back to %s with %v", name, before.Line, fourth.UCI, after.Line, moves)
	}
}

// awaitAny waits for a line from any player. A round may take minutes on a busy machine.
func (h *eventHall) awaitAny(what string, match func(*playEvent) bool) {
	h.Helper()
	for deadline := time.Now().Add(5 * playPatience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		for _, p := range h.players {
			if p.take(match) != nil {
				return
			}
		}
	}
	h.Fatalf("never %s: %+v", what, h.pairings())
}

func (h *eventHall) awaitRound(round int) {
	h.Helper()
	h.awaitAny(fmt.Sprint("round ", round), func(e *playEvent) bool {
		return e.Event == "pairing" && strings.Contains(e.Line, fmt.Sprintf(`"round":%d,`, round))
	})
}

func (h *eventHall) awaitMoves() {
	h.Helper()
	since := time.Now()
	h.awaitAny("a game under way", func(e *playEvent) bool { return e.Ply >= 6 && e.At.After(since) })
}

func (h *eventHall) playSwiss(names []string) {
	dead, withdrawn, late := names[3], names[4], names[31]
	h.organise("create", "Swiss of 32", "--format", "swiss", "--rounds", "5", "--time", "12s+0", "--rated", "--grace", "15s")
	h.enter(eventSlowEngine, names[:2]...)
	h.enter(eventEngine, names[2:31]...)
	h.organise("start")
	h.awaitRound(1)
	h.enter(eventEngine, late)
	killed := names[0]
	if h.players[killed].await("pairing").State == "bye" {
		killed = names[1]
	}
	h.killAndRerun(killed)

	h.awaitRound(2)
	h.awaitMoves()
	h.restart()

	h.awaitRound(3)
	h.players[dead].kill()
	h.organise("withdraw", withdrawn)

	h.awaitRound(4)
	h.restart() // in the countdown
	h.awaitRound(5)
	h.finish(dead)
	h.audit("Swiss of 32")

	met, noShows := map[[2]string]bool{}, 0
	for _, p := range h.pairings() {
		pair, loser := [2]string{min(p.White, p.Black), max(p.White, p.Black)}, map[string]string{"1-0": p.Black, "0-1": p.White}[p.Result]
		if met[pair] || p.State == "forfeit" && loser != dead && loser != withdrawn ||
			slices.Contains(pair[:], withdrawn) && p.Round > 3 || slices.Contains(pair[:], dead) && noShows > 0 {
			h.Errorf("%+v is a repeat, or does not fit who was there", p)
		}
		if met[pair] = true; p.State == "forfeit" && loser == dead {
			noShows++
		}
	}
	if noShows != 1 || h.standingOf(dead).Status != "paused" || h.standingOf(late).Games == 0 {
		h.Errorf("%d no-shows, and %+v", noShows, h.standings())
	}
}

func (h *eventHall) playArena(names []string) {
	dead, withdrawn := names[3], names[4]
	h.organise("create", "Arena of 32", "--format", "arena", "--minutes", "10", "--time", "12s+0", "--grace", "15s")
	h.enter(eventSlowEngine, dead)
	h.enter(eventEngine, slices.Concat(names[:3], names[4:30])...)
	h.organise("start")
	h.awaitRound(1)
	h.enter(eventEngine, names[30:]...)
	h.players[dead].awaitPly(4)
	h.players[dead].kill()
	h.players[h.players[dead].await("start").Opponent].await("end")
	h.organise("withdraw", withdrawn)
	last := len(h.pairings())
	for range 2 {
		h.awaitMoves()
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

// finish waits for every program but one to exit by itself, with code 0.
func (h *eventHall) finish(killed string) {
	h.Helper()
	h.awaitAny("the end", func(e *playEvent) bool { return e.State == "over" })
	for name, p := range h.players {
		if name != killed {
			p.wantExit(0)
		}
	}
	clear(h.players)
}
