package player

import (
	"cmp"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// The lag account decides whether delay is bearable or a question for the user.

const (
	// hiccup is how late a step may be before the device counts as having been stopped.
	hiccup clocks.Millis = 250
	// catchUp is how long the records that a break has held up get to arrive together.
	catchUp clocks.Millis = 100
)

func (p *Player) lagRules() clocks.LagRules {
	quotaGain := clocks.Millis(clocks.GainFor(p.terms.Time.Initial, p.terms.Time.Increment))
	return clocks.LagRules{Budget: p.terms.Profile.PauseBudget, MostGain: cmp.Or(p.SlowLink, quotaGain)}
}

func (p *Player) overdrawn() bool { return p.memo.Lag.Balance(p.lagRules()) < 0 }

// countWaiting adds the time since the last step, if the opponent had the turn and this device ran.
func (p *Player) countWaiting(since clocks.Millis) {
	until, s := p.now, &p.state
	if until-hiccup > p.next {
		until = max(since, p.next)
	}
	if p.peerClocks() && s.Phase != game.Ended && s.Position.Turn() == p.opponent && !s.TurnFree {
		p.memo.Lag.Waited += until - since
	}
}

// settleLag settles the account when the opponent has moved, before the move is acknowledged.
func (p *Player) settleLag() {
	given, lag := p.state.TurnGivenBy, &p.memo.Lag
	if !p.peerClocks() || given == p.settled {
		return
	}
	switch p.settled = given; {
	case given.Op == protocol.OpTakebackAccept:
		lag.Waited = 0
	case given.Signer == p.opponent && (p.state.Position.Ply() > 2 || !p.terms.Profile.FreeFirstMoves):
		lag.SettleMove(p.lagRules(), p.state.LastThought(), p.monitor.TakeLagGain())
	}
}

// asksAboutMove reports whether the opponent's last move has overdrawn the account, and awaits the user's answer.
func (p *Player) asksAboutMove() bool {
	return p.overdrawn() && p.moveUnacknowledged() && !p.state.EndStands[p.Side]
}

func (p *Player) moveUnacknowledged() bool {
	s, move := &p.state, p.state.TurnGivenBy
	return p.peerClocks() && move.Signer == p.opponent && move.Seq > p.seen && (s.Phase == game.Running || s.EndedBy == move)
}

// withholds reports whether ACKs, pongs and checkpoints wait. While the user
// reads the question, that keeps our clock from starting. After an END that
// stops short of the last move, it keeps a late ACK from suspending the result.
func (p *Player) withholds() bool {
	return p.moveUnacknowledged() && (p.overdrawn() || p.state.EndStands[p.Side]) ||
		p.state.Phase == game.Running && !p.due(p.holdAcksUntil)
}

func (p *Player) asksAboutSuspension() bool {
	s := &p.state
	return p.overdrawn() && s.Phase == game.Suspended && !s.Resumed[p.Side] && s.EndStands == [2]bool{}
}

func (p *Player) asks() bool { return !p.memo.Done && (p.asksAboutMove() || p.asksAboutSuspension()) }

// resumeUnasked answers a suspension that the account covers.
func (p *Player) resumeUnasked() {
	if p.state.Resumed[p.Side] || p.overdrawn() || p.memo.Reboot.Uncounted > 0 || !p.valid(protocol.OpResume) {
		return
	}
	if p.memo.Lag.Settle(); p.overdrawn() {
		p.out.Store.Memo, p.out.Changed = true, true
	} else {
		p.sign(protocol.OpResume)
	}
}

// keepEnding keeps the late ACK that follows a break from taking back an ending
// of the opponent's. Its suspension would void a resignation that is right
// behind, and hold back a mate whose signer may not be there to resume. This
// device would have gone on unasked, so it gives up nothing.
func (p *Player) keepEnding() {
	if p.seen == p.held(p.opponent) || !p.peerClocks() || p.withholds() || !p.afterBreak() {
		return
	}
	switch s := &p.state; {
	case s.Phase == game.Running && !p.withheld && p.ackSuspends():
		p.holdAcksUntil = p.now + catchUp
	case s.Phase == game.Ended && s.EndedBy.Signer == p.opponent && s.EndedBy.Seq > p.seen:
		if p.withheld = true; p.ackSuspends() && p.monitor.Proof() == nil {
			p.end()
		}
	}
}

// afterBreak reports whether the links or this device have just been down. A
// new link counts as responsive, but brings its records before any ping.
func (p *Player) afterBreak() bool {
	return !p.Responsive() || p.now-p.lastPinged > 3*p.terms.Profile.PingInterval || p.now < p.awake+wakeGrace
}

func (p *Player) ackSuspends() bool {
	ack := p.draft(protocol.OpAck, nil)
	ack.Seen = p.held(p.opponent)
	after, _ := p.game.Try(ack)
	return after.Phase == game.Suspended
}

// awaitAnswer ends the game if the user leaves the question about a move unanswered.
func (p *Player) awaitAnswer() {
	p.stage.giveUpAt = p.away(p.stage.since)
	if p.leaveBy != Never || p.due(p.stage.giveUpAt) {
		p.answer(false)
	}
}

// answer is the user's word on an overdrawn account.
func (p *Player) answer(goOn bool) {
	aboutMove, unpaid := p.asksAboutMove(), p.memo.Lag.Unpaid
	p.out.Store.Memo, p.out.Changed = true, true
	switch {
	case !goOn && aboutMove:
		p.giveUp(view.TooMuchLag(p.opponentName(), unpaid))
	case !goOn:
		p.decline()
		p.explain(view.TooMuchLag(p.opponentName(), unpaid))
	case aboutMove && p.state.Phase == game.Ended:
		p.end()
		fallthrough
	default:
		p.memo.Lag.Refill(p.monitor.UsualRoundTrip())
	}
}
