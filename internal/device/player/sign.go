package player

import (
	"slices"

	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

func (p *Player) draft(op protocol.Op, args []byte) game.Draft {
	return game.Draft{Signer: p.Side, Seen: p.seen, At: stamp(p.now), Op: op, Args: args}
}

// sign is the one place where this device signs a record. The record takes the
// next number, and reaches the store before any link.
func (p *Player) sign(op protocol.Op, args ...byte) bool {
	if p.memo.Retired || p.state.Forked {
		return false
	}
	entry, err := p.game.Sign(p.Key, p.draft(op, args))
	if err != nil {
		p.stage.exhausted = true
		p.explain(view.CannotSign(err))
		return false
	}
	p.unsaved = append(p.unsaved, entry)
	p.broadcast(protocol.RecordFrame{Signer: p.Side, Wire: entry.Wire}, true)
	if op != protocol.OpAck {
		p.lastNonAck, p.out.Committing = entry.Seq, true
		p.monitor.Sent(uint32(entry.Seq), p.now)
	}
	p.refresh()
	return true
}

// whyVoid is "" if the record would take effect.
func (p *Player) whyVoid(op protocol.Op, args ...byte) string {
	_, void := p.game.Try(p.draft(op, args))
	return void
}

func (p *Player) valid(op protocol.Op, args ...byte) bool { return p.whyVoid(op, args...) == "" }

func (p *Player) refresh() {
	p.state = p.game.State()
	p.out.Changed = true
}

// acknowledge answers each new record of the opponent, other than an ACK, with its own ACK.
func (p *Player) acknowledge() {
	if p.withholds() || p.ackWouldBeDisputed() {
		p.withheld = true
		return
	}
	if p.withheld && slices.ContainsFunc(p.game.Chain(p.opponent)[p.seen:], p.owesAck) {
		// Taken one by one, the first late ACK could suspend the game ahead of the records that ended it.
		p.seen = p.held(p.opponent)
		p.sign(protocol.OpAck)
	}
	p.withheld = false
	for _, e := range p.game.Chain(p.opponent)[p.seen:] {
		if p.seen = e.Seq; p.owesAck(e) {
			p.sign(protocol.OpAck)
		}
	}
}

// owesAck keeps an opponent from filling our chain with ACKs in an online game,
// which has no CANCEL 2 and would be lost on time.
func (p *Player) owesAck(e *game.Entry) bool {
	return e.Op != protocol.OpAck && (p.peerClocks() || p.held(p.Side) < protocol.MaxRecords/2 || e.Ref() == p.state.TurnGivenBy)
}

func (p *Player) allAcknowledged() bool { return p.theirSeen >= p.lastNonAck }

// end signs END, if the game is in a state for it.
func (p *Player) end() {
	if args := p.state.Outcome.Args(); p.state.Phase != game.Running && p.valid(protocol.OpEnd, args...) {
		p.sign(protocol.OpEnd, args...)
	}
}

// giveUp signs CANCEL 2 and END together. The CANCEL may be void now: it then
// keeps records that the opponent shows later from bringing the game back to life.
func (p *Player) giveUp(explanation string) {
	if p.peerClocks() {
		p.keepHeartbeat()
		p.sign(protocol.OpCancel, protocol.CancelOpponentGone.Args()...)
	}
	p.end()
	if explanation != "" {
		p.explain(explanation)
	}
}
