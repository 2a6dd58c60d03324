package game

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
)

// claim applies a FLAG_CLAIM by the protocol's six steps.
func (t *timeline) claim(k *node) void {
	accused := k.Signer.Other()
	if t.crossesLastMove(k) && (t.phase == Running || t.endedByMoveOf(accused)) && t.ignores(k, t.last.by.Seq) {
		t.end(k, opponentGone)
		return valid
	}
	switch at, why := t.claimableAt(k.Signer); {
	case why != valid:
		return why
	case k.at < at:
		return claimTooEarly
	}
	switch t.peek(peek{question: askDefence, by: k.Ref, subject: t.giver.Seq, deadline: t.deadline()}) {
	case ignored:
		t.end(k, opponentGone)
	case crossedInTime:
		return claimCrossed
	case thoughtItOver:
		return claimAfterEnd
	case nothingFound:
		t.flag(k, accused)
	}
	return valid
}

func (t *table) crossesLastMove(k *node) bool {
	return t.last != nil && t.last.by.Signer != k.Signer && k.sawOpponent() < t.last.by.Seq
}

// claimableAt is steps 2 and 3.
func (t *timeline) claimableAt(claimer protocol.Side) (clocks.Millis, void) {
	switch {
	case t.phase != Running:
		return 0, t.running()
	case t.mover == claimer || !t.started || t.turnFree():
		return 0, clockNotRunning
	case !t.transit.Measured():
		return 0, noSamples
	}
	return t.transit.ClaimableAt(&t.rules.transit, int(t.mover), t.deadline()), valid
}

// ignores reports whether the signer of a claim or a CANCEL never acknowledges
// a record of its opponent.
func (t *timeline) ignores(k *node, seq protocol.Seq) bool {
	return k.sawOpponent() < seq && t.peek(peek{question: askIgnored, by: k.Ref, subject: seq}) == ignored
}
