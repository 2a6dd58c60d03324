package view

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
	"pawnterm/protocol/game"
)

// Game is one game as a screen needs it. It never changes once made. Its
// instants are device time, the clock that Step is given.
type Game struct {
	Genesis  *protocol.Genesis
	Side     protocol.Side // ours; White for a spectator
	State    game.State
	Chains   [3][]*game.Entry // by signer; every signature in them was checked
	Branches []*game.Entry    // the other versions of records, after a fork

	Ticking   bool          // the mover's clock is running
	TurnBegan clocks.Millis // since when

	Premove    board.Move
	HasPremove bool

	Link Link
	// Asked says that too much time has gone unpaid, and the user must say whether to go on.
	// The game then shows as suspended.
	Asked bool
	// CanPutAside says that quitting leaves the game open to resume, and signs nothing.
	CanPutAside bool
	// Done means that this device has nothing more to sign or to wait for.
	Done bool
	// Explanation is what the result alone does not say: what a dispute
	// proved, or why this device gave the game up.
	Explanation string
}

// Link is what the device knows of the way to its opponent.
type Link struct {
	Links      int  // open links that carry this game
	Responsive bool // one of them answers pings; false is "reconnecting"
	Arbiter    bool // the live connection to the game's arbiter is up

	Measured  bool          // the next two are known
	RoundTrip clocks.Millis // smallest recent one; 0 is "under 1 ms"
	Offset    clocks.Millis // the opponent's game clock minus ours

	// GiveUpAt is when this device will stop waiting, for an opponent that is
	// away or for an answer in a suspension, and cancel the game. 0 is never.
	GiveUpAt clocks.Millis

	// LagLeft is the balance of the lag account: how much more delay is borne without
	// a question. Unpaid is the delay that has drawn it down.
	LagLeft, Unpaid clocks.Millis

	Arbitration Arbitration
	// VerdictAt is when an arbiter that can't be reached may rule that we have left. 0 is never.
	VerdictAt clocks.Millis

	// Checks holds live check n at index n-1.
	Checks [clocks.CheckCount]clocks.CheckTally
}

// GameOf shows a game from one side, with its clocks standing still.
func GameOf(g *game.Game, side protocol.Side) Game {
	v := Game{
		Genesis: g.Genesis(), Side: side, State: g.State(),
		Chains: [3][]*game.Entry{g.Chain(protocol.White), g.Chain(protocol.Black), g.Chain(protocol.Arbiter)},
	}
	if v.State.Forked {
		v.Branches = g.Branches()
	}
	return v
}

// Tick lets the mover's clock run, if it should. zero is the device time at
// which the mover's game clock read 0.
func (v *Game) Tick(zero clocks.Millis) {
	v.Ticking = !v.Done && v.State.Phase == game.Running && v.State.TurnStarted && !v.State.TurnFree
	v.TurnBegan = zero + v.State.TurnStart
}

// Clock is the time that side has left at the instant now.
func (v *Game) Clock(side protocol.Side, now clocks.Millis) clocks.Millis {
	left := v.State.Clocks[side]
	if v.Ticking && v.State.Position.Turn() == side {
		left -= max(0, now-v.TurnBegan)
	}
	return max(0, left)
}

// Records counts those of all three chains.
func (v *Game) Records() int {
	return len(v.Chains[protocol.White]) + len(v.Chains[protocol.Black]) + len(v.Chains[protocol.Arbiter])
}

// MyTurn reports whether a move would be played now, not kept as a premove.
func (v *Game) MyTurn() bool {
	return !v.Done && v.State.Phase == game.Running && v.State.Position.Turn() == v.Side
}

// AsksToResume reports whether the game is suspended and waits for our answer.
func (v *Game) AsksToResume() bool {
	return v.Asked
}

// HideSuspension shows the game as it will be once both devices have resumed it by themselves.
func (v *Game) HideSuspension() {
	s := &v.State
	if s.Phase != game.Suspended || s.EndStands != [2]bool{} {
		return
	}
	if s.Phase, s.Outcome, s.TurnStarted = game.Running, s.HeldBack, false; s.HeldBack != (protocol.Outcome{}) {
		s.Phase = game.Ended
	}
}

// ShowAsSuspended shows a game that waits for the user's answer, whatever its records say.
func (v *Game) ShowAsSuspended() {
	v.State.Phase, v.State.Outcome, v.Ticking = game.Suspended, protocol.Outcome{Termination: protocol.Outage}, false
}

// Name is a player's name, safe to print.
func (v *Game) Name(side protocol.Side) string {
	return protocol.Printable(v.Genesis.Players[side].User, NameCells)
}

// NameCells is the most room that a name takes.
const NameCells = 32

// LowTime is where the warning starts on a clock that began at initial: an eighth
// of it, from 10 s to a minute, but never more than half.
func LowTime(initial clocks.Millis) clocks.Millis {
	return min(max(initial/8, 10*clocks.Second), 60*clocks.Second, initial/2) / clocks.Second * clocks.Second
}
