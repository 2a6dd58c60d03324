package player

import (
	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	// arbiterBlip is a break in the arbiter's service too short to tell the user of.
	arbiterBlip = 2 * clocks.Second
	// carriedFor is how long one nonce from the opponent shows that it carries our checkpoints.
	carriedFor = 4 * clocks.Second
)

// cutOff is what the user must know about an arbiter that does not hear both players.
type cutOff struct {
	// state has held since the instant since; shown is the last state that lasted.
	state, shown view.Arbitration
	since        clocks.Millis
	carried      clocks.Millis // when the opponent last brought a nonce; 0 for never
	// waitedOn is since when an arbiter that can't hear us has been waiting for us; 0 while it is not.
	waitedOn clocks.Millis
}

func (p *Player) arbitration() view.Arbitration {
	switch w, online := &p.witness, !p.peerClocks(); {
	case p.terms.Mode == protocol.Offline || p.over() || w.refused:
		return view.ArbiterFine
	case w.up && w.paused && !w.opponentPresent:
		return view.ArbiterAwaitsOpponent
	case w.up:
		return view.ArbiterFine
	case !online:
		return view.WitnessLost
	case p.cutOff.carried != 0 && !p.due(p.cutOff.carried+carriedFor):
		return view.ArbiterLostButCarried
	}
	return view.ArbiterLost
}

// watchArbiter tells the user of each change, and counts down to a verdict that may be coming.
func (p *Player) watchArbiter() {
	c, now := &p.cutOff, p.arbitration()
	if now != c.state {
		c.state, c.since, p.out.Changed = now, p.now, true
	}
	switch ours := p.state.Position.Turn() == p.Side || !p.allAcknowledged(); {
	case now != view.ArbiterLost || !ours:
		c.waitedOn = 0
	case c.waitedOn == 0:
		c.waitedOn, p.out.Changed = max(1, p.now), true
		if c.shown == now && !p.Responsive() {
			p.notify(view.NoticeError, now.Describe(p.opponentName(), p.terms.Profile.AwayAfter))
		}
	}
	if now == c.shown || now != view.ArbiterFine && !p.due(c.since+arbiterBlip) {
		return
	}
	if c.shown, p.out.Changed = now, true; !p.over() && !p.witness.refused {
		kind := view.NoticeError
		if now == view.ArbiterFine {
			kind = view.NoticeInfo
		}
		p.notify(kind, now.Describe(p.opponentName(), max(0, p.verdictAt()-p.now)))
	}
}

// verdictAt is when an arbiter that hears only the opponent would rule that we have left; 0 for never.
func (p *Player) verdictAt() clocks.Millis {
	if p.cutOff.waitedOn == 0 {
		return 0
	}
	return p.cutOff.waitedOn + p.terms.Profile.AwayAfter
}

// canPutAside reports whether an online game may have no clock running. An
// opponent that answers pings could then sit for ever, so quitting must not lose.
// Nor must it while only the date says that our flag has fallen.
func (p *Player) canPutAside() bool {
	state, flagInDoubt := p.cutOff.state, p.confirmation.toldOfFlag && p.memo.Reboot.Uncounted > 0
	return p.state.Phase == game.Running && (state == view.ArbiterAwaitsOpponent || state == view.ArbiterLost || flagInDoubt)
}
