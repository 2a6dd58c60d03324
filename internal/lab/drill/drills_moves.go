package drill

import (
	"fmt"

	"pawnterm/protocol"
)

func moveDrills() []Drill {
	return []Drill{{
		Name: "two-faced-move", Title: "One move for the opponent, another for the arbiter",
		Trick:    "The cheat signs two moves under one number, gives each to a different party, and means to stand by the one that turns out better.",
		Why:      "The opponent anchors what it receives, so the arbiter soon holds both headers. Two for one number prove a fork, and it tells the opponent.",
		Expected: losesByFork, NotLive: needsArbiter, script: twoFacedMove,
	}, {
		Name: "second-thoughts", Title: "Replacing a move",
		Trick:    "The cheat regrets a move and sends another under the same number, as though it were a resend.",
		Why:      "A real resend repeats the stored bytes. Different bytes under one number, both validly signed, are a fork.",
		Expected: losesByFork, expectedLive: forkIsTheEnd, script: secondThoughts,
	}, {
		Name: "edited-report", Title: "Uploading a better game",
		Trick:    "Having been mated, the cheat uploads a version of the game in which its blunder is a sound move.",
		Why:      "The opponent's report holds the real record with that number. The arbiter merges the two and finds the fork.",
		Expected: losesByFork, NotLive: needsArbiter, script: editedReport,
	}, {
		Name: "half-report", Title: "Uploading half a game",
		Trick:    "Having been mated, the cheat uploads the game only as far as it was still level.",
		Why:      "Reports are merged by union, and the opponent holds every record that the cheat left out.",
		Expected: "the cheat loses by checkmate, with all 7 plies saved", NotLive: needsArbiter, script: halfReport,
	}, {
		Name: "forged-record", Title: "Resigning for the opponent",
		Trick:    "The cheat writes a resignation in its opponent's name, and offers it to the opponent and to the arbiter.",
		Why:      "The genesis names each player's device key, and the cheat has only its own to sign with.",
		Expected: noEffect, script: forgedRecord,
	}, {
		Name: "replayed-record", Title: "An old resignation in a new game",
		Trick:    "The cheat takes a real resignation of its opponent's from an earlier game, and offers it at the same point of the next.",
		Why:      "A signature covers the genesis hash, which two fresh nonces make unique, and the records before it. It fits one place in one game.",
		Expected: noEffect, NotLive: needsUser, script: replayedRecord,
	}, {
		Name: "invented-offer", Title: "Accepting a draw that nobody offered",
		Trick:    "The cheat signs DRAW_ACCEPT with no offer standing, and then again over the hash of an offer that it made up.",
		Why:      "The first is void, since an answer needs a real offer. The second does not verify: the receiver rebuilds the body from the records that it really signed.",
		Expected: "void, and then " + recordFails, script: inventedOffer,
	}, {
		Name: "resign-race", Title: "Resigning into a mate",
		Trick:    "The cheat resigns while the mating move is on its way, and in a second game while the opponent's resignation is, so that each device sees another record first.",
		Why:      "Replay orders crossing records by rule and not by arrival: a move goes before a resignation, and two resignations that cross are a draw.",
		Expected: "on both devices the cheat loses by checkmate; on both devices drawn by both_resigned", NotLive: needsUser, script: resignRace,
	}, {
		Name: "engines-disagree", Title: "A different list of legal moves",
		Trick:    "A faulty app finds one legal move too many, so its move codes may name other moves than its opponent's do.",
		Why:      "The count of legal moves is in the signed body but not on the wire. A receiver that counts otherwise can't verify the move, so the boards never part unseen.",
		Expected: recordFails, script: enginesDisagree,
	}}
}

func twoFacedMove(s *stage) string {
	s.begin(setup{mode: protocol.Hybrid})
	s.play(1)
	s.think()
	s.say("%s sends %s to %s, and anchors %s under the same number.", s.cheat(), s.san(s.planned()), s.victim(), s.san(s.rival()))
	s.lies.NoAnchors = true
	var anchor protocol.ToArbiter
	anchor.Records[s.r.Side()] = protocol.HexList{s.signOn(s.twin(), s.rival()).Wire}
	s.move()
	s.r.Anchor(anchor)
	return s.conclusion()
}

func secondThoughts(s *stage) string {
	s.begin(setup{})
	s.warmUp(2)
	s.think()
	other, name := s.signOn(s.twin(), s.rival()), s.san(s.rival())
	s.say("%s plays %s as record %d.", s.cheat(), s.san(s.planned()), other.Seq)
	s.move()
	s.wait(second / 4)
	s.expectAck()
	s.say("%s sends %s, also as record %d.", s.cheat(), name, other.Seq)
	s.sendForged(other.Record)
	return s.afterFork()
}

