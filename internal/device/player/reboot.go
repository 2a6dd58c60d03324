package player

import (
	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// After a reboot, two clocks can tell how long we were away, and neither is
// sure: the wall clock may have been stepped, and the opponent may lie. Too much
// costs us time, and too little is disputed. The game clock can't go back, so it
// starts low, and skips forward when the opponent's first ping has been heard.

// Reboot is stored from a reboot until our clock agrees with the opponent's.
type Reboot struct {
	// Unconfirmed holds back our pongs, which would show a wrong clock.
	Unconfirmed bool `json:"unconfirmed"`
	// Uncounted has passed by the wall clock, and is not on the game clock yet.
	Uncounted clocks.Millis `json:"uncounted_ms"`
	// TrustLeft is how much more than that the opponent's word may take off our running clock.
	TrustLeft clocks.Millis `json:"trust_left_ms"`
}

// confirmation is how far this process has come with a Reboot.
type confirmation struct {
	linked, pinged, toldOfFlag bool
	// owed is what the clock must still skip to agree with that ping.
	owed clocks.Millis
}

const (
	// slack is the time that we let a reboot lose. The opponent allows twice that.
	slack = clocks.LostTimeAllowance / 2
	// longestPingDelay is the most that a first ping is taken to have been under way.
	longestPingDelay = 2 * clocks.Second
)

// rebuildClock moves on from the earliest time that the game clock can read. byWall is what the wall clock makes it.
func (p *Player) rebuildClock(byWall clocks.Millis) {
	r := &p.memo.Reboot
	switch {
	case !r.Unconfirmed && p.peerClocks():
		*r = Reboot{Unconfirmed: true, TrustLeft: p.terms.Profile.PauseBudget}
	case r.Unconfirmed && p.state.Samples[p.Side] > 0:
		// This is a second reboot. Our last guess may have been ahead, and the opponent holds us to the records that bear it.
		p.memo.Offset.Offset = min(p.memo.Offset.Offset, p.state.Floors[p.Side])
	}
	if r.Unconfirmed && byWall < p.memo.Game {
		// The wall clock has gone back, so it is no witness. An honest opponent waits no longer than this.
		r.TrustLeft = p.terms.Profile.AwayAfter
	}
	// Until their clock has been heard once, it is too vague to overrule the wall clock.
	if passed := max(0, byWall-p.now); r.Unconfirmed && p.memo.Offset.Known {
		r.Uncounted += passed
	} else {
		p.now += passed
	}
	p.memo.Least = clocks.Bound{} // our clock may have jumped, so what we knew of theirs proves nothing
}

// awaitPing holds our ACKs for a moment, since one would start our turn on a clock that may yet skip.
func (p *Player) awaitPing() {
	if p.memo.Reboot.Unconfirmed && !p.confirmation.linked {
		p.holdAcksUntil = p.now + wakeGrace
	}
}

// stopAwaitingPing is for a user who wants something signed now. Dated too early,
// it could void a fair claim, so it goes by the wall clock.
func (p *Player) stopAwaitingPing() {
	p.stopHoldingAcks()
	p.skip(p.memo.Reboot.Uncounted)
}

func (p *Player) stopHoldingAcks() {
	if p.memo.Reboot.Unconfirmed {
		p.holdAcksUntil = p.now
	}
}

// flaggedByDate reports a flag that only the wall clock vouches for, which is not enough to lose by.
func (p *Player) flaggedByDate() bool {
	s, uncounted := &p.state, p.memo.Reboot.Uncounted
	return uncounted > 0 && p.ourClockRuns(s) && p.due(timeUpAt(s)+1-uncounted)
}

// behind is how far our clock is behind a stamp of the opponent's.
func (p *Player) behind(theirs clocks.Millis) clocks.Millis {
	return theirs - p.memo.Offset.Offset - p.now
}

// compareClocks reads the opponent's first ping. It was stamped after our HAVE
// had left, so the time since then bounds its delay.
func (p *Player) compareClocks(l *link, theirs clocks.Millis) {
	r, c := &p.memo.Reboot, &p.confirmation
	if !r.Unconfirmed || c.pinged {
		return
	}
	least, mostDelay := p.behind(theirs), p.zero+p.now-l.opened
	if c.owed = max(r.Uncounted, least); r.Uncounted < least-slack || r.Uncounted > least+mostDelay+clocks.LostTimeAllowance {
		c.owed = max(0, least+max(0, min(mostDelay, longestPingDelay)-slack)) // the wall clock is wrong
	}
	c.pinged, p.holdAcksUntil = true, p.now
	r.Uncounted = min(r.Uncounted, c.owed)
	if p.confirmClock(); r.Unconfirmed {
		p.notify(view.NoticeError, view.ClocksDisagree(p.opponentName(), c.owed))
	}
}

// confirmClock goes by the opponent's clock once we can afford to, and by the wall clock if it can't wait.
func (p *Player) confirmClock() {
	r, c, s := &p.memo.Reboot, &p.confirmation, &p.state
	if r.Unconfirmed && c.pinged && p.skipIfAffordable(c.owed, s) {
		*r, p.out.Store.Memo = Reboot{}, true
	}
	if r.Uncounted == 0 {
		return
	}
	// Once an ACK or a RESUME has started our turn, we would pay for the skip.
	aboutToStart := s.Phase == game.Running && s.Position.Turn() == p.Side && !s.TurnStarted && !p.withholds()
	switch waited := p.due(p.awake + wakeGrace); {
	case c.pinged || aboutToStart || waited && s.Phase == game.Suspended:
		p.skip(r.Uncounted)
	case waited && !c.toldOfFlag && p.flaggedByDate():
		c.toldOfFlag = true
		p.notify(view.NoticeError, view.FlaggedByDate(p.opponentName()))
	}
}

// ackWouldBeDisputed holds until we have moved. An arbiter would rule on a player who left a record unanswered for so long.
func (p *Player) ackWouldBeDisputed() bool {
	return p.confirmation.owed > 0 && p.ourClockRuns(&p.state) && p.terms.Mode == protocol.Offline
}

// skipIfAffordable skips on the opponent's word, which costs nothing unless our clock runs in s.
func (p *Player) skipIfAffordable(length clocks.Millis, s *game.State) bool {
	r := &p.memo.Reboot
	switch cost := max(0, length-r.Uncounted); {
	case !r.Unconfirmed || p.now+length > protocol.MaxAt/2: // our later stamps must fit the wire
		return false
	case !p.ourClockRuns(s):
	case cost > r.TrustLeft:
		return false
	default:
		r.TrustLeft -= cost
	}
	p.skip(length)
	return true
}

// skip puts the game clock forward. The waits that began with this process get no shorter.
func (p *Player) skip(length clocks.Millis) {
	if length <= 0 {
		return
	}
	r, c := &p.memo.Reboot, &p.confirmation
	r.Uncounted, c.owed = max(0, r.Uncounted-length), max(0, c.owed-length)
	p.now, p.zero = p.now+length, p.zero-length
	p.awake, p.holdAcksUntil = p.awake+length, p.holdAcksUntil+length
	p.monitor.Woke()
	p.out.Store.Memo, p.out.Changed = true, true
}
