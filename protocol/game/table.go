package game

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
)

// A table is all that a replay knows after some records. It points only to
// what never changes, so a copy is a snapshot.
type table struct {
	placed               cut
	steps                int
	lastSigner           protocol.Side
	voidCount, peekCount int

	line          *line
	last          *played
	clocks, quota [2]clocks.Millis
	transit       clocks.Transit

	mover   protocol.Side
	giver   Ref
	awaited protocol.Seq // the turn starts when the mover acknowledges this record
	started bool
	start   clocks.Millis

	draw, takeback Offer

	phase        Phase
	outcome      protocol.Outcome
	heldBack     protocol.Outcome // what a suspension gives way to; zero for play
	endedBy      Ref
	endedOnBoard bool // endedBy is a move that was played
	ruled        bool
	clocksRuled  bool // a VERDICT_RESULT has stated the clocks
	endStands    [2]bool
	resumes      [2]protocol.Seq // each player's RESUME in this suspension
}

func firstTable(r *rules) table {
	t := table{line: r.start, clocks: r.clocksAfter(nil), transit: clocks.NewTransit(r.transit), started: true}
	if r.online() {
		t.quota = [2]clocks.Millis{r.gain.FirstQuota(), r.gain.FirstQuota()}
	}
	return t
}

func (t *table) closed() bool { return t.endStands[protocol.White] && t.endStands[protocol.Black] }

func (t *table) plies() int { return t.line.position.Ply() }

// endedByMoveOf reports whether the game is over by a move that this player made.
func (t *table) endedByMoveOf(player protocol.Side) bool {
	return t.phase == Ended && t.endedOnBoard && t.endedBy.Signer == player
}

func (t *timeline) turnFree() bool { return t.rules.Profile.FreeFirstMoves && t.plies() < 2 }

// deadline is when the mover's time runs out, on its own clock.
func (t *table) deadline() clocks.Millis { return t.start + t.clocks[t.mover] }

func (t *timeline) state() State {
	s := State{
		Position: t.line.position, Clocks: t.clocks, last: t.last,
		Phase: t.phase, Outcome: t.outcome, EndedBy: t.endedBy, Ruled: t.ruled, Closed: t.closed(),
		Outranks:    t.withoutVerdicts,
		TurnGivenBy: t.giver, TurnStarted: t.started, TurnFree: t.turnFree(), TurnStart: t.start,
		DrawOffer: t.draw, TakebackOffer: t.takeback,
		EndStands: t.endStands, Resumed: [2]bool{t.resumes[protocol.White] > 0, t.resumes[protocol.Black] > 0},
		PauseLeft: t.transit.PauseLeft(), J: t.transit.J(&t.rules.transit),
		Floors: t.transit.Floors(), Samples: t.transit.Held(&t.rules.transit),
		Settling: t.transit.Settling(), Settles: t.transit.Settles(),
		Quota: t.quota,
	}
	if t.phase == Suspended {
		s.HeldBack = t.heldBack
	}
	if t.rules.online() {
		s.TurnSince, s.TurnStamped = t.rules.stamps.of(t.giver)
	}
	return s
}
