package referee

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// minCheckpointInterval keeps a profile from making the arbiter spin.
const minCheckpointInterval clocks.Millis = 100

// clockSamples is how many of a player's newest records its clock is estimated from.
const clockSamples = 64

type hybridState struct {
	nextRound clocks.Millis
	// ignored is a move that the mover has provably had since ignoredAt, and not acknowledged.
	ignored   game.Ref
	ignoredAt clocks.Millis
}

func (r *Referee) witnesses() bool {
	return r.terms.Mode == protocol.Hybrid && !r.Over() && r.anyConnected()
}

func (r *Referee) checkpointInterval() clocks.Millis {
	return max(r.terms.Profile.CheckpointInterval, minCheckpointInterval)
}

// unacknowledged is the move that gave side its turn, if no record of side's has seen it.
func (r *Referee) unacknowledged(side protocol.Side) (game.Ref, bool) {
	state := r.game.State()
	move := state.TurnGivenBy
	return move, state.Phase == game.Running && state.Position.Turn() == side && !state.TurnStarted &&
		move.Seq != 0 && r.seenBy(side) < move.Seq
}

func (r *Referee) seenBy(side protocol.Side) protocol.Seq {
	if chain := r.game.Chain(side); len(chain) > 0 {
		return chain[len(chain)-1].Seen
	}
	return 0
}

// elapsedOnDevice estimates the mover's own reading of its turn. It rests on records
// and receipts alone, so the arbiter's restart or absence does not change it.
func (r *Referee) elapsedOnDevice(now clocks.Millis) (clocks.Millis, bool) {
	state := r.game.State()
	mover := state.Position.Turn()
	// zero is when the mover's game clock read 0. Each record's receipt shows that it was no later.
	zero, stamped := r.game.Stamp(mover, 0)
	if !stamped || !state.TurnStarted {
		return 0, false
	}
	chain := r.game.Chain(mover)
	for _, e := range chain[max(len(chain)-clockSamples, 0):] {
		if stamp, ok := r.game.Stamp(mover, e.Seq); ok {
			zero = min(zero, stamp-e.At)
		}
	}
	return max(now-zero-state.TurnStart, 0), true
}

// wakeHybrid asks both players to check in, each through the other if need be.
func (r *Referee) wakeHybrid() {
	if !r.witnesses() || r.now < r.hybrid.nextRound {
		return
	}
	r.hybrid.nextRound = r.now + r.checkpointInterval()
	if proved := r.hybrid.ignoredAt + r.terms.Profile.AwayAfter; proved > r.now {
		r.hybrid.nextRound = min(r.hybrid.nextRound, proved)
	}
	for _, side := range players {
		r.seats[side].wantNonce = true
		r.seats[side].wantCarry = !r.seats[side.Other()].connected
	}
}

// weigh looks in a checkpoint for proof that its signer ignores a move: it
// signed a nonce that came behind the move, and another a whole away_after
// later, and said both times that it had not acknowledged.
//
// A checkpoint that claims the acknowledgement proves nothing, even with no ACK
// in sight: the opponent may have carried the one and dropped the other.
func (r *Referee) weigh(c protocol.Checkpoint, nonce issued) {
	move, open := r.unacknowledged(c.Signer)
	h := &r.hybrid
	switch {
	case r.terms.Mode != protocol.Hybrid || !open:
	case c.Seen >= move.Seq:
		h.ignored = game.Ref{}
	case h.ignored != move && nonce.delivered >= move.Seq:
		h.ignored, h.ignoredAt = move, r.now
		h.nextRound = min(h.nextRound, r.now+r.terms.Profile.AwayAfter)
	case h.ignored == move && nonce.at >= h.ignoredAt+r.terms.Profile.AwayAfter:
		r.ruleAgainst(c.Signer, protocol.OpVerdictAbandon)
	}
}

// presentUntil is when side stops counting as checking in. That holds back its
// opponent's CANCEL, so it also ends when side has had ample time to either
// acknowledge a move or convict itself: nobody must wait for ever.
func (r *Referee) presentUntil(side protocol.Side) clocks.Millis {
	if !r.witnesses() || r.seats[side].checkedIn == 0 {
		return 0
	}
	slack := 2*r.checkpointInterval() + probeWait
	until := r.seats[side].checkedIn + slack
	if _, open := r.unacknowledged(side); open {
		until = min(until, r.now+r.turn.since-r.clock.reading+r.terms.Profile.AwayAfter+slack)
	}
	return until
}

func (r *Referee) hybridDeadline() clocks.Millis {
	if !r.witnesses() {
		return 0
	}
	deadline := r.hybrid.nextRound
	for _, side := range players {
		if until := r.presentUntil(side); until > r.now {
			deadline = min(deadline, until)
		}
	}
	return deadline
}
