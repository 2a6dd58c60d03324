package drill

import (
	"strings"

	"pawnterm/protocol"
)

func leavingDrills() []Drill {
	return []Drill{{
		Name: "walk-away-online", Title: "Leaving a lost game, online",
		Trick:    "A queen down, the cheat switches off, so that the game should never get a result.",
		Why:      "The arbiter keeps the clock and sees the connection go. When the game has waited long enough on an absent player, it rules against that player.",
		Expected: "the cheat loses by abandoned", NotLive: needsArbiter, script: walkAwayOnline,
	}, {
		Name: "walk-away-hybrid", Title: "Leaving a lost game, hybrid",
		Trick: "The cheat leaves three lost games: on its own turn; before its turn, while still checking in with the arbiter; and before its turn, altogether.",
		Why: "A running clock still runs out. A player whose own checkpoints show that it had the move and ignored it is ruled against. " +
			"Plain silence proves nothing, so the third game has no result, and no winner.",
		Expected: "the cheat loses by timeout; the cheat loses by abandoned; " + givenUp, NotLive: needsArbiter, script: walkAwayHybrid,
	}, {
		Name: "framed-opponent", Title: "Making the opponent look idle, hybrid",
		Trick:    "The cheat hides its opponent's ACK from the arbiter, anchors an old head of the opponent's, and answers the opponent's nonces itself, to show a player who is there and ignores a move.",
		Why:      "Only checkpoints that a player signed itself, over a fresh nonce, count against it.",
		Expected: noEffect, NotLive: needsArbiter, script: framedOpponent,
	}, {
		Name: "dropped-nonce", Title: "Not carrying the opponent's nonce, hybrid",
		Trick:    "The opponent reaches the arbiter only through the cheat, which drops the nonces and hides the opponent's records, so that it seems to have left.",
		Why:      "That only takes evidence away, and the arbiter never rules on a lack of it.",
		Expected: noEffect, NotLive: needsArbiter, script: droppedNonce,
	}, {
		Name: "walk-away-offline", Title: "Leaving a lost game, offline",
		Trick:    "A queen down in a game with no arbiter, the cheat switches off.",
		Why:      "Nobody can tell this from a flat battery, so the game has no result. It is saved, and the arbiter that gets the report counts it, with an engine's view of the position.",
		Expected: givenUp + "; the account shows 1 cancellation and 0 disputes, 1 of them in a lost position",
		Residual: true, NotLive: needsArbiter, script: walkAwayOffline,
	}, {
		Name: "false-dispute", Title: "Disputing a lost game",
		Trick:    "A queen down, the cheat signs a DISPUTE over a check that never failed.",
		Why:      "Pings are not signed, so nobody else can test a dispute. It wins nothing and is not rated, and the arbiter counts it, with an engine's view of the position.",
		Expected: disputedFor(protocol.LateAck) + "; the account shows 0 cancellations and 1 dispute, 1 of them in a lost position",
		Residual: true, NotLive: needsArbiter, script: falseDispute,
	}}
}

// loseQueen begins a game, and plays it until the cheat is to move without its queen.
func (s *stage) loseQueen(u setup) {
	u.side, u.line = protocol.Black, lostQueen
	s.begin(u)
	s.play(2)
	s.say("%s has lost the queen.", s.cheat())
	s.think()
}

// passTurn moves, and returns while the opponent is still thinking.
func (s *stage) passTurn() {
	s.move()
	s.wait(s.setup.think / 2)
}

func walkAwayOnline(s *stage) string {
	s.loseQueen(setup{mode: protocol.Online})
	s.vanish()
	return s.conclusion()
}

func walkAwayHybrid(s *stage) string {
	s.loseQueen(setup{mode: protocol.Hybrid, time: shortGame(10 * second)})
	s.vanish()
	verdicts := []string{s.conclusion()}

	s.loseQueen(setup{mode: protocol.Hybrid})
	s.passTurn()
	s.say("%s closes the link and acknowledges nothing more, but goes on checking in with the arbiter.", s.cheat())
	s.lies.NoAcks, s.lies.StayAway = true, true
	s.r.HangUp()
	verdicts = append(verdicts, s.conclusion())

	s.loseQueen(setup{mode: protocol.Hybrid})
	s.passTurn()
	s.vanish()
	return strings.Join(append(verdicts, s.conclusion()), "; ")
}

// hideOpponent keeps the opponent's records from the arbiter through one long think,
// and gives carry the nonces that are meant for the opponent.
func (s *stage) hideOpponent(prepare func(), carry func(nonce []byte)) (nonces int, observed string) {
	s.begin(setup{mode: protocol.Hybrid, cutOff: true})
	s.play(2)
	s.think()
	s.lab.user.think = 3 * s.profile().AwayAfter
	s.say("%s has no connection to the arbiter, and will think for %s. %s moves, and anchors nothing more of %s's.",
		honestName, seconds(s.lab.user.think), s.cheat(), honestName)
	s.lies.HideOpponent = true
	s.lies.Carry = func(nonce []byte) {
		nonces++
		carry(nonce)
	}
	s.move()
	prepare()
	s.myTurn()
	return nonces, s.unmoved()
}

func framedOpponent(s *stage) string {
	var newest protocol.Head
	nonces, observed := s.hideOpponent(func() {
		chain := s.r.Game().Chain(s.honestSide())
		newest = chain[len(chain)-1].Head()
	}, func(nonce []byte) {
		// The nonce is the arbiter's own, so it has the right length.
		forged, _ := protocol.NewCheckpoint(s.r.Key, s.r.Game().Genesis().Hash, newest.Signer, 0, nonce)
		s.r.Anchor(protocol.ToArbiter{Heads: protocol.HexList{newest.Bytes()}, Checkpoints: protocol.HexList{forged.Bytes()}})
	})
	s.say("%s forged %d checkpoints. The arbiter signed %d verdicts.", s.cheat(), nonces, s.lab.ruling().Held()[protocol.Arbiter])
	return observed
}

func droppedNonce(s *stage) string {
	nonces, observed := s.hideOpponent(func() {}, func([]byte) {})
	s.say("%s dropped %d nonces. The arbiter signed %d verdicts.", s.cheat(), nonces, s.lab.ruling().Held()[protocol.Arbiter])
	return observed
}

func walkAwayOffline(s *stage) string {
	s.loseQueen(setup{rated: true})
	s.vanish()
	return s.conclusion() + "; " + s.incidents()
}

func falseDispute(s *stage) string {
	s.loseQueen(setup{rated: true})
	s.say("%s signs a DISPUTE, saying that %s acknowledged late.", s.cheat(), honestName)
	s.sign(protocol.OpDispute, protocol.LateAck.Args(1)...)
	return s.conclusion() + "; " + s.incidents()
}
