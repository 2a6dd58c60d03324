package drill

import (
	"slices"

	"pawnterm/protocol"
)

func furtherDrills() []Drill {
	return append([]Drill{{
		Name: "bad-signature", Title: "A move that is not signed",
		Trick:    "The cheat sends a move with one bit of its signature wrong, so that it can disown the move later.",
		Why:      "A record is checked before anything builds on it. One that does not verify takes up no number.",
		Expected: recordFails, script: badSignature,
	}, {
		Name: "skipped-ack", Title: "Moving without an ACK",
		Trick:    "The cheat signs no ACK, thinks in silence, and lets its move acknowledge the opponent's, so that its turn begins and ends at one instant.",
		Why:      "Whichever record first covers a move gives the transit sample, so the thinking comes out of the pause budget.",
		Expected: budgetSpent, NeedsMoves: true, script: skippedAck,
	}, {
		Name: "steady-lag", Title: "Dating every move a little early",
		Trick:    "From the first move on, the cheat dates each one 100 ms early and hides that between two pings, so that the lie becomes the floor.",
		Why:      "Once the windows are full, the chain shows a round trip that not even the slowest ping has.",
		Expected: disputedFor(protocol.Asymmetry), NotLive: "a pause of the peer's own can hide it, so a miss proves nothing", script: steadyLag,
	}, {
		Name: "crossing-claim", Title: "Ignoring a move behind a draw offer",
		Trick:    "White offers a draw on Black's turn, ignores Black's ACK and move, and claims the flag. By order alone, the claim would be placed ahead of both.",
		Why:      "A claim is held against all the accused's records, placed or not. One that ignores a move made in time cancels the game.",
		Expected: givenUp, NotLive: needsUser, script: crossingClaim,
	}, {
		Name: "late-accept", Title: "Taking a draw after the flag",
		Trick:    "The cheat keeps a draw offer in hand while it looks for a win, and accepts just after its time is up, before the claim can come.",
		Why:      "An acceptance by the player on turn is dated like a move. A late one flags its signer.",
		Expected: "the cheat loses by timeout", NotLive: needsUser, script: lateAccept,
	}}, slices.Concat(lagDrills(), guardDrills(), presenceDrills())...)
}

func badSignature(s *stage) string {
	s.begin(setup{})
	s.warmUp(2)
	s.think()
	s.say("%s sends %s with one bit of the signature flipped.", s.cheat(), s.san(s.planned()))
	record := s.forge(s.r.Side(), s.draftOf(s.planned()).Op, nil)
	record.Sig[len(record.Sig)/2] ^= 1
	return s.refusal(record)
}

func skippedAck(s *stage) string {
	s.begin(setup{wary: true})
	s.play(2)
	s.think()
	s.lies.NoAcks = true
	speak := s.hush()
	s.move()
	s.myTurn()
	thought := s.profile().PauseBudget * 5 / 4
	s.wait(thought)
	s.say("%s has thought for %s without an ACK, and moves.", s.cheat(), seconds(thought))
	move := s.draftOf(s.planned())
	move.Seen = s.r.Game().Held()[s.honestSide()]
	s.signDraft(move)
	speak()
	s.lies.NoAcks = false
	return s.untilStopped(s.move)
}

func steadyLag(s *stage) string {
	const lie = 100
	s.begin(setup{think: 300})
	s.say("%s dates every move %d ms early.", s.cheat(), lie)
	for moves := 0; moves < s.profile().SampleWindow+3 && s.myTurn(); moves++ {
		s.think()
		s.backdate(lie)
	}
	return s.conclusion()
}

func crossingClaim(s *stage) string {
	s.begin(setup{time: shortGame(10 * second)})
	s.opening(2)
	s.think()
	s.move()
	s.expectTurnStarted()
	s.sign(protocol.OpDrawOffer)
	at := s.claimTime()
	s.say("%s offers a draw, and from then on ignores all that %s sends.", s.cheat(), s.victim())
	s.lies.NoAcks, s.lies.NoEnd = true, true
	s.hush()
	s.myTurn()
	s.wait(at - s.r.Time() + lanSlack)
	s.say("%s moved long ago. %s claims the flag.", sentence(s.victim()), s.cheat())
	s.sign(protocol.OpFlagClaim)
	s.lies.NoEnd = false
	return s.slowConclusion()
}

func lateAccept(s *stage) string {
	s.begin(setup{time: shortGame(5 * second)})
	if s.live == nil {
		s.play(2)
	} else {
		s.move() // a person makes the offer on the turn that costs no time
	}
	s.obtain(offeringDraw)
	s.myTurn()
	s.say("%s offers a draw. %s thinks on.", sentence(s.victim()), s.cheat())
	s.wait(s.flagAt() + lanSlack - s.r.Time())
	s.say("%s accepts, %d ms after its time ran out.", s.cheat(), lanSlack)
	s.sign(protocol.OpDrawAccept)
	return s.conclusion()
}
