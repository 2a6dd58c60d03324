package game

import "pawnterm/protocol"

func (t *table) suspend() {
	t.heldBack = t.outcome
	t.enter(Suspended, outage)
}

func (t *timeline) resume(k *node) void {
	switch {
	case t.ruled:
		return afterVerdict
	case t.phase != Suspended:
		return notSuspended
	case t.resumes[k.Signer] > 0:
		return alreadyResumed
	case t.endStands != [2]bool{}:
		return resumeAfterEnd
	}
	if t.resumes[k.Signer] = k.Seq; t.resumes[k.Signer.Other()] == 0 {
		return valid
	}
	t.transit.Refill(&t.rules.transit)
	if t.heldBack != (protocol.Outcome{}) {
		t.enter(Ended, t.heldBack)
		return valid
	}
	// The turn starts afresh once the mover has signed its RESUME and seen the other.
	t.awaited, t.started, t.start = t.resumes[t.mover.Other()], false, 0
	if k.Signer == t.mover && k.sawOpponent() >= t.awaited {
		t.started, t.start = true, k.at
	}
	t.enter(Running, protocol.Outcome{})
	return valid
}
