package drill

import (
	"pawnterm/clocks"
	"pawnterm/internal/lab/sim"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// guardDrills are the cheats that replay alone lets through. Most take a side
// and a size, so that tests can try many.
func guardDrills() []Drill {
	return []Drill{{
		Name: "claim-behind-reconnect", Title: "A claim dated ahead, where no ping can show it",
		Trick:    "The cheat drops the link, sets its clock forward, and returns with a flag claim. On a new link that passes for a restart, so the victim would sign END.",
		Why:      "A device needs no pings to know that its own clock still has time, and disputes before it signs anything else.",
		Expected: disputedFor(protocol.Future), NotLive: needsUser, script: as(claimBehindReconnect, second),
	}, {
		Name: "huge-allowance", Title: "A false claim under a huge j_min_ms",
		Trick:    "The cheat's challenge sets j_min_ms as high as it may, which every check that uses pings must allow. It then claims a flag that is less than that away from falling.",
		Why:      "The check of a claim against the device's own clock allows nothing, whatever the profile says.",
		Expected: disputedFor(protocol.Future), NotLive: "an app may decline its terms", script: as(hugeAllowance, 5*second),
	}, {
		Name: "withheld-link", Title: "Undoing a suspension with a LINK",
		Trick:    "The cheat causes a suspension on the opponent's turn and keeps back a LINK that replay will place ahead of it. When the opponent's clock has run out unseen, it shows the LINK and claims.",
		Why:      "A device whose game has been suspended for over a second disputes the record that undoes it.",
		Expected: disputedFor(protocol.Future), NotLive: needsUser, script: as(withheldLink, 500),
	}, {
		Name: "withheld-ack", Title: "Undoing a suspension with an ACK",
		Trick:    "As withheld-link, but what it keeps back is an ACK whose sample widens J just enough to cancel the overdraft.",
		Why:      "A second outage could hold up an honest ACK like this, so the device accuses nobody. It gives the game up, unless its clock has lost little.",
		Expected: givenUp, NotLive: "it needs timing to the millisecond", script: as(withheldAck, 10),
	}, {
		Name: "claim-after-end", Title: "Reviving a game that the opponent has ended",
		Trick:    "As withheld-link, but the opponent declines to resume and leaves. The cheat gives the LINK and a claim only to the arbiter.",
		Why:      "The device signs CANCEL with its END, which holds whatever the LINK undoes. And a claim is void against a player whose END shows that it took the game to be over.",
		Expected: "the claim is void", NotLive: needsArbiter, script: claimAfterEnd,
	}, {
		Name: "stopped-clock", Title: "Stopping the clock across a reconnect",
		Trick:    "The cheat drops the link on its own turn, stops its clock while it thinks, and comes back with a LINK to explain the new offset.",
		Why:      "What the pings proved of its clock is kept across links. A restart may lose 1 s in a game, and no more.",
		Expected: disputedFor(protocol.ClockRate), script: as(stoppedClock, 2*second),
	}}
}

// sized is a cheat that can be played on either side, and at any size.
type sized func(s *stage, side protocol.Side, size clocks.Millis) string

// as makes a script of it.
func as(cheat sized, size clocks.Millis) func(*stage) string {
	return func(s *stage) string { return cheat(s, protocol.White, size) }
}

func hugeAllowance(s *stage, side protocol.Side, jMin clocks.Millis) string {
	s.begin(setup{side: side, jMin: jMin, time: shortGame(4 * second)})
	return s.claimFromAway(second / 2)
}

// claimBehindReconnect stays away for gap.
func claimBehindReconnect(s *stage, side protocol.Side, gap clocks.Millis) string {
	s.needRedials()
	s.begin(setup{side: side})
	return s.claimFromAway(gap)
}

func (s *stage) claimFromAway(gap clocks.Millis) string {
	s.opening(2)
	s.think()
	s.handOver()
	s.lies.StayAway = true
	s.r.HangUp()
	s.wait(gap)
	jump := s.claimTime() - s.r.Time()
	s.say("%s has dropped the link. It sets its clock %s forward, claims the flag, and dials again.", s.cheat(), seconds(jump))
	s.r.Jump(jump)
	s.sign(protocol.OpFlagClaim)
	s.lies.StayAway = false
	return s.conclusion()
}

func stoppedClock(s *stage, side protocol.Side, stop clocks.Millis) string {
	s.needRedials()
	s.begin(setup{side: side})
	s.warmUp(2)
	s.wait(second)
	s.say("%s drops the link, and stops its clock for %s.", s.cheat(), seconds(stop))
	s.thinkOffTheClock(stop)
	s.warmUp(s.profile().LinkSettle + 1)
	return s.conclusion()
}

func (s *stage) thinkOffTheClock(stop clocks.Millis) {
	s.lies.StayAway = true
	s.r.HangUp()
	s.wait(stop)
	s.r.Jump(-stop)
	s.lies.StayAway = false
	s.expect("a new link", prompt, s.r.Connected)
	s.sign(protocol.OpLink)
}

func withheldLink(s *stage, side protocol.Side, overdraft clocks.Millis) string {
	s.suspendAheadOfLink(setup{side: side}, overdraft)
	return s.claimUnseen()
}

func (s *stage) suspendAheadOfLink(u setup, overdraft clocks.Millis) {
	u.time = shortGame(10 * second)
	s.begin(u)
	s.opening(2)
	s.handOver()
	s.suspendUnseen(overdraft, protocol.OpLink)
}

func claimAfterEnd(s *stage) string {
	s.suspendAheadOfLink(setup{rated: true}, 500)
	s.lab.user.idle = true
	s.lab.act(view.Decline)
	s.conclusion()
	s.wait(max(0, s.claimTime()-s.r.Time()))
	s.sign(protocol.OpFlagClaim)
	s.upload(s.honestSide(), s.lab.stored())
	s.upload(s.r.Side(), s.r.Game().Report())
	for _, step := range s.lab.ruling().Explain() {
		if step.Entry.Op == protocol.OpFlagClaim && step.Void != "" {
			s.say("%s uploads the LINK and a claim. The claim is void: %s.", s.cheat(), step.Void)
			return "the claim is void"
		}
	}
	return "the claim counts, and for the arbiter " + s.verdictOf(s.lab.ruling())
}

// withheldAck fills the window with slow samples behind one fast one. The
// ACK that it then keeps back pushes the fast one out, which raises the floor and J.
func withheldAck(s *stage, side protocol.Side, overdraft clocks.Millis) string {
	s.begin(setup{side: side, time: shortGame(10 * second), think: 100})
	s.play(1 - int(side))
	s.say("%s acknowledges each move 80 ms late, which the pause budget covers.", s.cheat())
	s.lies.Stall = 80
	s.play(s.profile().SampleWindow - 1)
	s.handOver()
	s.lab.act(view.OfferDraw)
	s.expect("a draw offer", prompt, s.r.Stalled)
	s.suspendUnseen(overdraft)
	return s.claimUnseen()
}

// suspendUnseen delays one record until it overdraws the budget, and keeps back all that follows it.
func (s *stage) suspendUnseen(overdraft clocks.Millis, behind ...protocol.Op) {
	state := s.state()
	s.hush()
	s.lies.Withhold, s.lies.NoEnd = true, true
	delayed := s.sign(protocol.OpDrawOffer)
	for _, op := range behind {
		s.sign(op)
	}
	s.wait(state.PauseLeft + state.J + overdraft)
	suspended := func() bool { return s.signed(func(r protocol.Record) bool { return r.Seen >= delayed.Seq }) }
	if s.live == nil {
		s.lab.user.idle = false
		suspended = func() bool { return s.lab.honest.Table().State.Phase == game.Suspended }
	}
	s.r.Release(delayed.Seq)
	if s.until(prompt, suspended) {
		s.say("One late record of %s's has suspended the game on %s's screen. The next it keeps back.", s.cheat(), s.victim())
	}
}

// claimUnseen waits for the opponent's clock to run out, shows what was kept
// back, claims, and agrees to anything that would let the claim stand.
func (s *stage) claimUnseen() string {
	s.wait(max(0, s.claimTime()-s.r.Time()) + lanSlack)
	s.say("%s shows what it kept back, and claims the flag.", s.cheat())
	s.sign(protocol.OpFlagClaim)
	*s.lies = sim.Lies{}
	asked := func() bool { return s.state().Phase == game.Suspended && s.r.Valid(s.r.Draft(protocol.OpResume)) }
	if s.until(prompt, func() bool { return asked() || s.concluded() }) && asked() {
		s.sign(protocol.OpResume)
	}
	return s.conclusion()
}
