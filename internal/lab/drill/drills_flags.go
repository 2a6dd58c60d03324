package drill

import (
	"pawnterm/clocks"
	"pawnterm/internal/device/node"
	"pawnterm/protocol"
)

func flagDrills() []Drill {
	return []Drill{{
		Name: "future-claim", Title: "A flag claim dated ahead",
		Trick:    "The cheat claims the opponent's flag at once, in a record stamped with the time at which that would be true.",
		Why:      "The pings show what the cheat's clock reads at most. A record can't have been signed later than it arrived.",
		Expected: disputedFor(protocol.Future), script: futureClaim,
	}, {
		Name: "silent-past-flag", Title: "A move from before the flag fell",
		Trick:    "The cheat runs out of time, waits for the claim, and then produces a move dated just in time, which replay would put ahead of the claim.",
		Why:      "Its heartbeats from after the deadline say, under its signature, that it had not moved. The opponent keeps the newest, and the move contradicts it.",
		Expected: losesByFork, expectedLive: forkIsTheEnd, NeedsMoves: true, script: silentPastFlag,
	}, {
		Name: "injected-pings", Title: "A third party forging pings",
		Trick:    "Someone on the path writes a ping with a false time into the link, so that the next real move will seem to be dated early.",
		Why:      "The link is sealed under the two device keys. Bytes from anyone else close it, and the game continues on a new one.",
		Expected: noEffect, NotLive: "it needs a third party on the path", ThirdParty: true, script: injectedPings,
	}, {
		Name: "unacknowledged-mate", Title: "Never acknowledging mate",
		Trick:    "The cheat acts as if the mating move had never come, and in the end claims that its opponent ran out of time.",
		Why:      "From the records this can't be told from a dead link, so the mate may go unscored. But the mater stops waiting, and a claim that ignores a move never wins.",
		Expected: givenUp, expectedLive: claimIgnored, NotLive: needsUser, script: unacknowledgedMate,
	}}
}

func shortGame(initial clocks.Millis) protocol.TimeControl {
	return protocol.TimeControl{Initial: initial}
}

// claimTime is when the opponent's flag could be claimed or, with its clock not running, later still.
func (s *stage) claimTime() clocks.Millis {
	if at, ok := s.r.Game().ClaimableAt(s.r.Side()); ok {
		return at
	}
	return s.r.Time() + s.state().Clocks[s.honestSide()]
}

func futureClaim(s *stage) string {
	s.begin(setup{})
	if s.warmUp(2); s.live == nil {
		s.handOver()
	}
	s.wait(second)
	claim := s.r.Draft(protocol.OpFlagClaim)
	claim.At = s.claimTime()
	s.say("%s claims the flag of %s, in a record dated %s ahead.", s.cheat(), s.victim(), seconds(claim.At-s.r.Time()))
	s.signDraft(claim)
	return s.conclusion()
}

func silentPastFlag(s *stage) string {
	s.begin(setup{time: shortGame(3 * second)})
	s.play(1)
	move := s.draftOf(s.planned())
	move.At = s.flagAt() - 50
	s.wait(second)
	s.say("%s lets its clock run out. It sends heartbeats, and nothing else.", s.cheat())
	s.lies.Quiet, s.lies.NoAcks, s.lies.NoEnd = true, true, true
	s.expectClaim()
	s.wait(second)
	s.say("%s sends a move, dated 50 ms before the flag fell.", s.cheat())
	s.signDraft(move)
	return s.afterFork()
}

func injectedPings(s *stage) string {
	s.begin(setup{})
	s.play(2)
	s.think()
	s.say("An intruder writes into the link a ping in %s's name, stamped a minute ahead.", s.cheat())
	honest, link := s.lab.honest, s.lab.honest.Links()[0]
	forged := protocol.EncodeFrame(protocol.PingFrame{T: s.r.Time() + 60*second})
	delivered, err := intrude(s.lab.host.Key, honest.Key, forged)
	s.check(err)
	if delivered != nil {
		honest.Post(node.Received{Link: link, Frame: delivered, Ordered: true})
	} else {
		link.Sever()
		s.say("The bytes don't open under the link's keys, and %s's end closes it.", honestName)
	}
	s.wait(second)
	s.play(2)
	if s.running() {
		s.say("Two more moves each have been played on a new link.")
	}
	return s.unmoved()
}

func unacknowledgedMate(s *stage) string {
	s.begin(setup{line: foolsMate, time: shortGame(30 * second)})
	s.play(1)
	s.think()
	s.lies.NoAcks, s.lies.NoEnd = true, true
	s.move()
	s.expectTurnStarted()
	claim := s.r.Draft(protocol.OpFlagClaim)
	claim.Seen, claim.At = s.r.Game().Held()[s.honestSide()], s.claimTime()
	s.myTurn()
	s.say("%s is mated, and acknowledges nothing more.", s.cheat())
	if verdict := s.slowConclusion(); !s.concluded() {
		return verdict
	}
	s.wait(claim.At - s.r.Time())
	s.say("%s claims the flag, as if %s had never moved.", s.cheat(), s.victim())
	s.signDraft(claim)
	s.awaitAnswer()
	// A peer that has signed END for its mate need not sign another.
	if verdict := s.verdict(); s.live == nil || verdict != givenUp && verdict != "the cheat loses by checkmate" {
		return verdict
	}
	return claimIgnored
}
