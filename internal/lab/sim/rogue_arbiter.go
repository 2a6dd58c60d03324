package sim

import "pawnterm/protocol"

// rogueArbiter is a Rogue's live connection to the arbiter.
type rogueArbiter struct {
	up, greeted, answered bool
	anchored              [2]protocol.Seq
	checkpoints           [][]byte
}

func (r *Rogue) arbiterSaid(m protocol.FromArbiter) {
	if r.game == nil || m.Refused {
		return
	}
	r.answered = true
	for side := range r.anchored {
		r.anchored[side] = max(r.anchored[side], m.Held[side])
	}
	for _, signer := range []protocol.Side{r.side.Other(), protocol.Arbiter} {
		for _, wire := range m.Records[signer] {
			if !r.Lies.OnlyChecksIn {
				r.take(signer, wire)
			}
		}
	}
	for _, receipt := range m.Receipts {
		_ = r.game.AddReceipt(receipt) // a Rogue checks nothing
	}
	r.answer()
	if checkpoint, ok := r.checkpoint(m.Nonce); ok {
		r.checkpoints = append(r.checkpoints, checkpoint)
	}
	switch {
	case m.CarryNonce == nil:
	case r.Lies.Carry != nil:
		r.Lies.Carry(m.CarryNonce)
	default:
		r.Send(protocol.NonceFrame{Bytes: m.CarryNonce})
	}
}

func (r *Rogue) checkpoint(nonce []byte) ([]byte, bool) {
	c, err := protocol.NewCheckpoint(r.Key, r.game.Genesis().Hash, r.side, r.seen, nonce)
	return c.Bytes(), err == nil && !r.Lies.NoCheckpoints
}

// Anchor sends the arbiter a message, with the game and the side filled in.
func (r *Rogue) Anchor(m protocol.ToArbiter) {
	m.Game, m.Side, m.Held, m.Receipts = r.game.Genesis().ID, r.side, r.game.Held(), len(r.game.Receipts())
	r.world.ToArbiter(m)
}

func (r *Rogue) anchor() {
	genesis := r.game.Genesis()
	if r.up && !r.greeted && genesis.Terms.Mode != protocol.Offline {
		r.greeted = true
		r.Anchor(protocol.ToArbiter{Genesis: genesis.Bytes})
	}
	if !r.answered || r.Lies.NoAnchors {
		return
	}
	m := protocol.ToArbiter{Checkpoints: r.checkpoints}
	for _, side := range []protocol.Side{r.side, r.side.Other()} {
		for ; r.anchored[side] < r.game.Held()[side] && !r.Lies.OnlyChecksIn && (side == r.side || !r.Lies.HideOpponent); r.anchored[side]++ {
			m.Records[side] = append(m.Records[side], r.game.Chain(side)[r.anchored[side]].Wire)
		}
	}
	if r.checkpoints = nil; len(m.Checkpoints)+len(m.Records[protocol.White])+len(m.Records[protocol.Black]) > 0 {
		r.Anchor(m)
	}
}
