package referee

import (
	"errors"

	"pawnterm/clocks"
	"pawnterm/protocol"
)

// Event is something that happens to a game.
type Event interface{ apply(*Referee) }

// Output is what one step asks of its caller, in this order.
type Output struct {
	Store Writes
	// Send goes over each side's live connection.
	Send [2]*protocol.FromArbiter
	// Reply answers an Anchor or an Upload.
	Reply *protocol.FromArbiter
	// Deadline is when to Tick, if nothing happens before; 0 for never.
	Deadline clocks.Millis
	// Fault is for the log: the game refused what its own referee signed.
	Fault error
}

// Message came over a live connection. It says that its side is connected, and
// with a genesis that the connection is a new one.
type Message struct{ protocol.ToArbiter }

func (m Message) apply(r *Referee) {
	seat := &r.seats[m.Side]
	err := r.anchor(m.ToArbiter)
	if !seat.connected || m.Genesis != nil {
		seat.connect()
		r.arrive(m.Side)
	}
	r.hear(m.Side)
	seat.holds(m.ToArbiter)
	if err != nil {
		seat.complaint = firstLine(err)
	}
}

// Anchor came as a single request, and connects nobody.
type Anchor struct{ protocol.ToArbiter }

func (a Anchor) apply(r *Referee) {
	err := r.anchor(a.ToArbiter)
	r.vouch(a.Side, r.now)
	r.declareResult()
	var asker seat
	asker.holds(a.ToArbiter)
	// The answer to an anchor is a receipt, even if nothing was new.
	asker.receipts = min(asker.receipts, r.game.ReceiptCount()-1)
	r.out.Reply = r.news(a.Side, &asker)
	r.out.Reply.Nonce = r.issueNonce(a.Side, true, 0)
	r.out.Reply.Error = firstLine(err)
}

// Upload is a report from one of the players, to be merged with what is held.
type Upload struct {
	Side   protocol.Side
	Report protocol.Report
}

func (u Upload) apply(r *Referee) {
	r.ruleIfOverdue()
	err := r.merge(u.Report)
	r.stamp()
	r.declareResult()
	r.out.Reply = &protocol.FromArbiter{Game: r.game.Genesis().ID, Side: u.Side, Held: r.game.Held(), Error: firstLine(err)}
}

// Disconnected says that a side's connection has ended, after it had been
// silent for some time.
type Disconnected struct {
	Side   protocol.Side
	Silent clocks.Millis
}

func (d Disconnected) apply(r *Referee) {
	if seat := &r.seats[d.Side]; seat.connected {
		seat.connected = false
		r.depart(d.Side, d.Silent)
	}
}

// Stalled says that the arbiter could not listen or answer for some time, up to
// now: it was stopped, or its disk hung.
type Stalled struct{ For clocks.Millis }

func (s Stalled) apply(r *Referee) {
	// After so long a silence both devices may have hung up, and that is an outage.
	if s.For > signLasts {
		r.stop(s.For)
	} else {
		r.setBack(s.For)
	}
}

// Tick says that time has passed.
type Tick struct{}

func (Tick) apply(*Referee) {}

// firstLine words the first of some joined errors; the others tend to follow from it.
func firstLine(err error) string {
	var joined interface{ Unwrap() []error }
	switch {
	case err == nil:
		return ""
	case errors.As(err, &joined):
		return firstLine(joined.Unwrap()[0])
	}
	return err.Error()
}
