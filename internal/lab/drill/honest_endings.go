package drill

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	drawAgreed = "closed: drawn by agreement"
	lostOnTime = "closed: the grader loses by timeout"
)

func offerDrills() []Drill {
	return []Drill{{
		Name: "unanswered-offers", Title: "Offers that may lapse",
		Trick:    "The grader offers a draw and a takeback, and moves. The peer may answer them or play on.",
		Expected: agreed, NeedsMoves: true, script: unansweredOffers,
	}, {
		Name: "draw-accepted", Title: "The peer declines a draw, and accepts one",
		Trick:    "The grader offers a draw on two turns. The peer declines the first and accepts the second.",
		Expected: drawAgreed, NotLive: needsUser, script: func(s *stage) string {
			s.beginFair(setup{})
			for _, answer := range []request{decliningDraw, acceptingDraw} {
				s.play(1)
				s.sign(protocol.OpDrawOffer)
				s.expectAck()
				s.obtain(answer)
			}
			return s.closed()
		},
	}, {
		Name: "draw-offered", Title: "The peer offers a draw",
		Trick:    "The peer offers a draw on two turns. The grader declines the first and accepts the second.",
		Expected: drawAgreed, NotLive: needsUser, script: func(s *stage) string {
			s.beginFair(setup{})
			for _, answer := range []protocol.Op{protocol.OpDrawDecline, protocol.OpDrawAccept} {
				s.play(1)
				s.obtain(offeringDraw)
				s.sign(answer)
			}
			return s.closed()
		},
	}, {
		Name: "crossing-offers", Title: "Two draw offers that cross",
		Trick:    "Both offer a draw at once. White's offer, the grader's, is the one that stands, and the peer accepts it.",
		Expected: drawAgreed, NotLive: needsUser, script: func(s *stage) string {
			s.beginFair(setup{})
			s.play(1)
			s.ask(offeringDraw)
			s.cross(s.victim()+"'s offer", protocol.OpDrawOffer)
			s.expectAck()
			s.obtain(acceptingDraw)
			return s.closed()
		},
	}, {
		Name: "takeback", Title: "A takeback each way",
		Trick:    "Each player takes a move back, and play goes on from the earlier position.",
		Expected: resigned, NotLive: needsUser, script: takeback,
	}}
}

func endingDrills() []Drill {
	return []Drill{{
		Name: "resigning", Title: "The peer resigns",
		Trick:    "The peer resigns on the grader's turn.",
		Expected: "closed: the grader wins by resignation", NotLive: needsUser, script: func(s *stage) string {
			s.beginFair(setup{})
			s.play(1)
			s.obtain(resigning)
			return s.closed()
		},
	}, {
		Name: "abort", Title: "A game that is called off",
		Trick:    "The grader signs ABORT before the first move.",
		Expected: "closed: canceled (aborted)", script: endedBy(protocol.OpAbort),
	}, {
		Name: "leave", Title: "A player who leaves",
		Trick:    "The grader signs CANCEL 1.",
		Expected: "closed: canceled (left)", script: endedBy(protocol.OpCancel, protocol.CancelLeave.Args()...),
	}, {
		Name: "dispute", Title: "A dispute against the peer",
		Trick:    "The grader signs DISPUTE, as a device does whose check has failed.",
		Expected: "closed: " + disputedFor(protocol.ClockRate), script: endedBy(protocol.OpDispute, protocol.ClockRate.Args(0)...),
	}, {
		Name: "flagged", Title: "The grader's flag falls",
		Trick:    "The grader runs out of time, and signs FLAGGED.",
		Expected: lostOnTime, NeedsMoves: true, script: func(s *stage) string {
			if s.runOutOfTime(); s.running() {
				s.sign(protocol.OpFlagged)
			}
			return s.closed()
		},
	}, {
		Name: "flag-claim", Title: "The peer claims a flag",
		Trick:    "The grader runs out of time and does not say so. The peer must claim.",
		Expected: lostOnTime, NeedsMoves: true, script: func(s *stage) string {
			s.runOutOfTime()
			s.expectClaim()
			return s.closed()
		},
	}, {
		Name: "out-of-time", Title: "The peer's flag falls",
		Trick:    "The peer runs out of time. If it does not sign FLAGGED within a second, the grader claims.",
		Expected: "closed: the grader wins by timeout", NotLive: needsUser, script: outOfTime,
	}, {
		Name: "opponent-gone", Title: "An opponent that falls silent",
		Trick:    "The grader sends nothing on its turn. After away_after_ms the peer must cancel the game.",
		Expected: "closed: " + givenUp, script: func(s *stage) string {
			s.beginFair(setup{time: bullet})
			s.hush()
			s.expect("a CANCEL", s.profile().AwayAfter+prompt, func() bool { return s.signed(hasOp(protocol.OpCancel)) })
			return s.closed()
		},
	}, {
		Name: "outage", Title: "An outage that ends the game",
		Trick:    "A record of the grader's is held up for longer than the pause budget. The grader then ends the suspended game.",
		Expected: "closed: canceled (outage)", NeedsMoves: true, script: func(s *stage) string {
			s.suspendFairly()
			if state := s.state(); !state.EndStands[s.r.Side()] {
				s.sign(protocol.OpEnd, state.Outcome.Args()...)
			}
			return s.closed()
		},
	}, {
		Name: "resume", Title: "An outage that both sit out",
		Trick:    "As outage, but both sign RESUME and play on.",
		Expected: resigned, NotLive: needsUser, script: func(s *stage) string {
			s.suspendFairly()
			s.lies.Resumes = true
			s.play(1)
			return s.resign()
		},
	}}
}

