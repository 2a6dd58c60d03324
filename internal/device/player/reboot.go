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
	// Before is their clock minus ours, as it was. Without one it is 0, since both began with the game.
	Before clocks.Bound `json:"offset"`
	// Deferred has passed by the wall clock, and is not on the game clock yet.
	Deferred clocks.Millis `json:"deferred_ms"`
	// Credit is how much more than that the opponent's word may take off our running clock.
	Credit clocks.Millis `json:"credit_ms"`
}

// rebuildClock moves on from the earliest time that the game clock can read. byWall is what the wall clock makes it.
func (p *Player) rebuildClock(byWall clocks.Millis) {
	r := &p.memo.Reboot
	if p.peerClocks() && !r.Unconfirmed {
		*r = Reboot{Unconfirmed: true, Before: p.memo.Least, Credit: p.terms.Profile.PauseBudget}
	}
	if r.Unconfirmed && byWall < p.memo.Game {
		// The wall clock has gone back, so it is no witness. An honest opponent waits no longer than this.
		r.Credit = p.terms.Profile.AwayAfter
	}
	if passed := max(0, byWall-p.now); r.Before.Known {
		r.Deferred += passed
	} else {
		p.now += passed
	}
	p.memo.Least = clocks.Bound{} // our clock may have jumped, so what we knew of theirs proves nothing
}

func (p *Player) ourClockRuns(s *game.State) bool {
	return s.Phase == game.Running && s.Position.Turn() == p.Side && s.TurnStarted && !s.TurnFree
}

// awaitPing holds our ACKs for a moment, since one would start our turn on a clock that may yet skip.
func (p *Player) awaitPing() {
	if p.memo.Reboot.Unconfirmed && !p.everSynced {
		p.catchUpBy = p.now + wakeGrace
	}
}

// behind is how far our clock is behind a stamp of the opponent's.
func (p *Player) behind(theirs clocks.Millis) clocks.Millis {
	return theirs - p.memo.Reboot.Before.Offset - p.now
}

// compareClocks reads the opponent's first ping. It was stamped after our HAVE
// had left, so the time since then bounds its age.
func (p *Player) compareClocks(l *link, theirs clocks.Millis) {
	r := &p.memo.Reboot
	if !r.Unconfirmed || p.agreedZero != nil {
		return
	}
	least := p.behind(theirs)
	most, skip := least+p.zero+p.now-l.opened, r.Deferred
	switch {
	case skip < least:
		skip = max(least, most-clocks.LostTimeAllowance/2)
	case skip > most+clocks.LostTimeAllowance:
		skip = max(0, most)
	}
	r.Deferred, p.agreedZero, p.catchUpBy = min(r.Deferred, skip), new(p.zero-skip), p.now
	if p.confirmClock(); r.Unconfirmed {
		p.notify(view.NoticeError, view.ClocksDisagree(p.opponentName(), p.zero-*p.agreedZero))
	}
}

// confirmClock goes by the opponent's clock once we can afford to, and by the wall clock if it can't wait.
func (p *Player) confirmClock() {
	r := &p.memo.Reboot
	if r.Unconfirmed && p.agreedZero != nil && p.skipIfAffordable(p.zero-*p.agreedZero, &p.state) {
		*r, p.out.Store.Memo = Reboot{}, true
	}
	if r.Deferred > 0 && (p.agreedZero != nil || !p.canWaitForPing()) {
		p.skip(r.Deferred)
	}
}

// canWaitForPing is false when something must be signed: dated too early, it could void a fair claim.
func (p *Player) canWaitForPing() bool {
	s := &p.state
	switch {
	case s.Phase == game.Running && s.Position.Turn() == p.Side && !s.TurnStarted:
		return p.withholds() // once our ACK has started the turn, we would pay for the skip
	case !p.due(p.awake + wakeGrace):
		return true
	case s.Phase != game.Running || p.postponed == view.Resign:
		return false
	case p.ourClockRuns(s) && p.due(s.TurnStart+s.Clocks[p.Side]+1-p.memo.Reboot.Deferred):
		// The wall clock alone must not flag us.
		if !p.toldOfFlag {
			p.toldOfFlag = true
			p.notify(view.NoticeError, view.FlaggedByDate(p.opponentName()))
		}
		return true
	}
	return p.postponed == 0 && (!p.premove.stands || s.Position.Turn() != p.Side)
}

// skipIfAffordable skips on the opponent's word, which costs nothing unless our clock runs in s.
func (p *Player) skipIfAffordable(length clocks.Millis, s *game.State) bool {
	r := &p.memo.Reboot
	switch cost := max(0, length-r.Deferred); {
	case !r.Unconfirmed || p.now+length > protocol.MaxAt/2: // our later stamps must fit the wire
		return false
	case !p.ourClockRuns(s):
	case cost > r.Credit:
		return false
	default:
		r.Credit -= cost
	}
	p.skip(length)
	return true
}

// skip puts the game clock forward, which the rest of the player takes as a sleep.
func (p *Player) skip(length clocks.Millis) {
	if length > 0 {
		p.memo.Reboot.Deferred = max(0, p.memo.Reboot.Deferred-length)
		p.now, p.zero, p.catchUpBy = p.now+length, p.zero-length, p.catchUpBy+length
		p.out.Store.Memo, p.out.Changed = true, true
		p.wake()
	}
}
