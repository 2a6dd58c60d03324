package game

import "pawnterm/protocol"

// rule applies one of the arbiter's verdicts. From then on no crossing record of a player reopens the game.
func (t *timeline) rule(k *node) void {
	switch {
	case t.rules.Mode == protocol.Offline:
		return noArbiter
	case t.withoutVerdicts:
		return outranked
	case k.Op == protocol.OpVerdictResult:
		return t.ruleResult(k)
	case t.phase == Ended:
		return gameEnded
	case t.plies() < 2:
		t.end(k, aborted)
	case k.Op == protocol.OpVerdictFlag:
		t.flag(k, k.entry.Against())
	default:
		t.leave(k, k.entry.Against())
	}
	t.ruled = true
	return valid
}

func (t *timeline) ruleResult(k *node) void {
	switch outcome := k.entry.Outcome(); {
	case outcome.Result > protocol.Draw || outcome.Termination == 0:
		return noSuchOutcome
	case t.phase == Ended && outcome != t.outcome:
		return otherOutcome
	case t.phase != Ended:
		t.end(k, outcome)
	}
	t.clocks, t.ruled, t.clocksRuled, t.endedOnBoard = k.entry.FinalClocks(), true, true, false
	return valid
}
