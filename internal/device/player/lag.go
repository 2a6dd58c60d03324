package player

import (
	"cmp"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// The lag account decides whether delay is bearable or a question for the user.

// hiccup is how late a step may be before the device counts as having been stopped.
const hiccup clocks.Millis = 250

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
	return p.moveUnacknowledged() && (p.overdrawn() || p.state.EndStands[p.Side])
}

func (p *Player) asksAboutSuspension() bool {
	s := &p.state
	return p.overdrawn() && s.Phase == game.Suspended && !s.Resumed[p.Side] && s.EndStands == [2]bool{}
}

func (p *Player) asks() bool { return !p.memo.Done && (p.asksAboutMove() || p.asksAboutSuspension()) }

// resumeUnasked answers a suspension that the account covers.
func (p *Player) resumeUnasked() {
	if p.state.Resumed[p.Side] || p.overdrawn() || !p.valid(protocol.OpResume) {
		return
	}
	if p.memo.Lag.Settle(); p.overdrawn() {
		p.out.Store.Memo, p.out.Changed = true, true
	} else {
		p.sign(protocol.OpResume)
	}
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
