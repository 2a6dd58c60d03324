package player

import (
	"slices"

	"pawnterm/keys"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// The opponent's heartbeats wait to be checked as a batch, since one by one they
// are a tenth of a quiet game's processor time. They are checked before any is
// used, with each lease, and when this many wait.
const maxUnchecked = 16

const badHeartbeat = "a heartbeat's signature does not verify"

type uncheckedBeat struct {
	protocol.Heartbeat
	from *link
	// One that counts records which we lacked is no evidence, and must not displace one that is.
	isEvidence bool
}

func (p *Player) heard(l *link, beat protocol.Heartbeat) {
	if beat.Signer != p.opponent {
		p.closeLink(l, badHeartbeat)
		return
	}
	p.unchecked = append(p.unchecked, uncheckedBeat{beat, l, beat.Seq <= p.held(p.opponent)})
	if len(p.unchecked) == maxUnchecked {
		p.checkHeartbeats()
	}
}

// checkHeartbeats keeps the newest good one in the memo.
func (p *Player) checkHeartbeats() {
	if len(p.unchecked) == 0 {
		return
	}
	genesis := p.game.Genesis()
	theirKey := genesis.Players[p.opponent].Device
	var batch keys.Batch
	for _, beat := range p.unchecked {
		batch.Add(theirKey, beat.Signed(genesis.Hash), beat.Sig)
	}
	allGood := batch.Verify()
	for _, beat := range p.unchecked {
		newest, ok := p.newestHeartbeat()
		switch {
		case !allGood && !beat.Verify(theirKey, genesis.Hash):
			if slices.Contains(p.links, beat.from) {
				p.closeLink(beat.from, badHeartbeat)
			}
		case beat.isEvidence && (!ok || beat.At > newest.At):
			p.memo.Heartbeat = beat.Bytes()
		}
	}
	p.unchecked = nil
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
	denies := func(beat protocol.Heartbeat) bool { return e.Seq > beat.Seq && e.At < beat.At }
	if slices.ContainsFunc(p.unchecked, func(beat uncheckedBeat) bool { return denies(beat.Heartbeat) }) {
		p.checkHeartbeats()
	}
	newest, ok := p.newestHeartbeat()
	return ok && denies(newest)
}

// keepHeartbeat puts the opponent's newest heartbeat into the game's evidence.
func (p *Player) keepHeartbeat() {
	p.checkHeartbeats()
	if beat, ok := p.newestHeartbeat(); ok && p.game.AddHeartbeat(beat) == nil {
		p.out.Store.Heartbeats = append(p.out.Store.Heartbeats, beat.Bytes())
		p.refresh()
	}
}
