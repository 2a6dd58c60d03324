package player

import (
	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// Each record costs the receiver a write to disk. Those that move the game on
// are limited by the game; the rest by this rate, far above a person's.
const (
	chatterBurst               = 200
	chatterEvery clocks.Millis = 100
)

func (e Received) apply(p *Player) error {
	l := p.link(e.Link)
	if l == nil {
		return nil
	}
	if have, ok := e.Frame.(protocol.HaveFrame); ok {
		p.sync(l, have)
		return nil
	}
	if !l.synced {
		return nil
	}
	switch frame := e.Frame.(type) {
	case protocol.RecordFrame:
		p.recordOnLink(l, frame, e.Ordered)
	case protocol.PingFrame:
		p.pinged(l, frame)
	case protocol.PongFrame:
		p.ponged(l, frame)
	case protocol.HeartbeatFrame:
		p.heard(l, frame.Heartbeat)
	case protocol.HeadFrame:
		p.admitHead(frame.Head)
	case protocol.NonceFrame:
		if checkpoint, ok := p.checkpoint(frame.Bytes); ok {
			p.send(l, protocol.CheckpointFrame{Bytes: checkpoint})
			p.cutOff.carried = p.now
		}
	case protocol.CheckpointFrame:
		p.witness.carry(frame.Bytes)
	}
	return nil
}

func (p *Player) recordOnLink(l *link, frame protocol.RecordFrame, ordered bool) {
	if ordered && frame.Signer != p.opponent {
		p.checkSigner(l, frame)
	}
	if frame.Signer == p.Side {
		return // the head in the opponent's HAVE has shown whether we lack any of ours
	}
	admission, err := p.admit(frame.Signer, frame.Wire, l.path)
	if admission == game.Admitted && frame.Signer == p.opponent {
		p.checkEffect(l)
	}
	switch {
	case !ordered || frame.Signer != p.opponent:
		// A copy may be early or of an earlier game, and the arbiter's records may run ahead.
	case err != nil || admission == game.Waiting:
		p.refuseRecord(l, frame, err)
	case p.stage.flooded:
		p.fault(l, view.TooMany("records"))
	}
	p.stage.flooded = false
}

// admit gives the game a record from outside. path is nil unless a link carried it.
func (p *Player) admit(signer protocol.Side, wire []byte, path *clocks.Path) (game.Admission, error) {
	before := p.state
	if before.Forked {
		return game.Duplicate, nil // nothing can change the result now
	}
	admission, err := p.game.Offer(signer, wire)
	if err != nil || admission == game.Duplicate || admission == game.Waiting {
		return admission, err
	}
	p.refresh()
	if signer == p.Side {
		p.retire()
	}
	if admission == game.Forked {
		if record, err := protocol.ParseRecord(signer, wire); err == nil {
			p.out.Store.Forks = append(p.out.Store.Forks, record)
		}
		return admission, nil
	}
	chain := p.game.Chain(signer)
	entry := chain[len(chain)-1]
	p.unsaved = append(p.unsaved, entry)
	if signer == p.opponent {
		p.arrived(entry, path, &before)
	} else {
		p.broadcast(protocol.RecordFrame{Signer: signer, Wire: wire}, false)
	}
	return admission, nil
}

// admitHead takes evidence against the opponent. An honest head changes nothing.
func (p *Player) admitHead(head protocol.Head) {
	if p.isLostRecordOfOurs(head) {
		p.retire()
		return
	}
	theirs := p.game.Chain(p.opponent)
	if head.Signer != p.opponent || head.Seq == 0 || p.state.Forked {
		return
	}
	if int(head.Seq) <= len(theirs) && theirs[head.Seq-1].Head().BodyHash == head.BodyHash {
		return
	}
	if p.chatter.Take(p.now) && p.game.AddHead(head) == nil {
		p.out.Store.Heads = append(p.out.Store.Heads, head.Bytes())
		p.refresh()
	}
}

// arrived judges a new record of the opponent, before we acknowledge it.
func (p *Player) arrived(e *game.Entry, path *clocks.Path, before *game.State) {
	p.skipIfAffordable(p.behind(e.At), before)
	p.lastHeard = p.now
	acknowledges := e.Seen > p.theirSeen
	p.theirSeen = max(p.theirSeen, e.Seen)
	movedOn := p.state.Position.Ply() != before.Position.Ply() || e.Op == protocol.OpAck && acknowledges
	p.stage.flooded = !movedOn && !p.chatter.Take(p.now)
	if p.contradictsHeartbeat(e) {
		p.keepHeartbeat()
	}
	if !p.peerClocks() || p.state.Forked {
		return
	}
	p.monitor.Arrived(path, clocks.Arrival{At: e.At, Seen: uint32(e.Seen), IsAck: e.Op == protocol.OpAck}, p.now)
	p.checkClaim(e, before)
	p.checkSuspensionUndone(e, before)
}