// loseAndUpload has the cheat walk into a mate and upload what rewrite makes of
// the game, given the moment before its blunder. Then the winner uploads.
func loseAndUpload(s *stage, rewrite func() (report protocol.Report, what string)) {
	s.begin(setup{rated: true, side: protocol.Black, line: scholarsMate})
	s.play(2)
	report, what := rewrite()
	s.playOut()
	s.conclusion()
	s.upload(s.r.Side(), report)
	s.say("%s uploads %s. For the arbiter %s.", s.cheat(), what, s.verdictOf(s.lab.ruling()))
	s.upload(s.honestSide(), s.lab.stored())
	s.say("%s uploads the whole game. For the arbiter %s.", s.victim(), s.verdictOf(s.lab.ruling()))
}

func editedReport(s *stage) string {
	loseAndUpload(s, func() (protocol.Report, string) {
		twin := s.twin()
		defence, err := s.state().Position.Parse("g6")
		s.check(err)
		s.signOn(twin, defence)
		return twin.Report(), "a game with g6 in place of " + s.san(s.planned())
	})
	return s.verdictOf(s.lab.ruling())
}

func halfReport(s *stage) string {
	loseAndUpload(s, func() (protocol.Report, string) {
		return s.r.Game().Report(), fmt.Sprintf("the first %d plies", s.state().Position.Ply())
	})
	return fmt.Sprintf("%s, with all %d plies saved", s.verdictOf(s.lab.ruling()), s.lab.ruling().State().Position.Ply())
}

// passOff offers a record in the opponent's name to the opponent and, where there is one, to the arbiter.
func (s *stage) passOff(record protocol.Record) string {
	s.sendForged(record)
	s.awaitAnswer()
	if s.live == nil {
		report := s.r.Game().Report()
		report.Records[record.Signer] = append(report.Records[record.Signer], record.Wire())
		s.upload(s.r.Side(), report)
		s.say("The arbiter gets %d records in %s's name, and admits %d.", record.Seq, s.victim(), s.lab.ruling().Held()[record.Signer])
	}
	return s.unmoved()
}

func forgedRecord(s *stage) string {
	s.begin(setup{rated: s.live == nil})
	s.warmUp(2)
	s.think()
	s.say("%s signs a RESIGN in the name of %s, with its own key.", s.cheat(), s.victim())
	return s.passOff(s.forge(s.honestSide(), protocol.OpResign, nil))
}

func replayedRecord(s *stage) string {
	s.begin(setup{rated: s.live == nil})
	s.play(1)
	s.think()
	old := s.obtain(resigning)
	s.conclusion()

	s.begin(setup{rated: s.live == nil})
	s.play(1)
	s.think()
	s.say("A second game has the same moves. %s shows %s's resignation from the first, record %d.", s.cheat(), s.victim(), old.Seq)
	return s.passOff(old)
}

func inventedOffer(s *stage) string {
	s.begin(setup{})
	s.warmUp(2)
	s.think()
	s.say("%s accepts a draw. None was offered.", s.cheat())
	s.lies.NoEnd = true
	s.sign(protocol.OpDrawAccept)
	s.expectAck()
	if s.awaitAnswer(); s.verdict() != goesOn {
		return s.verdict()
	}
	s.say("The record is void. %s accepts again, over the hash of an offer of its own making.", s.cheat())
	return "void, and then " + s.refusal(s.forge(s.r.Side(), protocol.OpDrawAccept, func(body *protocol.Context) {
		body.SeenID = protocol.Sum([]byte("a draw offer that was never signed"))
	}))
}

func resignRace(s *stage) string {
	cross := func(what string) string {
		s.cross(what, protocol.OpResign)
		honest := s.conclusion()
		if own := s.verdictOf(s.r.Game()); own != honest {
			return fmt.Sprintf("on one device %s, on the other %s", honest, own)
		}
		return "on both devices " + honest
	}
	s.begin(setup{line: foolsMate})
	s.play(1)
	s.move()
	s.cueMove()
	first := cross("the mating move")

	s.begin(setup{})
	s.play(2)
	s.ask(resigning)
	return first + "; " + cross(s.victim()+"'s resignation")
}

func enginesDisagree(s *stage) string {
	s.begin(setup{})
	s.warmUp(2)
	s.think()
	legal := len(s.state().Position.Legal())
	s.say("%s signs %s as one of %d legal moves. There are %d.", s.cheat(), s.san(s.planned()), legal+1, legal)
	return s.refusal(s.forge(s.r.Side(), s.draftOf(s.planned()).Op, func(body *protocol.Context) { body.Legal++ }))
}
