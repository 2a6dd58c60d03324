package sim

import (
	"errors"
	"slices"

	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func (r *Rogue) handleInGame(frame protocol.Frame) {
	r.conduct.Frames++
	switch f := frame.(type) {
	case protocol.PongFrame:
		pong := clocks.Pong{ID: clocks.PingID(f.ID), Received: f.Received, Sent: f.Sent}
		if !r.path.Answered(pong) {
			r.noteFault("the peer's PONG answers no PING: it needs the PING's `id`, and a `t_tx` no earlier than its `t_rx`")
		}
		r.monitor.Ponged(r.path, pong, r.now())
		r.conduct.Pongs++
	case protocol.HeartbeatFrame:
		// The first is enough to show a wrong layout, and checking all would slow the simulator.
		if genesis := r.game.Genesis(); !r.beatChecked && !f.Heartbeat.Verify(genesis.Players[r.side.Other()].Device, genesis.Hash) {
			r.noteFault("the peer's HEARTBEAT does not verify")
		}
		r.beatChecked = true
	case protocol.RecordFrame:
		r.take(f.Signer, f.Wire)
		r.answer()
	case protocol.PingFrame:
		if r.monitor.Pinged(r.path, f.T, r.now()); !r.Lies.Quiet {
			r.Send(protocol.PongFrame{ID: f.ID, Echo: f.T, Received: r.Time(), Sent: r.Time()})
		}
	case protocol.NonceFrame:
		if checkpoint, ok := r.checkpoint(f.Bytes); ok {
			r.Send(protocol.CheckpointFrame{Bytes: checkpoint})
		}
	case protocol.CheckpointFrame:
		r.checkpoints = append(r.checkpoints, f.Bytes)
	}
}

func (r *Rogue) take(signer protocol.Side, wire []byte) {
	record, err := protocol.ParseRecord(signer, wire)
	if err != nil {
		r.noteFault("a record of the peer's does not decode: %w", err)
	}
	if err != nil || len(r.heard) >= protocol.MaxRecords {
		return
	}
	admission, err := r.game.Add(signer, wire)
	switch {
	case err != nil && r.conduct.Fault == nil:
		why := err.Error()
		if diagnosis, ok := r.game.Diagnose(signer, wire); ok && errors.Is(err, protocol.ErrSignature) && diagnosis.Slip != "" {
			why += ": " + diagnosis.Slip
		}
		r.noteFault("the peer's record %d (%s) is rejected: %s", record.Seq, record.Op, why)
	case admission == game.Waiting:
		r.noteFault("the peer's record %d (%s) follows one that never came, or has seen one that was never sent", record.Seq, record.Op)
	case admission == game.Forked:
		r.noteFault("the peer forks at its record %d (%s)", record.Seq, record.Op)
	}
	// One that builds on a forgery is rejected here, and is news all the same.
	if signer == r.side.Other() && admission != game.Duplicate {
		r.heard = append(r.heard, record)
		r.monitor.Arrived(r.path, clocks.Arrival{At: record.At, IsAck: record.Op == protocol.OpAck}, r.now())
	}
}

// Heard is the opponent's newest record that passes a test, whether or not it verifies.
func (r *Rogue) Heard(test func(protocol.Record) bool) (protocol.Record, bool) {
	for _, record := range slices.Backward(r.heard) {
		if test(record) {
			return record, true
		}
	}
	return protocol.Record{}, false
}

// answer signs the ACKs and the END that are owed, and sends what is signed.
func (r *Rogue) answer() {
	if !r.Lies.NoAcks {
		for _, e := range r.game.Chain(r.side.Other())[r.seen:] {
			if r.seen = e.Seq; e.Op != protocol.OpAck {
				_, _ = r.Sign(r.Draft(protocol.OpAck)) // a full chain ends the game anyway
			}
		}
	}
	if resume := r.Draft(protocol.OpResume); r.Lies.Resumes && r.game.State().Phase == game.Suspended && r.Valid(resume) {
		_, _ = r.Sign(resume)
	}
	s := r.game.State()
	over := s.Phase == game.Ended || s.Phase == game.Suspended && s.EndStands[r.side.Other()]
	if r.Patient && !s.EndStands[r.side.Other()] && r.Unacknowledged() != nil {
		over = false
	}
	if end := r.Draft(protocol.OpEnd, s.Outcome.Args()...); over && !r.Lies.NoEnd && !s.EndStands[r.side] && r.Valid(end) {
		_, _ = r.Sign(end)
	}
	r.flush()
}

// Unacknowledged is the Rogue's newest record other than an ACK, unless a verified record of the peer has seen it.
func (r *Rogue) Unacknowledged() *game.Entry {
	var seen protocol.Seq
	if theirs := r.game.Chain(r.side.Other()); len(theirs) > 0 {
		seen = theirs[len(theirs)-1].Seen
	}
	for _, e := range slices.Backward(r.game.Chain(r.side)[seen:]) {
		if e.Op != protocol.OpAck {
			return e
		}
	}
	return nil
}

func (r *Rogue) flush() {
	if !r.Lies.Withhold {
		r.Release(r.game.Held()[r.side])
	}
}

// Release sends the Rogue's records up to seq.
func (r *Rogue) Release(seq protocol.Seq) {
	for ; r.synced && r.released < seq; r.released++ {
		r.Send(protocol.RecordFrame{Signer: r.side, Wire: r.game.Chain(r.side)[r.released].Wire})
	}
}

// Draft is the record that an honest device would sign now.
func (r *Rogue) Draft(op protocol.Op, args ...byte) game.Draft {
	return game.Draft{Signer: r.side, Seen: r.seen, At: r.Time(), Op: op, Args: args}
}

// Valid reports whether a record would take effect in the Rogue's copy of the game.
func (r *Rogue) Valid(d game.Draft) bool {
	_, void := r.game.Try(d)
	return void == ""
}

// Sign adds a record to the Rogue's chain and, unless it withholds records, sends it.
func (r *Rogue) Sign(d game.Draft) (*game.Entry, error) {
	e, err := r.game.Sign(r.Key, d)
	if err == nil {
		r.seen = max(r.seen, d.Seen)
		r.flush()
	}
	return e, err
}

func (r *Rogue) ping() {
	terms := r.game.Genesis().Terms
	if !r.synced || r.game.State().Closed || !r.due(max(r.nextPing, r.stalledUntil)) {
		return
	}
	r.nextPing = r.now() + terms.Profile.PingInterval
	r.due(r.nextPing)
	if !r.Lies.Quiet {
		r.Send(protocol.PingFrame{ID: uint16(r.monitor.Ping(r.path, 0, r.now())), T: r.Time()})
	}
	if !r.Lies.NoHeartbeats && terms.Mode != protocol.Online {
		beat := protocol.NewHeartbeat(r.Key, r.game.Genesis().Hash, r.side, r.game.Held()[r.side], r.Time())
		r.Send(protocol.HeartbeatFrame{Heartbeat: beat})
	}
}
