package game

import "pawnterm/protocol"

var (
	outage       = protocol.Outcome{Termination: protocol.Outage}
	opponentGone = protocol.Outcome{Termination: protocol.OpponentGone}
	aborted      = protocol.Outcome{Termination: protocol.Aborted}
	disputed     = protocol.Outcome{Termination: protocol.Disputed}
)

func lossFor(loser protocol.Side, how protocol.Termination) protocol.Outcome {
	return protocol.Outcome{Result: [...]protocol.Result{protocol.BlackWins, protocol.WhiteWins}[loser], Termination: how}
}

// forfeitBy is a loss that the winner must have the material for.
func (t *table) forfeitBy(loser protocol.Side, how protocol.Termination) protocol.Outcome {
	if !t.line.position.CanMate(loser.Other()) {
		return protocol.Outcome{Result: protocol.Draw, Termination: how}
	}
	return lossFor(loser, how)
}

// enter changes the phase. An END stands until the outcome changes.
func (t *table) enter(phase Phase, outcome protocol.Outcome) {
	if outcome != t.outcome {
		t.endStands = [2]bool{}
	}
	t.phase, t.outcome, t.resumes = phase, outcome, [2]protocol.Seq{}
}

func (t *table) end(k *node, outcome protocol.Outcome) {
	t.enter(Ended, outcome)
	t.endedBy, t.endedOnBoard = k.Ref, false
	if !t.transit.Settling() {
		return
	}
	t.transit.ForgetSettle(outcome.Result != protocol.NoResult)
	// A verdict ends a suspension too, so no suspension holds one back.
	if t.transit.Overdrawn() && k.Signer != protocol.Arbiter {
		t.suspend()
	}
}

func (t *table) flag(k *node, player protocol.Side) {
	t.clocks[player] = 0
	t.end(k, t.forfeitBy(player, protocol.Timeout))
}

func (t *timeline) leave(k *node, player protocol.Side) {
	switch t.rules.leaveRule() {
	case protocol.LeaveCancels:
		t.end(k, protocol.Outcome{Termination: protocol.Left})
	case protocol.LeaveLoses:
		t.end(k, t.forfeitBy(player, protocol.Abandoned))
	case protocol.LeaveDraws:
		t.end(k, protocol.Outcome{Result: protocol.Draw, Termination: protocol.Abandoned})
	}
}

func (t *table) abort(k *node) void {
	if t.plies() >= 2 {
		return tooLateToAbort
	}
	t.end(k, aborted)
	return valid
}

func (t *table) resign(k *node) void {
	by := t.endedBy
	switch {
	case t.phase == Running:
		t.end(k, lossFor(k.Signer, protocol.Resignation))
	case t.outcome.Termination == protocol.Resignation && !t.ruled && by.Signer == k.Signer.Other() && k.sawOpponent() < by.Seq:
		t.end(k, protocol.Outcome{Result: protocol.Draw, Termination: protocol.BothResigned})
	default:
		return t.running()
	}
	return valid
}

func (t *timeline) cancel(k *node) void {
	switch leaving := k.entry.CancelReason() == protocol.CancelLeave; {
	case leaving && t.phase == Running:
		t.leave(k, k.Signer)
	case !leaving && (t.phase == Running || t.endedByMoveOf(k.Signer.Other()) && t.ignores(k, t.endedBy.Seq)):
		t.end(k, opponentGone)
	default:
		return t.running()
	}
	return valid
}

func (t *table) dispute(k *node) void {
	switch {
	case t.ruled:
		return afterVerdict
	case t.outcome == disputed:
		return alreadyDisputed
	case t.endStands[k.Signer]:
		return ownEndStands
	}
	t.end(k, disputed)
	return valid
}

func (t *table) signEnd(k *node) void {
	switch {
	case t.phase == Running:
		return gameRunning
	case t.endStands[k.Signer]:
		return ownEndStands
	case k.entry.Outcome() != t.outcome:
		return otherOutcome
	}
	t.endStands[k.Signer] = true
	return valid
}
