package referee

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	// probeWait is how long a due verdict waits for a sign of life from either player.
	probeWait = 2 * clocks.Second
	// saveInterval is the most thinking time that a crash hands back to a player.
	saveInterval = 5 * clocks.Second
)

// gameClock is the time in a game's receipts. In an online game it leaves out
// the arbiter's downtime, so that any replay of the receipts charges it to nobody.
type gameClock struct {
	reading clocks.Millis
	lowest  clocks.Millis // the newest receipt: the clock is never set back past it
	saved   clocks.Millis
}

type onlineState struct {
	// stopped clocks wait for players after an outage.
	stopped   bool
	nextCarry clocks.Millis
	// probedAt is when a due verdict asked the players for a sign of life.
	probedAt clocks.Millis
}

func (r *Referee) keepsTime() bool {
	return r.terms.Mode == protocol.Online && r.anchored && r.game.State().Phase == game.Running
}

func (r *Referee) paused() bool {
	return r.keepsTime() && r.online.stopped
}

// setBack charges nobody for time that the arbiter lost.
func (r *Referee) setBack(lost clocks.Millis) {
	if r.keepsTime() && !r.online.stopped {
		r.clock.reading, r.online.probedAt = max(r.clock.reading-lost, r.clock.lowest), 0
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
	if p := &r.presence[mover]; p.Attendance == Gone {
		away := max(p.awaySince, state.TurnSince) + r.terms.Profile.AwayAfter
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
	if o.probedAt != 0 && r.now >= o.probedAt+probeWait {
		r.stop(SilenceLimit)
	}
	r.callRoll()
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
		return r.rollDeadline()
	case r.online.probedAt != 0:
		return earliest(r.rollDeadline(), r.online.probedAt+probeWait)
	}
	_, due := r.nextVerdict()
	return earliest(r.rollDeadline(), r.now+earliest(due, r.clock.saved+saveInterval)-r.clock.reading)
}
