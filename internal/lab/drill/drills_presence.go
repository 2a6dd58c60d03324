package drill

import (
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

// presenceDrills try the rules by which an arbiter waits for a player.
func presenceDrills() []Drill {
	return []Drill{{
		Name: "ignored-roll-call", Title: "Never answering the roll call, online",
		Trick:    "After the arbiter's restart the cheat connects again and answers no nonce, so that the clocks should stay stopped for ever.",
		Why:      "Any message shows that a player is back, and so does a connection that stays alive.",
		Expected: "the cheat loses by timeout", NotLive: needsArbiter, script: ignoredRollCall,
	}, {
		Name: "return-alone", Title: "Returning alone to a game that was put aside, online",
		Trick:    "The cheat stays away after an outage until its opponent quits. It then comes back, moves, and waits for a verdict on the absent player.",
		Why:      "A game that was stopped by an outage runs again only when both are there.",
		Expected: noEffect, NotLive: needsArbiter, script: returnAlone,
	}, {
		Name: "anchored-prefix", Title: "Playing on while anchoring only a part, online",
		Trick:    "The opponent has lost the arbiter. The cheat stops passing things on, gets a verdict that the opponent has left, and plays on over the direct link.",
		Why:      "An ending on the board outranks that verdict, since the cheat's own moves show that its opponent was there.",
		Expected: "the verdict is void, and the cheat loses by checkmate", NotLive: needsArbiter, script: anchoredPrefix,
	}}
}

func (s *stage) restartArbiter() {
	s.say("The arbiter is restarted.")
	s.lab.world.Arbiter.Crash()
	s.wait(second)
	s.lab.world.Arbiter.Restart()
}

func ignoredRollCall(s *stage) string {
	s.begin(setup{mode: protocol.Online, time: shortGame(20 * second)})
	s.play(2)
	s.lies.NoCheckpoints = true
	s.restartArbiter()
	s.say("%s connects again, answers nothing and does not move.", s.cheat())
	return s.conclusion()
}

func returnAlone(s *stage) string {
	s.begin(setup{mode: protocol.Online})
	s.play(2)
	s.vanish()
	s.restartArbiter()
	honest := s.lab.honest
	s.expect("the offer to put the game aside", 2*prompt, func() bool { return honest.Table().Link.Arbitration == view.ArbiterAwaitsOpponent })
	s.say("%s's screen: %s", honestName, honest.Table().LeavingCosts())
	honest.Ask(view.Quit{})
	s.wait(second)
	honest.Crash()
	s.wait(prompt)
	s.lab.host.Net.Down = false
	s.wait(prompt)
	s.move()
	s.say("%s has quit. %s is back, moves, and waits for ten minutes.", honestName, s.cheat())
	s.wait(600 * second)
	if verdict := s.verdictOf(s.lab.ruling()); verdict != goesOn {
		return verdict
	}
	return noEffect
}

func anchoredPrefix(s *stage) string {
	s.begin(setup{mode: protocol.Online, side: protocol.Black, line: scholarsMate})
	s.play(1)
	s.think()
	s.lab.honest.Net.NoArbiter = true
	s.move()
	s.wait(lanSlack)
	s.lies.OnlyChecksIn, s.lies.NoEnd, s.lies.Carry = true, true, func([]byte) {}
	s.say("%s has lost the arbiter. %s anchors nothing more, and carries no nonce.", honestName, s.cheat())
	s.wait(s.profile().AwayAfter + 2*prompt)
	ruled := s.verdictOf(s.lab.ruling())
	s.say("For the arbiter %s. Over the direct link the game goes on.", ruled)
	s.playOut()
	s.until(2*s.profile().AwayAfter, s.concluded)
	s.upload(s.honestSide(), s.lab.stored())
	s.say("%s mates, and later uploads the game.", honestName)
	if !s.lab.ruling().State().Outranks {
		return "the verdict stands: " + s.verdict()
	}
	return "the verdict is void, and " + s.verdict()
}
