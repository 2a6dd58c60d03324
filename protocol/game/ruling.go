package game

import "pawnterm/protocol"

// rule applies one of the arbiter's verdicts. From then on the verdict is what
// ended the game, so no crossing record of a player reopens it.
func (t *timeline) rule(k *node) void {
	switch {
	case t.rules.Mode == protocol.Offline:
		return noArbiter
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
	default:
		t.end(k, outcome)
		t.clocks, t.ruled = k.entry.FinalClocks(), true
		return valid
	}
}
