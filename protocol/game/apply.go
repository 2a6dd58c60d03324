package game

import "pawnterm/protocol"

// apply gives a record its effect, or says why it has none.
func (t *timeline) apply(k *node) void {
	switch {
	case k.Op == protocol.OpAck:
		return valid
	case t.closed():
		return gameClosed
	case k.Signer == protocol.Arbiter:
		return t.rule(k)
	case t.rules.online() && needsPeerClocks(k):
		return notOnline
	}
	switch k.Op {
	case protocol.OpEnd:
		return t.signEnd(k)
	case protocol.OpDispute:
		return t.dispute(k)
	case protocol.OpResume:
		return t.resume(k)
	case protocol.OpFlagClaim:
		return t.claim(k)
	case protocol.OpResign:
		return t.resign(k)
	case protocol.OpCancel:
		return t.cancel(k)
	default:
		return t.applyInPlay(k)
	}
}

func needsPeerClocks(k *node) bool {
	switch k.Op {
	case protocol.OpFlagClaim, protocol.OpDispute, protocol.OpResume, protocol.OpLink:
		return true
	case protocol.OpCancel:
		return k.entry.CancelReason() == protocol.CancelOpponentGone
	default:
		return false
	}
}

// running is valid while play goes on.
func (t *table) running() void {
	return [...]void{Running: valid, Suspended: gameSuspended, Ended: gameEnded}[t.phase]
}

// applyInPlay is for the records that only a running game takes.
func (t *timeline) applyInPlay(k *node) void {
	if t.phase != Running {
		return t.running()
	}
	switch k.Op {
	case protocol.OpDrawOffer:
		return t.draw.make(k)
	case protocol.OpDrawDecline:
		return t.draw.answer(k)
	case protocol.OpDrawAccept:
		return t.accept(k, &t.draw)
	case protocol.OpTakebackOffer:
		return t.offerTakeback(k)
	case protocol.OpTakebackDecline:
		return t.takeback.answer(k)
	case protocol.OpTakebackAccept:
		return t.accept(k, &t.takeback)
	case protocol.OpAbort:
		return t.abort(k)
	case protocol.OpLink:
		return t.link()
	case protocol.OpFlagged:
		t.flag(k, k.Signer)
		return valid
	default:
		return t.move(k)
	}
}

func (t *timeline) link() void {
	switch {
	case t.rules.transit.Settle == 0:
		return noLinks
	case t.transit.Settling():
		return settleOpen
	}
	t.transit.OpenSettle()
	return valid
}
