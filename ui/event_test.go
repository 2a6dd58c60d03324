package ui

import (
	"fmt"
	"testing"

	"pawnterm/clocks"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// changeEvent publishes an arena of 40, changed by edit.
func (r *rig) changeEvent(edit func(*view.Event)) {
	e := view.Event{
		Number: 1, Name: "Friday blitz", Time: blitz, Phase: view.EventRunning, EndsAt: r.clock + 600*clocks.Second,
		Grace: 30 * clocks.Second, Players: 40, Part: view.Outside,
	}
	for i := range 10 {
		e.Leaders = append(e.Leaders, view.Standing{Rank: i + 1, Name: fmt.Sprint("leader ", i), Points: 9.5 - float64(i)/2, Games: 11})
	}
	if r.state.Event != nil {
		e = *r.state.Event
	}
	edit(&e)
	r.state.Event, r.state.ArbiterUp = &e, true
	r.publish()
}

func enteredAsNumber31(e *view.Event) {
	e.Part, e.You = view.Entered, view.Standing{Rank: 31, Name: "ada", Points: 1.5, Games: 4}
}

func TestOneKeyEntersTheEventAndItsCountdownRuns(t *testing.T) {
	r := newRig(t, 80, 24)
	r.changeEvent(func(*view.Event) {})
	r.shows("Event: Friday blitz", "e enter", "10:00 left", "40 players")
	r.keys("e")
	r.submitted(view.EnterEvent{})
	r.changeEvent(enteredAsNumber31)
	r.shows("Your rank: 31 of 40, 1.5 points.", "leader 9", "31 ada", "Waiting for an opponent")

	r.do(keys("<esc>")...)
	r.shows("Opponents", "e standings")
	r.changeEvent(func(e *view.Event) {
		e.Pairing = &view.Pairing{Round: 5, Side: protocol.Black, Opponent: "bo", State: view.PairingWaiting, StartsAt: r.clock + 5*clocks.Second}
	})
	r.shows("Standings", "You play black against bo in 5 s.")
	r.wait(2 * clocks.Second)
	r.shows("in 3 s.", "9:58 left")
	for width := 1; width < 90; width += 7 {
		for height := 1; height < 26; height++ {
			r.resize(width, height)
		}
	}
	r.resize(50, 12)
	r.shows("31 ada", "in 3 s.")
}

func TestAnEventsGameEndsWithTheRankAndNoRematch(t *testing.T) {
	r := newRig(t, 80, 24)
	r.changeEvent(enteredAsNumber31)
	r.sit(protocol.White, gametest.Config{})
	r.change(func(table *view.Table) { table.InEvent = true })
	r.shows("You have 30 s")
	r.move("f3", "e5", "g4", "Qh4")
	r.shows("Your rank: 31 of 40", "standings", "pause")
	r.hides("rematch")
	r.hides("Esc lobby")
}

func TestAnotherGameDuringAnEventSaysWhatItMayCost(t *testing.T) {
	r := newRig(t, 80, 24)
	r.changeEvent(enteredAsNumber31)
	r.state.Incoming = []view.Challenge{{ID: 1, Peer: identity("bo"), Stage: view.Waiting}}
	r.publish()
	r.shows("You are in Friday blitz.", "forfeit")
	r.keys("<enter>")
	r.submitted()
	r.keys("y")
	r.submitted(view.AcceptChallenge{ID: 1})

	r.state.Incoming, r.state.Outgoing = nil, &r.state.Incoming[0]
	r.publish()
	r.shows("Your challenge", "forfeit")

	r.state.Outgoing = nil
	r.sit(protocol.White, gametest.Config{})
	r.hides("forfeit")
	r.changeEvent(func(e *view.Event) {
		e.Pairing = &view.Pairing{Round: 5, Side: protocol.Black, Opponent: "cy", State: view.PairingWaiting, StartsAt: r.clock + 5*clocks.Second}
	})
	r.wait(20 * clocks.Second)
	r.shows("You are paired with cy.", "forfeit")
	r.changeEvent(func(e *view.Event) {
		e.Part, e.Pairing = view.Paused, &view.Pairing{Round: 5, Side: protocol.Black, Opponent: "cy", State: view.PairingForfeit, Result: "1-0"}
	})
	r.shows("You forfeited the game against cy.")
}

func TestAChallengeDuringASoloGameWarnsOfTheEventToo(t *testing.T) {
	r := newRig(t, 80, 24)
	r.changeEvent(enteredAsNumber31)
	screens["solo-challenged"](r)
	r.shows("cy challenges you", "Accepting leaves this game.", "forfeit")
}
