package player

import (
	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	// wakeGrace lets links come back, after we were away, before we claim a flag.
	wakeGrace = 2 * clocks.Second
	// lastWord is how long we wait for an answer that can no longer change the result.
	lastWord = 3 * clocks.Second
	// pongsForLink is how many pings must show a slower path before LINK is signed.
	pongsForLink = 6
	// quietSuspension is how long one that the device has answered stays off the screen.
	quietSuspension = 3 * clocks.Second
	// spareRecords are kept for ending a game that has reached the limit on records.
	spareRecords = 16
)

// stage is what the player has noticed about the game's present phase and turn.
type stage struct {
	key             stageKey
	since           clocks.Millis // the phase or the turn changed
	shownLong       bool
	suspensionShown bool
	// backAt is when the opponent was first heard again after an outage; 0 for never. Its user may be asked only then.
	backAt    clocks.Millis
	startSeen clocks.Millis // we learnt that the mover's turn had started
	endSigned clocks.Millis
	giveUpAt  clocks.Millis
	gone      bool // we stopped waiting for the opponent

	flooded      bool
	exhausted    bool
	proofInWords string

	responsive bool // as last shown
	linkShown  clocks.Millis
}

type stageKey struct {
	phase           game.Phase
	outcome         protocol.Outcome
	ply             int
	started, ourEnd bool
}

func (p *Player) currentStage() stage {
	s, next := &p.state, p.stage
	key := stageKey{s.Phase, s.Outcome, s.Position.Ply(), s.TurnStarted, s.EndStands[p.Side]}
	old := next.key
	if key.phase != old.phase || key.outcome != old.outcome || key.ply != old.ply {
		next.since, next.backAt, next.shownLong, next.suspensionShown = p.now, 0, false, false
	}
	if key.started != old.started || key.ply != old.ply {
		next.startSeen = p.now
	}
	if key.ourEnd != old.ourEnd {
		next.endSigned = p.now
	}
	next.key = key
	return next
}

// attend does whatever is due, and sets the next deadline.
func (p *Player) attend() {
	p.next, p.stage.giveUpAt = Never, 0
	if p.memo.Retired || p.state.Forked || p.stage.exhausted {
		p.setDone(true)
		return
	}
	p.confirmClock()
	p.settleLag()
	p.keepEnding()
	p.acknowledge()
	p.dispute()
	p.playPremove()
	p.actPostponed() // ahead of a user's leaving
	if p.stage = p.currentStage(); p.asksAboutMove() {
		p.awaitAnswer()
	}
	// One duty may end the game and so bring on the next.
	for _, duty := range []struct {
		phase game.Phase
		do    func()
	}{{game.Running, p.whileRunning}, {game.Suspended, p.whileSuspended}, {game.Ended, p.whileEnded}} {
		if p.stage = p.currentStage(); p.state.Phase == duty.phase && !p.state.EndStands[p.Side] && !p.asksAboutMove() {
			duty.do()
		}
	}
	p.actPostponed()
	p.playPremove() // our RESUME may have started our turn
	p.stage = p.currentStage()
	p.setDone(p.state.EndStands[p.Side] && (p.memo.Done || p.nothingLeftToHear()))
}

func (p *Player) setDone(done bool) {
	if done != p.memo.Done {
		p.memo.Done, p.out.Store.Memo, p.out.Changed, p.out.Committing = done, true, true, true
	}
}

// away is when a wait that began at since has lasted too long. Time for which
// this device was away itself does not count.
func (p *Player) away(since clocks.Millis) clocks.Millis {
	return max(since, p.awake) + p.terms.Profile.AwayAfter
}

func (p *Player) whileRunning() {
	switch {
	case p.leaveBy != Never:
		if p.due(p.holdAcksUntil) { // without those ACKs it could be void
			p.sign(protocol.OpCancel, protocol.CancelLeave.Args()...)
		}
	case !p.peerClocks():
	case max(p.held(p.Side), p.held(p.opponent)) > protocol.MaxRecords-spareRecords:
		p.giveUp(view.RecordLimitReached)
	case p.state.Position.Turn() == p.Side:
		if p.ourClockRuns(&p.state) && p.due(timeUpAt(&p.state)+1) {
			p.sign(protocol.OpFlagged)
		}
	case !p.claimFlag():
		p.awaitOpponent()
	}
	if p.state.Phase == game.Running && p.peerClocks() && p.pathChanged() && p.valid(protocol.OpLink) {
		p.sign(protocol.OpLink)
	}
}

