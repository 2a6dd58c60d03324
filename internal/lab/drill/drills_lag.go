package drill

import (
	"pawnterm/clocks"
	"pawnterm/internal/lab/sim"
	"pawnterm/protocol"
)

// lagDrills buy thinking time in ways that pass every check, and that only the lag account stops.
func lagDrills() []Drill {
	return []Drill{{
		Name: "slow-link", Title: "Pretending that the link has become slow",
		Trick:    "The cheat signs LINK, and from then on delays ACKs and pongs alike. Every check sees a slow link, and the delay is free thinking time on each move.",
		Why:      "The lag account counts all waiting that ran on neither clock. A move adds no more to it than the online lag quota would, and then the player is asked.",
		Expected: canceled, NeedsMoves: true, script: as(slowLink(0), 1600),
	}, {
		Name: "slow-link-relinked", Title: "The same, with a new LINK every other move",
		Trick:    "As slow-link, but further LINKs keep emptying the windows, so that replay never has a floor to hold the delay against.",
		Why:      "The lag account goes by the device's own clock, and knows nothing of floors.",
		Expected: canceled, NeedsMoves: true, script: as(slowLink(2), 1600),
	}, {
		Name: "slow-start", Title: "A link that is slow only until the windows fill",
		Trick:    "From the start the cheat reads each move seconds late, so that the delay is its own floor and is never charged. Before the windows are full it speeds up.",
		Why:      "The lag account runs from the last free move on.",
		Expected: canceled, NeedsMoves: true, script: as(slowStart, 1600),
	}, {
		Name: "reset-clock", Title: "Suspending the game to reset one's own clock",
		Trick:    "On its own turn the cheat delays a record until the game is suspended, and resumes it. Its turn then starts afresh, so it does that again and again.",
		Why:      "Thinking that a suspension wipes out is unpaid, and the lag account is settled before each RESUME.",
		Expected: canceled, NeedsMoves: true, script: as(resetClock, 100),
	}}
}

// slowLink signs LINK again every so many moves, or never for 0.
func slowLink(relinkEvery int) sized {
	return func(s *stage, side protocol.Side, lag clocks.Millis) string {
		moves := 24
		if s.live != nil {
			moves = 10 // which overdraws a full lag account twice over
		}
		s.begin(setup{side: side, think: 300, wary: true, lies: sim.Lies{Resumes: true}})
		s.play(2)
		s.say("%s signs LINK, and from now on reads everything %s late.", s.cheat(), seconds(lag))
		s.lies.Lag = lag
		for made := 0; made < moves && s.running(); made++ {
			if made == 0 || relinkEvery > 0 && made%relinkEvery == 0 {
				s.sign(protocol.OpLink)
			}
			s.play(1)
		}
		return s.stopped()
	}
}

func slowStart(s *stage, side protocol.Side, stall clocks.Millis) string {
	s.begin(setup{side: side, think: 300, wary: true, lies: sim.Lies{Stall: stall, Resumes: true}})
	s.say("%s reads each move %s late, from the first.", s.cheat(), seconds(stall))
	s.play(s.profile().SampleWindow - 2)
	s.lies.Stall = 0
	s.play(3)
	return s.stopped()
}

func resetClock(s *stage, side protocol.Side, overdraft clocks.Millis) string {
	const resets = 4
	s.begin(setup{side: side, wary: true, lies: sim.Lies{Resumes: true}})
	s.play(1)
	s.feignSlowLink() // which fills the lag account
	s.play(1)
	for made := 0; made < resets && s.running(); made++ {
		s.suspendByOffer(overdraft)
		s.say("%s has delayed a draw offer until the game was suspended, and offers to resume.", s.cheat())
	}
	return s.stopped()
}

// suspendByOffer sends a draw offer so late that it overdraws the pause budget.
func (s *stage) suspendByOffer(overdraft clocks.Millis) {
	state, offer := s.state(), s.r.Draft(protocol.OpDrawOffer)
	speak := s.hush()
	s.wait(state.PauseLeft + state.J + overdraft)
	s.signDraft(offer)
	speak()
	s.awaitAnswer()
}
