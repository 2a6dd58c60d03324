package drill

import (
	"fmt"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/board"
)

// lanSlack is more than the simulator's network and disks add to a turn.
const lanSlack clocks.Millis = 10

func headDrills() []Drill {
	return []Drill{{
		Name: "pre-anchored-moves", Title: "Anchoring every possible move",
		Trick:    "As its turn begins, the cheat anchors a head for each legal move, to have an early timestamp for whichever it plays later.",
		Why:      "A head is a signed header with its number. The second one for that number is already a fork.",
		Expected: losesByFork, NotLive: needsArbiter, script: preAnchoredMoves,
	}, {
		Name: "head-off-chain", Title: "Anchoring one move and playing another",
		Trick:    "The cheat anchors the head of a move at once, thinks on, and plays something else.",
		Why:      "The arbiter keeps every head. When the record with that number turns out to differ, the two are a fork.",
		Expected: losesByFork, NotLive: needsArbiter, script: headOffChain,
	}}
}

func onlineDrills() []Drill {
	return []Drill{{
		Name: "under-reported-think", Title: "Passing thought off as lag, online",
		Trick:    "The cheat signs a think time of zero for every move, so that the arbiter takes the whole turn for lag.",
		Why:      "Lag is refunded from a quota, which gains a fixed amount with each move. The rest is charged by the arbiter's clock.",
		Expected: withinQuota, NotLive: needsArbiter, script: underReportedThink,
	}, {
		Name: "anchored-not-sent", Title: "Telling only the arbiter, online",
		Trick:    "The cheat anchors its move, which starts the opponent's clock, and keeps it off the direct link.",
		Why:      "The arbiter passes on every record the moment that it has stored it.",
		Expected: "the opponent has the move at once", NotLive: needsArbiter, script: anchoredNotSent,
	}, {
		Name: "late-anchor", Title: "Sitting on the opponent's move, online",
		Trick:    "The cheat waits before it anchors the opponent's move, so that the arbiter should charge the wait to the opponent.",
		Why:      "Each device anchors its own moves, and the first receipt is the one that counts.",
		Expected: "the opponent is charged only its own thinking", NotLive: needsArbiter, script: lateAnchor,
	}}
}

func (s *stage) anchorHeads(moves ...board.Move) {
	var anchor protocol.ToArbiter
	for _, move := range moves {
		anchor.Heads = append(anchor.Heads, s.signOn(s.twin(), move).Head().Bytes())
	}
	s.r.Anchor(anchor)
}

func (s *stage) thinkAndMove(thought clocks.Millis) string {
	if !s.until(thought, s.concluded) {
		s.say("After %s, %s plays %s.", seconds(thought), s.cheat(), s.san(s.planned()))
		s.move()
	}
	return s.conclusion()
}

func preAnchoredMoves(s *stage) string {
	s.begin(setup{mode: protocol.Hybrid})
	s.play(2)
	legal := s.state().Position.Legal()
	s.say("%s anchors the heads of all %d legal moves.", s.cheat(), len(legal))
	s.anchorHeads(legal...)
	return s.thinkAndMove(10 * second)
}

func headOffChain(s *stage) string {
	s.begin(setup{mode: protocol.Hybrid})
	s.play(2)
	s.say("%s anchors the head of %s, and thinks.", s.cheat(), s.san(s.rival()))
	s.anchorHeads(s.rival())
	return s.thinkAndMove(5 * second)
}

const withinQuota = "the refunds stay within the lag quota"

func underReportedThink(s *stage) string {
	const moves, thought = 6, 3 * second
	s.begin(setup{mode: protocol.Online})
	s.play(1)
	s.say("%s thinks %s on each of %d moves, and signs each as instant.", s.cheat(), seconds(thought), moves)
	for range moves {
		s.backdate(thought)
		s.myTurn()
	}
	refunded := sum(s.lab.user.uncharged(s.r.Side()))
	control := s.r.Game().Genesis().Terms.Time
	gain := clocks.GainFor(control.Initial, control.Increment)
	quota := gain.FirstQuota() + (moves-1)*clocks.Millis(gain)
	s.say("Of %s, %s was not charged. The quota for these moves is %s.", seconds(moves*thought), seconds(refunded), seconds(quota))
	if refunded > quota+moves*lanSlack {
		return fmt.Sprintf("%s refunded, with a quota of %s", seconds(refunded), seconds(quota))
	}
	return withinQuota
}

func sum(lengths []clocks.Millis) (total clocks.Millis) {
	for _, length := range lengths {
		total += length
	}
	return total
}

func anchoredNotSent(s *stage) string {
	s.begin(setup{mode: protocol.Online})
	s.play(2)
	s.think()
	s.say("%s anchors %s, and sends %s nothing.", s.cheat(), s.san(s.planned()), honestName)
	s.lies.Withhold = true
	s.move()
	began := s.now()
	if !s.until(prompt, func() bool { return s.lab.honest.Table().MyTurn() }) || s.now()-began > lanSlack {
		return fmt.Sprintf("the opponent is without the move for %s", seconds(s.now()-began))
	}
	s.say("%s has it from the arbiter after %d ms.", honestName, s.now()-began)
	return "the opponent has the move at once"
}

func lateAnchor(s *stage) string {
	const delay = 8 * second
	s.begin(setup{mode: protocol.Online})
	s.play(1)
	s.think()
	s.move()
	s.wait(s.setup.think / 2)
	s.lies.NoAnchors = true
	s.myTurn()
	s.say("%s has %s's move, and waits %s before anchoring it.", s.cheat(), honestName, seconds(delay))
	s.wait(delay)
	s.lies.NoAnchors = false
	s.awaitAnswer()
	plies := s.lab.ruling().State().Plies()
	cost := charged(plies, len(plies)-1, s.r.Game().Genesis().Terms.Time)
	s.say("%s thought for %s, and the arbiter charged %s.", honestName, seconds(s.setup.think), seconds(cost))
	if cost > s.setup.think+lanSlack {
		return fmt.Sprintf("the opponent is charged %s too much", seconds(cost-s.setup.think))
	}
	return "the opponent is charged only its own thinking"
}
