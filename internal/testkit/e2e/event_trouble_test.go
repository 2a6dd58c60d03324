//go:build unix

package e2e

import (
	"strings"
	"testing"
)

// eventOfTwo starts a Swiss of one round between ada and bo, and returns its White and Black in the countdown.
func eventOfTwo(t *testing.T) (h *eventHall, white, black *playProcess) {
	t.Parallel()
	h = newEventHall(t, "ada", "bo")
	h.organise("create", "Duel", "--format", "swiss", "--rounds", "1", "--time", "3+2", "--grace", "10s")
	h.enter(nil, "ada", "bo")
	h.organise("start")
	if white, black = h.players["ada"], h.players["bo"]; white.awaitPairing(1, "waiting").Color == "black" {
		white, black = black, white
	}
	return h, white, black
}

func eventMoves(white, black *playProcess, from int, moves ...string) {
	white.Helper()
	for i, move := range moves {
		mover := [2]*playProcess{white, black}[(from+i)%2]
		if from+i < 2 {
			mover.await("start")
		}
		mover.send(move)
		if white.awaitPly(from + i + 1); from+i > 0 {
			black.awaitPly(from + i + 1)
		}
	}
}

func (h *eventHall) wantPairing(state, result string) {
	h.Helper()
	if p := h.pairings()[0]; p.State != state || p.Result != result {
		h.Fatalf("%+v, want %s %s", p, state, result)
	}
}

// warnings is what a command of the organiser's says on stderr.
func (h *eventHall) warnings(args ...string) string {
	var text strings.Builder
	cmd := h.command(append([]string{"arbiter", "event"}, args...)...)
	cmd.Stderr = &text
	h.must(cmd.Run())
	return text.String()
}

func TestEventForfeitsAPlayerWhoNeverMoves(t *testing.T) {
	h, white, black := eventOfTwo(t)
	eventMoves(white, black, 0, "e4")
	white.wantExit(0)
	black.wantExit(0)
	black.awaitPairing(1, "forfeit")
	if h.wantPairing("forfeit", "1-0"); h.standingOf(black.name).Status != "paused" {
		t.Errorf("%+v", h.standings())
	}
}

func TestEventCountsAGameFinishedWithoutTheArbiter(t *testing.T) {
	h, white, black := eventOfTwo(t)
	eventMoves(white, black, 0, "f3", "e5")
	h.process.Kill()
	for _, p := range []*playProcess{white, black} {
		p.kill()
	}
	black = black.play("--resume")
	white = white.play("--resume", black.addr())
	eventMoves(white, black, 2, "g4", "Qh4")
	white.wantExit(0)
	black.wantExit(0)

	h.start()
	h.enter(nil, white.name) // the loser alone comes back
	h.players[white.name].wantExit(0)
	h.wantPairing("played", "0-1")
	h.audit("Duel")
}

func TestEventShowsAStalledGameAndFollowsItsLateResult(t *testing.T) {
	h, white, black := eventOfTwo(t)
	eventMoves(white, black, 0, "f3", "e5")
	h.process.Kill()
	black.kill()
	h.start()
	white.awaitPairing(1, "stalled")
	wantWords(t, h.warnings("standings", "--json"), "Round 1", white.name, "stands still", "arbiter event result")

	white.hear("put aside")
	white.wantExit(0)
	h.wantPairing("no_result", "*")
	wantWords(t, h.warnings("pairings"), "no result")
	wantWords(t, h.organise("result", strings.ToUpper(black.name), "½-½"), "1/2-1/2, by hand")
	if h.wantPairing("by_hand", "1/2-1/2"); h.standingOf(white.name).Points != 0.5 || h.warnings("pairings") != "" {
		t.Errorf("%+v", h.standings())
	}
	h.organise("result", h.pairings()[0].Game[:8], "clear")

	white, black = white.play("--resume"), black.play("--resume")
	white.await("start")
	black.await("start")
	eventMoves(white, black, 2, "g4", "Qh4")
	black.wantExit(0)
	h.wantPairing("played", "0-1")
	h.enter(nil, black.name) // the running server has followed the verdict too
	wantWords(t, h.players[black.name].transcript(), `"state":"over"`, `"rank":1,"points":1,`)
}

func TestEventStoppedInTheCountdownStillCountsTheGame(t *testing.T) {
	h, white, black := eventOfTwo(t)
	h.organise("stop")
	eventMoves(white, black, 0, "f3", "e5", "g4", "Qh4")
	black.wantExit(0)
	h.wantPairing("played", "0-1")
}

func TestEventGoesOnPastAnAbortedGame(t *testing.T) {
	h, white, black := eventOfTwo(t)
	black.await("start")
	black.send("/abort")
	white.awaitPairing(1, "no_result")
	white.wantExit(0)
	wantWords(t, h.warnings("pairings"), "no result: canceled")
}

func TestEventInSentencesWithAPauseATakeoverAndARename(t *testing.T) {
	t.Parallel()
	h := newEventHall(t, "ada", "bo")
	h.homes["ada"].play("--event").wantExit(1, "no event")
	h.organise("create", "[Event Lunch", "--format", "arena", "--minutes", "5", "--time", "3+2", "--rated")
	h.enter(nil, "ada")
	ada := h.homes["ada"].start("play", "--event", "--plain")
	ada.hear("Waiting for the organiser to start")
	h.players["ada"].wantExit(1, "taken over")
	ada.send("/pause")
	ada.hear("You are paused")
	h.enter(nil, "bo")
	h.organise("start")
	ada.hear("left")
	if pairings := h.pairings(); len(pairings) > 0 {
		t.Fatalf("%+v", pairings)
	}
	ada.send("/enter")
	ada.hear("against bo in 5 s")
	bo := h.players["bo"]
	bo.await("start")
	h.organise("withdraw", "ada")

	rename := func(home *playHome, name string) *playProcess { return home.as(name).start("join") }
	rename(h.homes["bo"], "ADA").wantExit(1, "belongs to another")
	h.homes["bo"].as("Bodil").output(nil, "join")
	rename(h.homes["ada"], "bo").wantExit(1, "belongs to another")
	ada.send("/resign")
	ada.hear("Your rank: 2 of 2")
	h.organise("stop")
	ada.hear("Bodil wins the event")
	ada.wantExit(0)
	bo.wantExit(0)
	folder := t.TempDir()
	h.organise("export", folder)
	h.organise("export", folder) // the event's name is no second game
	if best := h.listing("arbiter", "accounts")[0]; best.Name != "Bodil" || best.Wins != 1 || h.standingOf("Bodil").Points != 1 {
		t.Errorf("%+v, %+v", best, h.standings())
	}
}