// claimFlag claims once replay would allow it and the pings prove that the
// opponent's own clock agrees, so that the claim can't be disputed.
func (p *Player) claimFlag() bool {
	allowed, ok := p.game.ClaimableAt(p.Side)
	if !ok {
		return false
	}
	proved, ok := p.monitor.WhenTheirClockPasses(timeUpAt(&p.state))
	if !ok && p.witness.opponentPresent {
		// It checks in and answers no ping, which must not keep it from ever being flagged.
		proved, ok = p.overdue(), true
	}
	if !ok || !p.due(max(allowed, proved, p.awake+wakeGrace)) || !p.valid(protocol.OpFlagClaim) {
		return false
	}
	p.keepHeartbeat()
	return p.sign(protocol.OpFlagClaim)
}

// overdue is long after an honest opponent would have signed FLAGGED.
func (p *Player) overdue() clocks.Millis {
	return p.away(p.stage.startSeen + p.state.Clocks[p.opponent])
}

func (p *Player) awaitOpponent() {
	since := max(p.stage.since, p.stage.backAt)
	at, why := p.away(max(since, p.lastHeard, p.witness.lastPresent)), view.Silent
	if unanswered := p.away(max(since, p.oldestUnacknowledged())); !p.allAcknowledged() && unanswered < at {
		at, why = unanswered, view.NoAcknowledgement
	}
	if p.witness.opponentPresent {
		at = Never // the arbiter rules on a player who is there and does not answer
	}
	if p.state.TurnStarted && p.overdue() < at {
		at, why = p.overdue(), view.OutOfTime
	}
	if at == Never {
		return
	}
	p.stage.giveUpAt = at
	if p.due(at) {
		p.stage.gone = true
		p.giveUp(view.WaitedInVain(p.opponentName(), why, p.terms.Profile.AwayAfter))
	}
}

func (p *Player) oldestUnacknowledged() clocks.Millis {
	if !p.allAcknowledged() {
		for _, e := range p.game.Chain(p.Side)[p.theirSeen:] {
			if e.Op != protocol.OpAck {
				return e.At
			}
		}
	}
	return 0
}

// pathChanged reports whether our records now take clearly longer than their
// floor, from a slower path or from drift. With a record unacknowledged it says
// no: a LINK behind that record could undo the suspension that it causes.
func (p *Player) pathChanged() bool {
	s, now := &p.state, p.monitor.Estimate()
	return p.terms.Profile.LinkSettle > 0 && !s.Settling && s.Samples[p.Side] > 0 && p.allAcknowledged() &&
		now.Pongs >= pongsForLink && now.Outward-s.Floors[p.Side] > s.J/2 && p.Responsive()
}

func (p *Player) whileSuspended() {
	if p.resumeUnasked(); p.state.Phase != game.Suspended {
		return
	}
	if !p.stage.suspensionShown && p.due(p.stage.since+quietSuspension) {
		p.stage.suspensionShown, p.out.Changed = true, true
	}
	p.stage.giveUpAt = p.away(p.stage.since)
	switch {
	case p.state.EndStands[p.opponent] && p.allAcknowledged():
		p.end()
	case p.due(p.stage.giveUpAt):
		p.stage.gone = !p.Responsive()
		p.decline()
	case p.leaveBy != Never:
		p.decline()
	}
}

// decline ends a suspended game.
func (p *Player) decline() {
	if p.allAcknowledged() {
		p.end()
	} else {
		p.giveUp("")
	}
}

func (p *Player) whileEnded() {
	ready := p.allAcknowledged() && p.monitor.AllChecked() || p.state.EndStands[p.opponent] && p.state.EndedBy.Signer == p.Side
	if !p.peerClocks() {
		// The arbiter's verdict may cross the record that ended the game, and it goes first.
		ready = p.due(p.stage.since + lastWord)
	}
	waitingSince := max(p.stage.since, p.stage.backAt)
	if by := p.state.EndedBy; by.Signer == p.Side && by.Op == protocol.OpFlagClaim {
		waitingSince = min(waitingSince, max(p.lastHeard, p.stage.startSeen)+lastWord)
	}
	p.stage.giveUpAt = p.away(waitingSince)
	switch {
	case ready || p.state.Ruled:
		p.end()
	case p.due(min(p.stage.giveUpAt, p.leaveBy)):
		p.stage.gone = true
		p.giveUp("")
	}
}

// nothingLeftToHear is asked once our END stands.
func (p *Player) nothingLeftToHear() bool {
	if p.stage.gone || p.state.Closed && p.allAcknowledged() && p.witness.holdsAll(p) {
		return true
	}
	until := p.away(p.stage.endSigned)
	if p.state.Closed || p.state.Ruled {
		until = max(p.stage.endSigned, p.awake) + lastWord
	}
	p.stage.giveUpAt = until
	return p.due(min(until, p.leaveBy))
}