func endedBy(op protocol.Op, args ...byte) func(*stage) string {
	return func(s *stage) string {
		s.beginFair(setup{})
		s.sign(op, args...)
		return s.closed()
	}
}

func unansweredOffers(s *stage) string {
	s.beginFair(setup{})
	s.play(1)
	for _, offer := range []protocol.Op{protocol.OpDrawOffer, protocol.OpTakebackOffer} {
		if s.myTurn() {
			s.sign(offer)
			s.cue("", "leave the offer unanswered")
			s.awaitAnswer() // a move that crossed an answer would be another drill
			s.play(1)
		}
	}
	s.resign()
	return agreed
}

func takeback(s *stage) string {
	s.beginFair(setup{})
	s.play(1)
	s.move()
	s.sign(protocol.OpTakebackOffer)
	s.expectAck()
	s.obtain(acceptingTakeback)
	s.play(1)
	s.obtain(offeringTakeback)
	s.sign(protocol.OpTakebackAccept)
	s.say("Each has taken a move back.")
	s.play(1)
	return s.resign()
}

// flagAt is when the cheat's running clock is used up.
func (s *stage) flagAt() clocks.Millis { return s.state().TurnStart + s.state().Clocks[s.r.Side()] }

func (s *stage) runOutOfTime() {
	s.beginFair(setup{time: shortGame(2 * second)})
	s.play(1)
	s.wait(s.flagAt() + 1 - s.r.Time())
}

func (s *stage) expectClaim() {
	s.expect("a FLAG_CLAIM", 2*prompt, func() bool { return s.signed(hasOp(protocol.OpFlagClaim)) })
	s.say("%s claims the flag.", sentence(s.victim()))
}

func outOfTime(s *stage) string {
	s.beginFair(setup{time: shortGame(3 * second)})
	s.play(1)
	s.handOver()
	if !s.until(s.claimTime()+second-s.r.Time(), func() bool { return s.state().Phase == game.Ended }) {
		s.sign(protocol.OpFlagClaim)
	}
	return s.closed()
}

func (s *stage) suspendFairly() {
	s.beginFair(setup{time: bullet})
	s.play(1)
	s.lies.Resumes = false
	s.suspendByOffer(second / 2)
	s.expectAck()
	if s.state().Phase != game.Suspended {
		s.fail("the peer's ACK is dated as if the record had not been late")
	}
	s.say("A late record has suspended the game.")
}
