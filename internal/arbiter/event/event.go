// Package event runs a tournament on paper: who has entered, who plays whom, and
// who leads. It reads no clock, socket or disk, and its only chance is the event's seed.
package event

import (
	"errors"
	"fmt"
	"slices"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// The limits of an event.
const (
	MaxPlayers  = 1000
	MaxPairings = 100_000
	MaxRounds   = 30
	MaxMinutes  = 24 * 60

	MinGrace     = 10 * clocks.Second
	DefaultGrace = 30 * clocks.Second
	MaxGrace     = 600 * clocks.Second
)

// Settings are what the organiser chooses.
type Settings struct {
	Name    string
	Format  Format
	Time    protocol.TimeControl
	Rated   bool
	Rounds  int // of a Swiss
	Minutes int // of an arena
	// Grace is how long a player has to appear, and then to make the first move.
	Grace clocks.Millis
}

// Check says why no event can have these settings.
func (s Settings) Check() error {
	switch {
	case s.Format != Arena && s.Format != Swiss:
		return fmt.Errorf("the format is arena or swiss, not %q", s.Format)
	case s.Format == Swiss && (s.Rounds < 1 || s.Rounds > MaxRounds || s.Minutes != 0):
		return fmt.Errorf("a Swiss takes --rounds, from 1 to %d, and no --minutes", MaxRounds)
	case s.Format == Arena && (s.Minutes < 1 || s.Minutes > MaxMinutes || s.Rounds != 0):
		return fmt.Errorf("an arena takes --minutes, from 1 to %d, and no --rounds", MaxMinutes)
	case s.Grace < MinGrace || s.Grace > MaxGrace:
		return fmt.Errorf("--grace is from %v to %v", MinGrace.Duration(), MaxGrace.Duration())
	}
	return errors.Join(protocol.CheckName(s.Name), Terms(s.Time, s.Rated).Check())
}

// Terms are those of every game of an event. White challenges.
func Terms(time protocol.TimeControl, rated bool) protocol.Terms {
	return protocol.Terms{Time: time, Rated: rated, Mode: protocol.Online, Color: protocol.ColorWhite, Profile: protocol.WhitePawn(time, rated, protocol.Online)}
}

// Number counts an arbiter's events from 1.
type Number int

// Event is all that is stored of a tournament. No points are: they follow from the pairings.
type Event struct {
	Number Number
	Settings
	Seed  int64
	Phase Phase
	Round int // of a Swiss
	// Played is how long an arena has run, without the arbiter's downtime.
	Played   clocks.Millis
	Players  []Player  // in the order of entry
	Pairings []Pairing // oldest first
}

// Player is an account that has entered.
type Player struct {
	Name   string
	Status Status
}

// PlayerID is a place in Event.Players.
type PlayerID int

// Nobody is the opponent in a bye.
const Nobody PlayerID = -1

// ErrOver refuses a change to an event that has ended.
var ErrOver = errors.New("the event is over")

// Clone returns a copy that can be changed.
func (e *Event) Clone() *Event {
	c := *e
	c.Players, c.Pairings = slices.Clone(e.Players), slices.Clone(e.Pairings)
	return &c
}

// Find returns Nobody for an account that has not entered.
func (e *Event) Find(account string) PlayerID {
	return PlayerID(slices.IndexFunc(e.Players, func(p Player) bool { return p.Name == account }))
}

// NameOf is "" for Nobody.
func (e *Event) NameOf(id PlayerID) string {
	if id == Nobody {
		return ""
	}
	return e.Players[id].Name
}

// Enter lets a newcomer in, or ends a pause.
func (e *Event) Enter(account string) error {
	switch id := e.Find(account); {
	case e.Phase == Finishing || e.Phase == Over:
		return errors.New("the event pairs no more games")
	case id != Nobody && e.Players[id].Status == Withdrawn:
		return errors.New("the organiser has withdrawn you")
	case id != Nobody:
		e.Players[id].Status = Active
	case len(e.Players) >= MaxPlayers:
		return fmt.Errorf("the event has %d players, which is the limit", MaxPlayers)
	default:
		e.Players = append(e.Players, Player{account, Active})
	}
	return nil
}

// Pause keeps a player from later pairings until it enters again.
func (e *Event) Pause(id PlayerID) {
	if id != Nobody && e.Players[id].Status == Active {
		e.Players[id].Status = Paused
	}
}

// Withdraw takes a player out for good. It forfeits a game that has not begun, and may finish one that has.
func (e *Event) Withdraw(id PlayerID) {
	e.Players[id].Status = Withdrawn
	for i := range e.Pairings {
		if p := &e.Pairings[i]; p.State() == Waiting && p.Has(id) {
			p.Call = absent[p.SideOf(id)]
		}
	}
}

// Start lets the pairing begin.
func (e *Event) Start() error {
	switch entered := len(e.active()); {
	case e.Phase == Over:
		return ErrOver
	case e.Phase != Open:
		return errors.New("the event has started already")
	case e.Format == Swiss && entered < 2:
		return fmt.Errorf("a Swiss needs 2 players to start, and has %d\nPlayers enter in the lobby, or with `pawnterm play --event`", entered)
	}
	e.Phase = Running
	return nil
}

// Stop ends the pairing. Games that are paired go on and count, since any of them may have begun unheard;
// a second Stop sets them aside.
func (e *Event) Stop() error {
	if e.Phase == Over {
		return ErrOver
	}
	for i := range e.Pairings {
		if p := &e.Pairings[i]; p.Open() && e.Phase == Finishing {
			p.Call = SetAside
		}
	}
	e.finish()
	return nil
}

// finish ends the event as soon as its last game has.
func (e *Event) finish() {
	if e.Phase = Finishing; !slices.ContainsFunc(e.Pairings, Pairing.Open) {
		e.Phase = Over
	}
}

func (e *Event) active() (ids []PlayerID) {
	for id, p := range e.Players {
		if p.Status == Active {
			ids = append(ids, PlayerID(id))
		}
	}
	return ids
}

// TimeLeft is an arena's.
func (e *Event) TimeLeft() clocks.Millis {
	if e.Phase == Finishing || e.Phase == Over {
		return 0
	}
	return max(0, clocks.Millis(e.Minutes)*60*clocks.Second-e.Played)
}

// Score gives a pairing a result by hand, or with "" takes that back. A game
// that is scored while open is set aside, so that no later round waits for it again.
func (e *Event) Score(p *Pairing, result Result) {
	if p.Open() && result != "" {
		p.Call = SetAside
	}
	if p.ByHand = result; e.Phase == Finishing {
		e.finish()
	}
}
