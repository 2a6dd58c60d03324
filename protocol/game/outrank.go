package game

import (
	"slices"

	"pawnterm/protocol"
)

// The players' own ending can outrank a verdict that had not seen it. So a game
// with a verdict may be replayed twice, and one of the two replays prevails.

// replays is a history replayed with the arbiter's verdicts and, once that may matter, without them.
type replays struct {
	ruled, unruled *timeline
}

// seek brings both to the given bounds, and returns the one that prevails.
func (r *replays) seek(bounds cut) *timeline {
	r.ruled.seek(bounds)
	hasVerdict := bounds[protocol.Arbiter] > 0 && r.ruled.rules.Mode != protocol.Offline
	if r.unruled == nil {
		if !hasVerdict || !r.ruled.verdictCutsPlayShort() {
			return r.ruled
		}
		r.unruled = newTimeline(r.ruled.rules, r.ruled.history)
		r.unruled.withoutVerdicts = true
	}
	if r.unruled.seek(bounds); hasVerdict && r.unruled.outranksVerdicts() {
		return r.unruled
	}
	return r.ruled
}

func (r *replays) rewind(holds func(*table) bool) {
	if r.ruled.rewind(holds); r.unruled != nil {
		r.unruled.rewind(holds)
	}
}

func (t *timeline) firstVerdict() *node { return &t.history.chains[protocol.Arbiter].nodes[1] }

// endedUnseen reports whether a player ended the game with a record that the first verdict had not seen.
func (t *timeline) endedUnseen() bool {
	by := t.endedBy
	return t.phase == Ended && by.Signer != protocol.Arbiter && by.Seq > t.firstVerdict().seen[by.Signer]
}

// verdictCutsPlayShort is false where the players' records would come to the same without the verdicts.
func (t *timeline) verdictCutsPlayShort() bool {
	return t.endedUnseen() || slices.ContainsFunc(t.voids, func(v voided) bool { return v.Signer != protocol.Arbiter })
}

// outranksVerdicts wants the consent of the player whom the verdict favours: its
// END, or its playing on against an opponent that was said to have left.
func (t *timeline) outranksVerdicts() bool {
	switch verdict := t.firstVerdict(); {
	case !t.endedUnseen():
		return false
	case t.closed():
		return true
	case t.endedOnBoard && verdict.Op == protocol.OpVerdictAbandon:
		favoured := verdict.entry.Against().Other()
		nodes := t.history.chains[favoured].nodes
		return nodes[t.bounds[favoured]].moves > nodes[verdict.seen[favoured]].moves
	}
	return false
}
