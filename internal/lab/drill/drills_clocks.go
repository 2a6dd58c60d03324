package drill

import (
	"strings"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

func clockDrills() []Drill {
	return []Drill{{
		Name: "early-date", Title: "Dating a move early",
		Trick:    "The cheat thinks at length and stamps the move as if it had answered at once. It sends no heartbeats meanwhile, which would convict it of a fork.",
		Why:      "Its own pings came ahead of the move on an ordered link, with later stamps than the move bears. Only a lie within the allowance J can pass for free.",
		Expected: disputedFor(protocol.EarlySend), script: earlyDate,
	}, {
		Name: "late-ack", Title: "Acknowledging a move late",
		Trick:    "The cheat reads the opponent's move, thinks, and signs the ACK that starts its clock only afterwards.",
		Why:      "It answered a ping that travelled behind the move, so it had the move by then. Only a delay within the allowance J can pass for free.",
		Expected: disputedFor(protocol.LateAck), NeedsMoves: true, script: lateAck,
	}, {
		Name: "slow-clock", Title: "A clock that runs slow",
		Trick:    "The cheat slows its game clock by 2%, and is charged that much less for every move.",
		Why:      "Every pong bounds the difference between the two clocks. When that moves faster than 0.1% allows, the bounds contradict each other.",
		Expected: disputedFor(protocol.ClockRate), script: slowClock,
	}, {
		Name: "faked-outage", Title: "Thinking during a faked outage",
		Trick:    "When the opponent's move comes, the cheat plays dead and thinks, as if the link were down.",
		Why:      "Time in transit beyond the usual is paid from one pause budget for the whole game. The outage that overdraws it suspends the game. Once the lag account is spent too, going on needs the opponent's consent.",
		Expected: "one pause, then " + budgetSpent, NeedsMoves: true, script: fakedOutage,
	}, {
		Name: "link-then-early-date", Title: "A LINK to cover an early date",
		Trick:    "The cheat signs LINK, so that transit is measured afresh, and dates its next move early in the hope that this becomes the new normal.",
		Why:      "After a LINK, samples are collected until each direction has four. The fastest sets the floor, and then all are charged against it.",
		Expected: budgetSpent, NeedsMoves: true, script: linkThenEarlyDate,
	}, {
		Name: "endless-links", Title: "A LINK with every move",
		Trick:    "The cheat signs LINK before each early-dated move, so that the measuring should never end and nothing be charged.",
		Why:      "Only one settle is open at a time, and further LINKs are void until it has closed and been charged.",
		Expected: "the later LINKs are void, then " + budgetSpent, NeedsMoves: true, script: endlessLinks,
	}}
}

func earlyDate(s *stage) string {
	const thought = 1500
	s.begin(setup{})
	s.warmUp(2)
	s.lies.NoHeartbeats = true
	move := s.draftOf(s.planned())
	s.wait(thought)
	s.say("%s has thought for %s, and dates %s as if it had taken no time.", s.cheat(), seconds(thought), s.san(s.planned()))
	s.signDraft(move)
	return s.conclusion()
}

func lateAck(s *stage) string {
	s.begin(setup{})
	s.play(1)
	s.think()
	s.lies.NoAcks = true
	s.move()
	s.myTurn()
	s.say("%s has the move of %s, and thinks with its clock still stopped. It goes on answering pings.", s.cheat(), s.victim())
	s.wait(second)
	s.say("%s signs the ACK, %s late.", s.cheat(), seconds(second))
	s.lies.NoAcks = false
	return s.conclusion()
}

func slowClock(s *stage) string {
	const drift clocks.PPM = -20_000
	s.begin(setup{})
	s.warmUp(2)
	s.say("%s lets its clock run 2%% slow, and thinks.", s.cheat())
	s.r.SetDrift(drift)
	s.until(2*prompt, s.concluded)
	return s.conclusion()
}

func fakedOutage(s *stage) string {
	s.begin(setup{wary: true})
	s.play(2)
	outage := s.profile().PauseBudget * 3 / 5
	s.lies.Stall = outage
	s.play(1)
	if !s.running() || s.state().PauseLeft == s.profile().PauseBudget {
		return "the first outage was not paid from the budget: " + s.verdict()
	}
	s.say("%s has played dead for %s. That was free, and leaves %s of the pause budget.", s.cheat(), seconds(outage), seconds(s.state().PauseLeft))
	s.play(1)
	s.say("%s has played dead for another %s.", s.cheat(), seconds(outage))
	return "one pause, then " + s.untilStopped(func() { s.play(1) })
}

func linkThenEarlyDate(s *stage) string {
	s.begin(setup{wary: true})
	s.play(2)
	lie := s.profile().PauseBudget * 9 / 8
	s.feignSlowLink()
	s.backdate(lie, protocol.OpLink)
	s.say("%s has thought in silence, and sends a LINK and a move that are both dated %s early.", s.cheat(), seconds(lie))
	s.play(s.profile().LinkSettle + 1)
	return s.untilStopped(func() { s.backdate(lie, protocol.OpLink) })
}

func endlessLinks(s *stage) string {
	s.begin(setup{wary: true})
	s.play(1)
	lie := s.profile().PauseBudget * 2 / 5
	s.say("From now on %s signs LINK on each turn, and dates the move %s early.", s.cheat(), seconds(lie))
	linkAndLie := func() {
		s.sign(protocol.OpLink)
		s.backdate(lie)
	}
	s.feignSlowLink()
	links := 0
	for ; links < 2*s.profile().LinkSettle && s.myTurn(); links++ {
		linkAndLie()
	}
	void := 0
	for _, step := range s.r.Game().Explain() {
		if step.Entry.Op == protocol.OpLink && strings.Contains(step.Void, "settle") {
			void++
		}
	}
	s.say("Of %d LINKs, %d came while a settle was open and are void.", links, void)
	if void == 0 {
		return "all the LINKs count, then " + s.untilStopped(linkAndLie)
	}
	return "the later LINKs are void, then " + s.untilStopped(linkAndLie)
}
