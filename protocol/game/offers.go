package game

import "pawnterm/protocol"

func (o *Offer) make(k *node) void {
	if o.Stands {
		return offerStands
	}
	*o = Offer{Stands: true, By: k.Signer, Seq: k.Seq}
	return valid
}

func (o *Offer) answer(k *node) void {
	switch {
	case !o.Stands || o.By == k.Signer:
		return noOffer
	case k.sawOpponent() < o.Seq:
		return offerUnseen
	}
	*o = Offer{}
	return valid
}

func (t *timeline) offerTakeback(k *node) void {
	switch {
	case t.rules.Rated || !t.rules.Profile.Takebacks:
		return noTakebacks
	case t.plies() <= int(k.Signer): // White has moved after one ply, Black after two
		return nothingToTakeBack
	}
	return t.takeback.make(k)
}

func (t *timeline) accept(k *node, offer *Offer) void {
	if why := offer.answer(k); why != valid {
		return why
	}
	switch {
	case t.late(k):
		t.flag(k, k.Signer)
	case k.Op == protocol.OpDrawAccept:
		t.end(k, protocol.Outcome{Result: protocol.Draw, Termination: protocol.Agreement})
	default:
		t.takeBack(k)
	}
	return valid
}

// takeBack returns to just before the last move of the player that k answers.
func (t *timeline) takeBack(k *node) {
	undone := t.last
	if undone.by.Signer == k.Signer {
		undone = undone.before
	}
	t.line, t.last, t.clocks = undone.by.view, undone.before, t.rules.clocksAfter(undone.before)
	t.giveTurn(k)
}
