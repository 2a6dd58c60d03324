package referee

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	// ReconnectGrace is how long the clock waits for the second player, once the
	// first is back after the arbiter's downtime.
	ReconnectGrace = 10 * clocks.Second
	// SilenceLimit is how long a connection may be silent before it counts as dead.
	SilenceLimit = 6 * clocks.Second
	// probeWait is how long a due verdict waits for a sign of life from either player.
	probeWait = 2 * clocks.Second
	// saveInterval is the most thinking time that a crash hands back to a player.
	saveInterval = 5 * clocks.Second
)

// gameClock is the time in a game's receipts. In an online game it leaves out
// the arbiter's downtime, so that any replay of the receipts charges it to nobody.
type gameClock struct {
	reading clocks.Millis
	floor   clocks.Millis // the newest receipt: the clock is never set back past it
	saved   clocks.Millis
}

type onlineState struct {
	// awaited is who has not answered the roll call. The clock stands still on their turn.
	awaited  [2]bool
	graceEnd clocks.Millis
	// probedAt is when a due verdict asked the players for a sign of life.
	probedAt  clocks.Millis
	awaySince [2]clocks.Millis // by the game's clock
}

func (r *Referee) keepsTime() bool {
	return r.terms.Mode == protocol.Online && r.anchored && r.game.State().Phase == game.Running
}

func (r *Referee) paused() bool {
	return r.keepsTime() && r.online.awaited[r.game.State().Position.Turn()]
}

// callRoll takes back time in which the arbiter may have been deaf, and stops
// each player's clock until it has answered a new nonce. An honest answer comes
// behind all of that player's records.
func (r *Referee) callRoll(lost clocks.Millis) {
	if !r.keepsTime() {
		return
	}
	if !r.paused() {
		r.clock.reading = max(r.clock.reading-lost, r.clock.floor)
	}
	r.online.awaited, r.online.graceEnd, r.online.probedAt = [2]bool{true, true}, 0, 0
	for _, side := range players {
		r.seats[side].nonces, r.seats[side].wantNonce = nil, true
	}
}

func (r *Referee) answerRoll(side protocol.Side) {
	o := &r.online
	if !o.awaited[side] {
		return
	}
	o.awaited[side], o.graceEnd = false, 0
	if o.awaited[side.Other()] {
		o.graceEnd = r.now + ReconnectGrace
	}
}

// nextVerdict is the verdict that will fall against the mover if nothing
// happens, and when by the game's clock; 0 for none.
func (r *Referee) nextVerdict() (protocol.Op, clocks.Millis) {
	if !r.keepsTime() || r.paused() {
		return 0, 0
	}
	state := r.game.State()
	mover := state.Position.Turn()
	op, due := protocol.OpVerdictFlag, clocks.Millis(0)
	if at, ok := state.FlagAt(); ok {
		due = at + 1
	}
	if !r.seats[mover].connected {
		away := max(r.online.awaySince[mover], state.TurnSince) + r.terms.Profile.AwayAfter
		if due == 0 || away < due {
			op, due = protocol.OpVerdictAbandon, away
		}
	}
	return op, due
}

// ruleIfOverdue runs only on hearing from a player. An arbiter that hears
// nobody can't tell a player's absence from its own.
func (r *Referee) ruleIfOverdue() {
	r.online.probedAt = 0
	if op, due := r.nextVerdict(); due != 0 && r.clock.reading >= due {
		r.ruleAgainst(r.game.State().Position.Turn(), op)
	}
}

func (r *Referee) wakeOnline() {
	o := &r.online
	if o.graceEnd != 0 && r.now >= o.graceEnd {
		o.awaited, o.graceEnd = [2]bool{}, 0
	}
	if o.probedAt != 0 && r.now >= o.probedAt+probeWait {
		r.callRoll(SilenceLimit)
	}
	if _, due := r.nextVerdict(); due != 0 && r.clock.reading >= due && o.probedAt == 0 {
		o.probedAt = r.now
		r.seats[protocol.White].wantNonce, r.seats[protocol.Black].wantNonce = true, true
	}
	// Past the limit the opponent's records can't be admitted either, and its clock would run out.
	for _, side := range players {
		if r.keepsTime() && r.overLimit(side) {
			r.ruleAgainst(side, protocol.OpVerdictAbandon)
		}
	}
}

func (r *Referee) saveClock() {
	if ahead := r.clock.reading - r.clock.saved; r.keepsTime() && (ahead < 0 || ahead >= saveInterval) {
		r.out.Store.Clock, r.clock.saved = r.clock.reading, r.clock.reading
	}
}

func (r *Referee) onlineDeadline() clocks.Millis {
	switch {
	case !r.keepsTime():
		return 0
	case r.paused():
		return r.online.graceEnd
	case r.online.probedAt != 0:
		return r.online.probedAt + probeWait
	}
	_, due := r.nextVerdict()
	return r.now + earliest(due, r.clock.saved+saveInterval) - r.clock.reading
}
