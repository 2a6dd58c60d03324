package player

import (
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// heard keeps the opponent's newest heartbeat in the memo.
func (p *Player) heard(l *link, beat protocol.Heartbeat) {
	genesis := p.game.Genesis()
	if beat.Signer != p.opponent || !beat.Verify(genesis.Players[p.opponent].Device, genesis.Hash) {
		p.badSignature(l, view.BadHeartbeat())
		return
	}
	// One that counts records which we lack is no evidence, and must not displace one that is.
	if newest, ok := p.newestHeartbeat(); beat.Seq <= p.held(p.opponent) && (!ok || beat.At > newest.At) {
		p.memo.Heartbeat = beat.Bytes()
	}
}

func (p *Player) newestHeartbeat() (protocol.Heartbeat, bool) {
	if p.memo.Heartbeat == nil {
		return protocol.Heartbeat{}, false
	}
	beat, err := protocol.ParseHeartbeat(p.memo.Heartbeat)
	return beat, err == nil
}

// contradictsHeartbeat reports whether the opponent has said that e did not exist when it is dated.
func (p *Player) contradictsHeartbeat(e *game.Entry) bool {
	beat, ok := p.newestHeartbeat()
	return ok && e.Seq > beat.Seq && e.At < beat.At
}

// keepHeartbeat puts the opponent's newest heartbeat into the game's evidence.
func (p *Player) keepHeartbeat() {
	if beat, ok := p.newestHeartbeat(); ok && p.game.AddHeartbeat(beat) == nil {
		p.out.Store.Heartbeats = append(p.out.Store.Heartbeats, beat.Bytes())
		p.refresh()
	}
}
