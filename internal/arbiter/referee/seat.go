package referee

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
)

// seat is what the referee knows of one player.
type seat struct {
	public    bool
	checkedIn clocks.Millis // when it was last known to be there; 0 for never
	nonces    []issued

	connected bool
	// held and receipts are what the device has, or has been sent on this connection.
	held     [3]protocol.Seq
	receipts int
	told     status

	// These go into the next message.
	wantNonce, wantCarry bool
	complaint            string
}

// status is the part of a message that holds until the next one.
type status struct{ opponentPresent, paused, forked bool }

func (s *seat) connect() {
	s.connected, s.wantNonce = true, true
	s.held, s.receipts, s.told = [3]protocol.Seq{}, 0, status{}
}

func (s *seat) holds(m protocol.ToArbiter) {
	for signer, seq := range m.Held {
		s.held[signer] = max(s.held[signer], seq)
	}
	s.receipts = max(s.receipts, m.Receipts)
}

// update is the message that a connected player is owed, if any.
func (r *Referee) update(side protocol.Side) *protocol.FromArbiter {
	seat := &r.seats[side]
	if !seat.connected || !r.owes(side) {
		return nil
	}
	m := r.news(side, seat)
	if seat.wantNonce {
		// It follows the records on one ordered connection, so to sign it is to admit having them.
		m.Nonce = r.issueNonce(side, true, seat.held[side.Other()])
	}
	if seat.wantCarry {
		m.CarryNonce = r.issueNonce(side.Other(), false, 0)
	}
	m.Error = seat.complaint
	seat.wantNonce, seat.wantCarry, seat.complaint = false, false, ""
	return m
}

func (r *Referee) owes(side protocol.Side) bool {
	seat := &r.seats[side]
	for signer, seq := range r.game.Held() {
		if seat.held[signer] < seq {
			return true
		}
	}
	return seat.receipts < r.game.ReceiptCount() || seat.told != r.status(side) ||
		seat.wantNonce || seat.wantCarry || seat.complaint != ""
}

func (r *Referee) status(side protocol.Side) status {
	s := status{paused: r.paused(), forked: r.game.State().Forked}
	if r.terms.Mode == protocol.Hybrid {
		s.opponentPresent = r.now < r.presentUntil(side.Other())
	} else {
		s.opponentPresent = r.there(side.Other())
	}
	return s
}

// news is all that seat lacks, and counts it as sent.
func (r *Referee) news(side protocol.Side, seat *seat) *protocol.FromArbiter {
	status := r.status(side)
	m := &protocol.FromArbiter{
		Game: r.game.Genesis().ID, Side: side, Held: r.game.Held(),
		OpponentPresent: status.opponentPresent, Paused: status.paused,
	}
	if r.keepsTime() {
		m.Elapsed, _ = r.Elapsed(r.now)
	}
	for signer, seq := range m.Held {
		for ; seat.held[signer] < seq; seat.held[signer]++ {
			m.Records[signer] = append(m.Records[signer], r.game.Chain(protocol.Side(signer))[seat.held[signer]].Wire)
		}
	}
	for ; seat.receipts < r.game.ReceiptCount(); seat.receipts++ {
		m.Receipts = append(m.Receipts, r.game.ReceiptAt(seat.receipts).Bytes())
	}
	if status.forked && !seat.told.forked {
		m.Heads, m.Heartbeats = r.game.ForkEvidence()
	}
	seat.told = status
	return m
}
