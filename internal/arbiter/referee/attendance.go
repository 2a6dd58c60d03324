package referee

import (
	"slices"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// Who is there in an online game. A verdict for leaving falls only on a player
// whom the arbiter saw go while it was hearing the other. Where it can't tell a
// player's absence from its own, it stops the clocks and waits.

const (
	// SilenceLimit is how long a connection may be silent before it counts as dead.
	SilenceLimit = 6 * clocks.Second
	// signLasts is more than a connection's keep-alives, or the carried checkpoints, are apart.
	signLasts = SilenceLimit / 2
	// carryInterval is how often a player with no connection is asked to check in through its opponent.
	carryInterval = clocks.Second
)

// Attendance is what the arbiter knows of a player's being there. It is stored.
type Attendance uint8

// The kinds of attendance.
const (
	Present  Attendance = iota // or not known to have left
	Gone                       // seen to leave
	Missing                    // present when an outage began, and not heard from since
	Returned                   // heard from since the outage, and so free to put the game aside
)

// Absent reports whether a game that stays unfinished counts against the player.
func (a Attendance) Absent() bool { return a == Gone || a == Missing }

// presence is the evidence for one player's attendance.
type presence struct {
	Attendance
	// heard is when a player with no connection was last known to be there.
	heard clocks.Millis
	// vouchedUntil is how long it counts as there without a connection.
	vouchedUntil clocks.Millis
	// awaySince, by the game's clock, is when the wait for it began.
	awaySince clocks.Millis
	// A connection is doubted until the player answers a nonce issued from
	// doubtedAt on, or until it has lasted so long that it must be alive.
	doubtedAt clocks.Millis
}

func (r *Referee) attendance() [2]Attendance {
	return [2]Attendance{r.presence[protocol.White].Attendance, r.presence[protocol.Black].Attendance}
}

func (r *Referee) saveAttendance() {
	if now := r.attendance(); now != r.file.attendance {
		r.file.attendance, r.out.Store.Attendance = now, &now
	}
}

func (r *Referee) anyConnected() bool {
	return r.seats[protocol.White].connected || r.seats[protocol.Black].connected
}

// there reports whether a player is connected, or has just checked in by another way.
func (r *Referee) there(side protocol.Side) bool {
	return r.seats[side].connected || r.now < r.presence[side].vouchedUntil
}

// hear notes any sign of life from a player.
func (r *Referee) hear(side protocol.Side) {
	if p := &r.presence[side]; r.online.stopped {
		p.Attendance = Returned
	} else {
		p.Attendance = Present
	}
}

// vouch is a sign of life, as of the time given, that came over no connection of the player's.
func (r *Referee) vouch(side protocol.Side, at clocks.Millis) {
	if p := &r.presence[side]; r.keepsTime() && r.now < at+SilenceLimit {
		r.hear(side)
		p.heard, p.vouchedUntil, p.awaySince = r.now, r.now+signLasts, r.clock.reading
	}
}

// noteReturn takes the opponent's word that a player who had left signed more
// during the outage. It came back, then, and nobody has seen it go again.
func (r *Referee) noteReturn(side protocol.Side, signed protocol.Seq) {
	if p := &r.presence[side]; r.paused() && p.Attendance == Gone && signed > r.game.Held()[side] {
		p.Attendance = Missing
	}
}

// arrive is a new connection. The opponent may have just put the game aside, so it must confirm that it is there.
func (r *Referee) arrive(side protocol.Side) {
	if r.presence[side].doubtedAt = 0; r.online.stopped {
		r.doubt(side.Other())
	}
}

func (r *Referee) doubt(side protocol.Side) {
	if seat := &r.seats[side]; seat.connected {
		r.presence[side].doubtedAt, seat.wantNonce = r.now, true
	}
}

// answered is a player's checkpoint, over its own connection, for a nonce issued
// at that time. It shows that the arbiter could hear then.
func (r *Referee) answered(side protocol.Side, issued clocks.Millis) {
	if p := &r.presence[side]; issued >= p.doubtedAt {
		p.doubtedAt = 0
	}
	if other := &r.presence[side.Other()]; issued >= other.vouchedUntil {
		r.seeGo(side.Other())
	}
}

func (r *Referee) seeGo(side protocol.Side) {
	if r.keepsTime() && !r.online.stopped && !r.seats[side].connected {
		r.presence[side].Attendance = Gone
	}
}

// depart is the end of a player's connection, which had been silent for some time.
func (r *Referee) depart(side protocol.Side, silent clocks.Millis) {
	p, other := &r.presence[side], &r.presence[side.Other()]
	p.heard, p.vouchedUntil, p.awaySince, p.doubtedAt = r.now-silent, r.now, r.clock.reading, 0
	if r.online.nextCarry = r.now; r.anyConnected() {
		return
	}
	if p.heard >= other.heard+signLasts {
		r.seeGo(side.Other())
	}
	// To hang up after the opponent has dropped is to leave, and no outage.
	if other.Attendance == Gone && silent < signLasts {
		r.seeGo(side)
	}
	r.stop(silent)
}

// stop takes back time in which the arbiter may have been deaf, and stops the
// clocks until all who were present are there again.
func (r *Referee) stop(lost clocks.Millis) {
	if !r.keepsTime() {
		return
	}
	r.setBack(lost)
	r.online.stopped, r.online.probedAt = true, 0
	for _, side := range players {
		r.seats[side].nonces = nil
		r.doubt(side)
		p := &r.presence[side]
		if p.vouchedUntil = min(p.vouchedUntil, r.now); p.Attendance == Present {
			p.Attendance = Missing
		}
	}
}

// awaited reports whether stopped clocks wait for a player.
func (r *Referee) awaited(side protocol.Side) bool {
	p := &r.presence[side]
	return p.Attendance != Gone && (!r.there(side) || r.now < p.doubtEnds())
}

func (p *presence) doubtEnds() clocks.Millis {
	if p.doubtedAt == 0 {
		return 0
	}
	return p.doubtedAt + SilenceLimit + signLasts
}

// callRoll lets the clocks run again if nobody is awaited, and asks after a player with no connection.
func (r *Referee) callRoll() {
	if !r.keepsTime() || !r.anyConnected() {
		return
	}
	if r.online.stopped && !slices.ContainsFunc(players[:], r.awaited) {
		r.online.stopped = false
		for _, side := range players {
			if r.presence[side].Attendance != Gone {
				r.hear(side)
			}
		}
	}
	for _, side := range players {
		if carrier := &r.seats[side.Other()]; !r.seats[side].connected && r.now >= r.online.nextCarry {
			carrier.wantNonce, carrier.wantCarry, r.online.nextCarry = true, true, r.now+carryInterval
		}
	}
}

// rollDeadline is when callRoll may have more to do; 0 for never.
func (r *Referee) rollDeadline() (deadline clocks.Millis) {
	for _, side := range players {
		if !r.seats[side].connected && r.anyConnected() {
			deadline = earliest(deadline, r.online.nextCarry)
		}
		if ends := r.presence[side].doubtEnds(); r.online.stopped && ends > r.now {
			deadline = earliest(deadline, ends)
		}
	}
	return deadline
}
