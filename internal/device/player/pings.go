package player

import (
	"pawnterm/clocks"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

type heldPong struct {
	frame protocol.PongFrame
	until clocks.Millis
}

// ping runs last in a step, so that nothing it sends overtakes a record.
func (p *Player) ping() {
	for _, l := range p.links {
		if l.heldPong != nil && p.due(l.heldPong.until) {
			l.heldPong.frame.Sent = stamp(p.now)
			p.send(l, l.heldPong.frame)
			l.heldPong = nil
		}
	}
	if p.memo.Done || len(p.links) == 0 {
		return
	}
	regular := p.due(p.nextPing)
	if regular {
		p.nextPing = p.now + p.terms.Profile.PingInterval
		p.due(p.nextPing)
		p.out.Changed = p.out.Changed || p.stage.noteLink(p)
	}
	// A ping right behind a record pins down when the opponent had it.
	if !regular && (!p.out.Committing || !p.peerClocks()) {
		return
	}
	for _, l := range p.links {
		if l.synced {
			id := p.monitor.Ping(l.path, uint32(p.held(p.Side)), p.now)
			p.send(l, protocol.PingFrame{ID: uint16(id), T: stamp(p.now)})
		}
	}
	if regular && p.peerClocks() && p.state.Phase != game.Ended {
		beat := protocol.NewHeartbeat(p.Key, p.game.Genesis().Hash, p.Side, p.held(p.Side), stamp(p.now))
		p.broadcast(protocol.HeartbeatFrame{Heartbeat: beat}, false)
	}
}

func (p *Player) pinged(l *link, ping protocol.PingFrame) {
	p.compareClocks(l, ping.T)
	p.monitor.Pinged(l.path, ping.T, p.now)
	if silence := p.now - p.lastPinged; p.stage.backAt == 0 && silence > p.terms.Profile.PingInterval+clocks.Second {
		p.stage.backAt, p.out.Changed = p.now, true
	}
	p.lastPinged = p.now
	if p.nextPing-p.now <= p.terms.Profile.PingInterval/2 {
		p.nextPing = min(p.nextPing, p.now) // one wake-up then serves both devices' pings
	}
	if p.withholds() || p.memo.Reboot.Unconfirmed {
		return
	}
	pong := protocol.PongFrame{ID: ping.ID, Echo: ping.T, Received: stamp(p.now), Sent: stamp(p.now)}
	if p.slowWrite > 0 && l.heldPong == nil {
		// A disk that is slow only after idling delays our moves and never our ACKs,
		// which is how early dates look. One pong as slow as the write tells them apart.
		l.heldPong, p.slowWrite = &heldPong{pong, p.now + p.slowWrite}, 0
		return
	}
	p.send(l, pong)
}

func (p *Player) ponged(l *link, pong protocol.PongFrame) {
	answer := clocks.Pong{ID: clocks.PingID(pong.ID), Received: pong.Received, Sent: pong.Sent}
	p.everPonged = p.everPonged || l.path.Answered(answer)
	p.monitor.Ponged(l.path, answer, p.now)
	p.lastHeard = max(p.lastHeard, l.path.LastPong())
	if !p.stage.responsive {
		p.out.Changed = p.stage.noteLink(p)
	}
}

// EverPonged reports whether the opponent has answered any ping of this process.
func (p *Player) EverPonged() bool { return p.everPonged }
