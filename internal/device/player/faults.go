package player

import (
	"bytes"
	"errors"
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const (
	maxBadSignatures = 3 // on one link, which the last of them closes

	// A diagnosis checks hundreds of signatures while our clock may be running.
	diagnosisBurst               = 6
	diagnosisEvery clocks.Millis = 2 * clocks.Second
)

// Fault is a mistake of the opponent's on one link.
type Fault struct {
	Link LinkID
	view.Mistake
}

func (p *Player) fault(l *link, m view.Mistake) {
	p.out.Faults = append(p.out.Faults, Fault{l.id, m})
	if m.Action == view.Closed {
		p.closeLink(l, m.Cause)
	}
}

func (p *Player) badSignature(l *link, m view.Mistake) {
	if l.badSignatures++; l.badSignatures >= maxBadSignatures {
		m = m.Repeated(l.badSignatures)
	}
	p.fault(l, m)
}

// refuseRecord answers a record of the opponent's that came in order, and was
// not admitted: for a cause or, if that is nil, for want of one that it names.
func (p *Player) refuseRecord(l *link, frame protocol.RecordFrame, cause error) {
	record, err := protocol.ParseRecord(frame.Signer, frame.Wire)
	switch ref := (game.Ref{Signer: record.Signer, Seq: record.Seq, Op: record.Op}); {
	case err != nil:
		p.fault(l, view.Undecodable(protocol.EncodeFrame(frame), err).Closing())
	case cause == nil:
		p.fault(l, view.Gap(record, p.game.Held()))
	case !errors.Is(cause, protocol.ErrSignature):
		p.fault(l, view.Rejected(ref, cause))
	default:
		var diagnosis game.Diagnosis
		if p.diagnoses.Take(p.now) {
			diagnosis, _ = p.game.Diagnose(frame.Signer, frame.Wire) // without one, the record is still named
		}
		diagnosis.Record = ref
		p.badSignature(l, view.BadSignature(diagnosis))
	}
}

// checkSigner looks at a record that is not in the opponent's name. It
// passes a copy of one of ours, and what an arbiter may have signed.
func (p *Player) checkSigner(l *link, frame protocol.RecordFrame) {
	switch record, err := protocol.ParseRecord(frame.Signer, frame.Wire); {
	case frame.Signer == protocol.Arbiter && p.terms.Mode != protocol.Offline && err == nil:
	case err != nil && protocol.LacksSigner(protocol.EncodeFrame(frame)):
		p.fault(l, view.Undecodable(protocol.EncodeFrame(frame), err))
	case err != nil || record.Seq > p.held(frame.Signer) || !bytes.Equal(p.game.Chain(frame.Signer)[record.Seq-1].Wire, frame.Wire):
		p.fault(l, view.WrongSigner(frame.Signer, p.opponent))
	}
}

// checkEffect reports the opponent's newest record if its signer could have known it to be void.
// l is nil if the arbiter brought it.
func (p *Player) checkEffect(l *link) {
	chain := p.game.Chain(p.opponent)
	switch e := chain[len(chain)-1]; {
	case e.Op == protocol.OpAck:
	case e.Op == protocol.OpCancel && e.CancelReason() == protocol.CancelOpponentGone:
		// A device that gives up signs CANCEL 2 on purpose, void or not.
	case e.Op == protocol.OpEnd && p.terms.Mode != protocol.Offline:
		p.uncheckedEnd = e
	default:
		p.reportIfFutile(l, e)
	}
}

// checkEnd waits for the arbiter, since an END may answer a verdict that has not reached us.
// Once the arbiter holds the END, it has signed any such verdict and told us how many there are.
func (p *Player) checkEnd() {
	e, holds := p.uncheckedEnd, p.witness.holds
	if e != nil && holds[p.opponent] >= e.Seq && holds[protocol.Arbiter] <= p.held(protocol.Arbiter) {
		p.uncheckedEnd = nil
		p.reportIfFutile(nil, e)
	}
}

// reportIfFutile reports on l or, if that is nil, on the newest link that carries the game.
func (p *Player) reportIfFutile(l *link, e *game.Entry) {
	for _, other := range slices.Backward(p.links) {
		if l == nil && other.synced {
			l = other
		}
	}
	if why, seen := p.game.Futile(e); why != "" && l != nil {
		p.fault(l, view.Futile(e, why, &seen))
	}
}
