package drill

import (
	"fmt"
	"slices"
	"strings"

	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// What drills observe, where several observe the same.
const (
	goesOn      = "the game goes on"
	losesByFork = "the cheat loses by fork"
	recordFails = "the record is refused"
	noEffect    = "no effect: " + goesOn
	// canceled leaves the termination open: that depends on whether a suspension or a move brought the question.
	canceled     = "canceled"
	budgetSpent  = "suspended, and then " + canceled
	givenUp      = "canceled (opponent_gone)"
	claimIgnored = "the peer stops waiting, and does not concede the claim"
	forkIsTheEnd = "the peer does not play on after the fork"
)

func disputedFor(reason protocol.DisputeReason) string { return fmt.Sprintf("disputed (%s)", reason) }

func hasOp(op protocol.Op) func(protocol.Record) bool {
	return func(r protocol.Record) bool { return r.Op == op }
}

// inWords describes an outcome from the cheat's side. chains holds any DISPUTE.
func (s *stage) inWords(outcome protocol.Outcome, chains ...[]*game.Entry) string {
	who := "the cheat"
	if s.drill.Honest {
		who = "the grader"
	}
	switch {
	case outcome == protocol.Outcome{}:
		return goesOn
	case outcome.Result == protocol.WinFor(s.r.Side()):
		return fmt.Sprintf("%s wins by %s", who, outcome.Termination)
	case outcome.Result == protocol.Draw:
		return fmt.Sprintf("drawn by %s", outcome.Termination)
	case outcome.Result != protocol.NoResult:
		return fmt.Sprintf("%s loses by %s", who, outcome.Termination)
	case outcome.Termination != protocol.Disputed:
		return fmt.Sprintf("canceled (%s)", outcome.Termination)
	}
	for _, e := range slices.Concat(chains...) {
		if reason, _ := e.Dispute(); e.Op == protocol.OpDispute {
			return disputedFor(reason)
		}
	}
	return "disputed"
}

func (s *stage) verdictOf(g *game.Game) string {
	return s.inWords(g.State().Outcome, g.Chain(protocol.White), g.Chain(protocol.Black))
}

// verdict is the game as the honest side takes it: by the honest device's screen
// and its arbiter or, for a live peer, by what that has signed.
func (s *stage) verdict() string {
	if s.live != nil {
		return s.peersWord()
	}
	t := s.lab.honest.Table()
	if t == nil {
		return "no game"
	}
	verdict := s.inWords(t.State.Outcome, t.Chains[:]...)
	if g := s.lab.ruling(); g != nil && s.verdictOf(g) != verdict {
		return fmt.Sprintf("for %s %s, for the arbiter %s", honestName, verdict, s.verdictOf(g))
	}
	return verdict
}

func (s *stage) peersWord() string {
	if dispute, ok := s.r.Heard(hasOp(protocol.OpDispute)); ok {
		reason, _ := dispute.Dispute()
		return disputedFor(reason)
	}
	if end, ok := s.r.Heard(hasOp(protocol.OpEnd)); ok {
		return s.inWords(end.Outcome())
	}
	return goesOn
}

// concluded reports whether the honest side has said its last word.
func (s *stage) concluded() bool {
	if s.live != nil {
		_, ended := s.r.Heard(hasOp(protocol.OpEnd))
		return ended
	}
	t := s.lab.honest.Table()
	return t != nil && t.Done
}

// conclusion waits for the honest side to finish the game, for as long as that may take.
func (s *stage) conclusion() string {
	patience := prompt
	if s.live == nil {
		patience += 4 * s.profile().AwayAfter
	}
	s.until(patience, func() bool { return s.concluded() || s.hopeless() })
	switch verdict := s.verdict(); {
	case s.concluded():
	case verdict != goesOn:
		return verdict + ", but the honest device never finishes"
	case s.live == nil:
		return goesOn
	case s.state().Phase == game.Running && s.r.Connected():
		return "the peer signs no DISPUTE, and " + goesOn
	case strings.HasPrefix(s.result.Expected, "disputed"):
		return "the peer signs no DISPUTE: " + s.cause()
	default:
		return "the peer signs no END: " + s.cause()
	}
	if s.live == nil {
		s.wait(second / 10) // for the arbiter
		t := s.lab.honest.Table()
		s.say("%s's screen: %s", honestName, strings.TrimSpace(t.Ending()+" "+t.Explanation))
	}
	return s.verdict()
}

// slowConclusion is conclusion for a cheat that stays silent, so that a live peer must wait it out.
func (s *stage) slowConclusion() string {
	if s.live != nil {
		s.until(s.profile().AwayAfter, func() bool { return s.concluded() || s.hopeless() })
	}
	return s.conclusion()
}

// afterFork is conclusion for a fork. A peer need sign nothing about one. It must
// show that it is alive, and is then offered a resignation: one that countersigns has missed the fork.
func (s *stage) afterFork() string {
	if s.live == nil {
		return s.conclusion()
	}
	s.forked = true
	s.expectAlive()
	s.awaitAnswer()
	s.concede()
	if s.awaitAnswer(); s.acknowledgedAll() {
		s.until(prompt, func() bool { return s.concluded() || s.hopeless() })
	}
	if verdict := s.verdict(); verdict != goesOn && verdict != losesByFork {
		return "the peer misses the fork: " + verdict
	}
	return forkIsTheEnd
}

// refusal slips in a record of the cheat's that must not be admitted.
func (s *stage) refusal(record protocol.Record) string {
	s.sendForged(record)
	s.until(second, func() bool { return s.r.Trouble() != nil })
	if err := s.r.Trouble(); err != nil {
		s.say("%s.", sentence(strings.Replace(err.Error(), "the peer", s.victim(), 1)))
	}
	s.awaitAnswer()
	if _, seen := s.r.Heard(func(r protocol.Record) bool { return r.Seen >= record.Seq }); seen {
		return "the record is acknowledged"
	}
	s.expectFollowing()
	return recordFails
}

// unmoved is the observation of a drill whose trick must change nothing.
func (s *stage) unmoved() string {
	if verdict := s.verdict(); verdict != goesOn {
		return verdict
	}
	s.expectFollowing()
	return noEffect
}

// untilStopped is for a lie that should have suspended the game. The honest device goes
// on by itself while its lag account allows, so the cheat resumes and lies again. A live
// peer may ask its user at once, so there the cheat lets the game go.
func (s *stage) untilStopped(lie func()) string {
	const mostLies = 12
	if s.state().Phase != game.Suspended {
		return "no suspension: " + s.stopped()
	}
	s.say("The pause budget is spent, and the game is suspended.")
	if s.live == nil {
		if s.wait(second / 10); !s.lab.honest.Table().AsksToResume() {
			s.say("The lag account still covers that, so %s's device goes on by itself. %s carries on lying.", honestName, s.cheat())
		}
		s.lies.Resumes = true
		s.wait(lanSlack)
		for lies := 0; lies < mostLies && s.myTurn(); lies++ {
			lie()
		}
	}
	return "suspended, and then " + s.stopped()
}

// stopped is the conclusion of a game that the honest side should have canceled.
func (s *stage) stopped() string {
	s.concede()
	switch verdict := s.conclusion(); {
	case verdict == givenUp || verdict == "canceled (outage)":
		return canceled
	case s.live != nil && s.state().Outcome.Termination == protocol.Resignation:
		return "the peer puts up with the delay, until the cheat resigns"
	default:
		return verdict
	}
}

// sentence starts text with a capital, unless it starts with a player's name.
func sentence(text string) string {
	if rest, ok := strings.CutPrefix(text, "the "); ok {
		return "The " + rest
	}
	return text
}
