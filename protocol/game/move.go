package game

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
)

func (t *timeline) move(k *node) void {
	switch {
	case k.Signer != t.mover:
		return outOfTurn
	case !t.started:
		return turnNotStarted
	case k.entry.view != t.line:
		return otherPosition
	}
	after := t.line.play(k.Op)
	switch {
	case after == nil:
		return noSuchMove
	case t.late(k):
		t.flag(k, k.Signer)
	default:
		t.play(k, after)
	}
	return valid
}

// late reports whether a record is the mover's, and dated after its time ran out.
func (t *timeline) late(k *node) bool {
	return k.Signer == t.mover && t.started && k.at > t.deadline() && !t.turnFree() && !t.rules.online()
}

func (t *timeline) play(k *node, after *line) {
	think := k.at - t.start
	if !t.turnFree() {
		t.clocks[k.Signer] += t.rules.Time.Increment - t.charge(k, think)
	}
	t.line, t.last = after, after.reachedBy(played{before: t.last, line: after, by: k.entry, think: think, clocks: t.clocks})
	t.takeback = Offer{}
	if t.draw.By != k.Signer {
		t.draw = Offer{}
	}
	t.giveTurn(k)

	switch after.ending {
	case 0:
	case protocol.Checkmate:
		t.end(k, lossFor(k.Signer.Other(), after.ending))
		t.endedOnBoard = true
	default:
		t.end(k, protocol.Outcome{Result: protocol.Draw, Termination: after.ending})
		t.endedOnBoard = true
	}
}

// charge is what a move costs: its think time, until an online game has its receipt.
func (t *timeline) charge(k *node, think clocks.Millis) (cost clocks.Millis) {
	if !t.rules.online() {
		return think
	}
	moved, hasMove := t.rules.stamps.of(k.Ref)
	given, hasGiver := t.rules.stamps.of(t.giver)
	if !hasMove || !hasGiver {
		return think
	}
	cost, t.quota[k.Signer] = t.rules.gain.Charge(t.quota[k.Signer], moved-given, think)
	return cost
}

// giveTurn hands the turn to the opponent of k's signer.
func (t *table) giveTurn(k *node) {
	t.mover, t.giver, t.awaited = k.Signer.Other(), k.Ref, k.Seq
	t.started, t.start = false, 0
}
