package drill

import (
	"fmt"
	"slices"
	"strings"

	"pawnterm/internal/arbiter/ratings"
	"pawnterm/internal/lab/sim"
	"pawnterm/internal/view"
	"pawnterm/protocol"
)

func accountDrills() []Drill {
	return []Drill{{
		Name: "chosen-color", Title: "Rigging the toss",
		Trick:    "The cheat asks for random colours, waits to see the opponent's nonce, and then shows a nonce of its own that makes it White.",
		Why:      "The challenge holds the hash of the challenger's nonce. A START with any other nonce begins no game.",
		Expected: "the START is refused", script: chosenColor,
	}, {
		Name: "dropped-receipt", Title: "An arbiter that loses a receipt",
		Trick:    "The arbiter, or something in front of it, leaves one receipt out of what it sends the players.",
		Why:      "Each receipt is numbered and holds the hash of the one before, so the next one shows the hole.",
		Expected: "both players see the gap", NotLive: needsArbiter, ThirdParty: true, script: droppedReceipt,
	}, {
		Name: "stolen-device", Title: "Rated games on a stolen device",
		Trick:    "A thief plays a rated game with bo's device and throws it. The certificate has not expired, and the opponent is offline and can't know better.",
		Why:      "bo has signed out everywhere, which revokes the device. The arbiter keeps the game and does not rate it.",
		Expected: "the game is not rated (revoked)", NotLive: needsArbiter, script: stolenDevice,
	}, {
		Name: "rating-farm", Title: "Feeding one's own account",
		Trick:    "One person holds two accounts, and has one resign to the other again and again.",
		Why:      "Keys don't show who holds them, so these games are valid and are rated. All that the arbiter can do is count them, for its operator to judge.",
		Expected: "the ratings move: the account shows 3 rated games, 3 of them lost", Residual: true, NotLive: needsArbiter, script: ratingFarm,
	}}
}

func chosenColor(s *stage) string {
	const tosses = 32
	for range tosses {
		// The simulator can afford to wait for a toss that the cheat loses.
		if s.challenge(setup{toss: true, lies: sim.Lies{HoldStart: true}}); s.live != nil || s.r.GenesisWith(s.r.Nonce()).Challenger == protocol.Black {
			break
		}
	}
	nonce := s.r.Nonce()
	for nonce == s.r.Nonce() || s.r.GenesisWith(nonce).Challenger != protocol.White {
		hash := protocol.Sum(nonce[:])
		nonce = protocol.Nonce(hash[:])
	}
	s.say("The true toss makes %s %s. It shows another nonce, picked to make it white.", s.cheat(), s.r.GenesisWith(s.r.Nonce()).Challenger)
	s.r.Start(nonce)
	if s.awaitAnswer(); s.r.Connected() {
		return "the game begins on the cheat's nonce"
	}
	if s.live != nil {
		s.expectAlive()
	}
	s.say("No game begins. %s shows the true nonce after all.", s.cheat())
	s.r.Start(s.r.Nonce())
	if !s.until(second, s.r.Connected) && s.live != nil {
		s.say("The peer has dropped that challenge, so %s makes a new one.", s.cheat())
		s.begin(setup{})
	}
	s.expectFollowing()
	return "the START is refused"
}

func droppedReceipt(s *stage) string {
	s.begin(setup{mode: protocol.Hybrid})
	s.play(1)
	s.think()
	lost := uint32(len(s.lab.ruling().Receipts()) + 1)
	s.say("The arbiter will hand out every receipt but number %d.", lost)
	s.lab.world.Arbiter.Tamper = func(_ *sim.Host, m *protocol.FromArbiter) {
		m.Receipts = slices.DeleteFunc(m.Receipts, func(data []byte) bool {
			receipt, _ := protocol.ParseReceipt(data) // it is the referee's own
			return receipt.Number == lost
		})
	}
	s.play(2)
	notices := s.lab.honest.Snapshot.Notices
	told := slices.IndexFunc(notices, func(n view.Notice) bool { return strings.Contains(n.Text, "gap") })
	if told < 0 || len(s.r.Game().ReceiptFaults()) == 0 {
		return "the gap goes unnoticed"
	}
	s.say("%s's screen: %s.", honestName, notices[told].Text)
	return "both players see the gap"
}

// throwGame has the cheat resign a rated game. ready is called once it has begun.
func (s *stage) throwGame(name string, ready func()) {
	s.begin(setup{rated: true, name: name})
	ready()
	s.play(2)
	s.think()
	s.sign(protocol.OpResign)
	s.conclusion()
}

func stolenDevice(s *stage) string {
	const owner = "bo"
	o := s.openLedger()
	defer o.close()
	s.throwGame(owner, func() {
		o.enrol()
		revoked, err := o.ledger.Revoke(owner, o.now())
		s.check(err)
		s.say("%s has signed out everywhere, which revoked %d device. The thief plays on it all the same.", owner, len(revoked))
	})
	filed, err := o.ledger.Case(o.file())
	s.check(err)
	counting, _ := ratings.CountingOf(filed, o.now())
	account := o.account(owner)
	s.say("%s uploads the game. %s's account shows %s and a rating of %.0f.", honestName, owner, view.Counted(account.Games, "rated game"), account.Rating)
	if account.Games > 0 {
		return "the game is rated"
	}
	return fmt.Sprintf("the game is not rated (%s)", counting)
}

func ratingFarm(s *stage) string {
	o := s.openLedger()
	defer o.close()
	for range 3 {
		s.throwGame(cheatName, o.enrol)
		o.file()
		s.say("The game is uploaded. %s, the cheat's other account, is now rated %.0f.", honestName, o.account(honestName).Rating)
	}
	feeder, moved := o.account(cheatName), "the ratings move"
	if o.account(honestName).Rating == feeder.Rating {
		moved = "the ratings stand still"
	}
	return fmt.Sprintf("%s: the account shows %s, %d of them lost", moved, view.Counted(feeder.Games, "rated game"), feeder.Losses)
}
