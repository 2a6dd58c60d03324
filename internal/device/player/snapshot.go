package player

import (
	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// View is the game as it stands.
func (p *Player) View() view.Game {
	v := view.GameOf(p.game, p.Side)
	v.Done, v.Explanation = p.memo.Done, p.explanation()
	v.Premove, v.HasPremove = p.premove.move, p.premove.stands
	v.Asked, v.CanPutAside = p.asks(), p.canPutAside()
	estimate := p.monitor.Estimate()
	v.Link = view.Link{
		Responsive: p.Responsive(), Arbiter: p.witness.up, Checks: p.monitor.Tally(),
		Measured: estimate.Pongs > 0, RoundTrip: estimate.RoundTrip, Offset: estimate.Offset,
		Arbitration: p.cutOff.shown, LagLeft: p.memo.Lag.Balance(p.lagRules()), Unpaid: p.memo.Lag.Unpaid,
	}
	if at := p.verdictAt(); at > p.now && p.cutOff.shown == view.ArbiterLost {
		v.Link.VerdictAt = p.zero + at
	}
	for _, l := range p.links {
		if l.synced {
			v.Link.Links++
		}
	}
	if p.stage.giveUpAt != 0 && !v.Done && p.waitIsWorthShowing() {
		v.Link.GiveUpAt = p.zero + p.stage.giveUpAt
	}
	if p.state.Position.Turn() == p.Side {
		v.Tick(p.zero - p.memo.Reboot.Uncounted)
	} else {
		v.Tick(p.zero - estimate.Offset)
	}
	if w := &p.witness; !p.peerClocks() && w.up && w.turnPly == p.state.Position.Ply() {
		v.Ticking, v.TurnBegan = v.Ticking && !w.paused, p.zero+w.turnBegan
	}
	switch {
	case v.Asked:
		v.ShowAsSuspended()
	case p.suspendedQuietly():
		v.HideSuspension()
	}
	return v
}

// suspendedQuietly reports whether the device has answered a suspension, and expects it to end at once.
func (p *Player) suspendedQuietly() bool {
	s := &p.state
	return s.Phase == game.Suspended && s.Resumed[p.Side] && s.EndStands == [2]bool{} && !p.stage.suspensionShown
}

func (p *Player) waitIsWorthShowing() bool {
	return !p.Responsive() || p.asks() || p.state.Phase == game.Suspended && !p.suspendedQuietly() || !p.allAcknowledged() && p.now-p.oldestUnacknowledged() > clocks.Second
}

func (p *Player) explanation() string {
	chain, by := p.game.Chain(p.opponent), p.state.EndedBy
	if p.memo.Explanation == "" && by.Signer == p.opponent && by.Op == protocol.OpDispute {
		reason, _ := chain[by.Seq-1].Dispute()
		return view.DisputedBy(p.opponentName(), reason)
	}
	return p.memo.Explanation
}

// linkShownEvery is how often the round trip and the checks are shown anew. Each time costs a frame.
const linkShownEvery = 3 * clocks.Second

// noteLink reports whether the link's state is worth showing again.
func (s *stage) noteLink(p *Player) bool {
	responsive := p.Responsive()
	if responsive == s.responsive && p.now-s.linkShown < linkShownEvery {
		return false
	}
	s.responsive, s.linkShown = responsive, p.now
	return true
}
