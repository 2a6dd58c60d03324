package player

import (
	"errors"
	"slices"

	"pawnterm/clocks"
	"pawnterm/internal/view"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// witness is the device's side of a hybrid or online game's arbiter.
type witness struct {
	up       bool
	refused  bool // the arbiter will not follow this game
	answered bool // on this connection, so holds is known
	holds    [3]protocol.Seq
	sent     [2]protocol.Seq
	receipts int // that we hold without a gap

	checkpoints     [][]byte
	mayCarry        bool // one checkpoint for each nonce, or the opponent could flood our connection
	opponentPresent bool
	lastPresent     clocks.Millis

	// An online game's turn, by the arbiter's clock.
	paused    bool
	turnPly   int
	turnBegan clocks.Millis
}

func (w *witness) carry(checkpoint []byte) {
	if _, err := protocol.ParseCheckpoint(checkpoint); err == nil && w.mayCarry {
		w.mayCarry = false
		w.checkpoints = append(w.checkpoints, checkpoint)
	}
}

// holdsAll reports whether an arbiter that is listening has both players' ENDs.
func (w *witness) holdsAll(p *Player) bool {
	return !w.up || w.holds[p.Side] >= p.lastNonAck
}

func (e ArbiterConnected) apply(p *Player) error {
	if p.terms.Mode == protocol.Offline || p.memo.Retired {
		return nil
	}
	p.witness.notePresence(false, p.now)
	p.witness = witness{up: e.Up, lastPresent: p.witness.lastPresent}
	for _, receipt := range p.game.Receipts() {
		p.witness.countReceipt(receipt)
	}
	p.out.Changed = true
	if e.Up {
		hello := p.toArbiter()
		hello.Genesis = p.game.Genesis().Bytes
		p.out.ToArbiter = append(p.out.ToArbiter, hello)
	}
	return nil
}

func (w *witness) notePresence(present bool, now clocks.Millis) {
	if present || w.opponentPresent {
		w.lastPresent = now
	}
	w.opponentPresent = present
}

func (p *Player) toArbiter() protocol.ToArbiter {
	return protocol.ToArbiter{Game: p.game.Genesis().ID, Side: p.Side, Held: p.game.Held(), Receipts: p.witness.receipts, Public: p.memo.Public}
}

func (e ArbiterSaid) apply(p *Player) error {
	w, message := &p.witness, &e.Message
	if !w.up {
		return nil
	}
	if message.Refused {
		p.refused(message.Error)
		return nil
	}
	w.answered = true
	w.notePresence(message.OpponentPresent, p.now)
	for signer, held := range message.Held {
		w.holds[signer] = max(w.holds[signer], held)
	}
	p.admitInterleaved(message.Records)
	if message.Held[p.Side] > p.held(p.Side) {
		p.retire()
	}
	p.admitEvidence(message)
	p.checkEnd()
	if !p.peerClocks() {
		w.paused, p.out.Changed = message.Paused, true
		if w.holds[p.Side] >= p.lastNonAck {
			w.turnPly, w.turnBegan = p.state.Position.Ply(), p.now-message.Elapsed
		}
	}
	p.attend() // a checkpoint must count the ACKs for what came with its nonce
	if checkpoint, ok := p.checkpoint(message.Nonce); ok {
		w.checkpoints = append(w.checkpoints, checkpoint)
	}
	if message.CarryNonce != nil {
		w.mayCarry = true
		p.broadcast(protocol.NonceFrame{Bytes: message.CarryNonce}, false)
	}
	return nil
}

// refused ends an online game that has no clock; a hybrid one goes on without a witness.
func (p *Player) refused(why string) {
	p.witness.up, p.witness.answered, p.witness.refused = false, false, true
	p.witness.notePresence(false, p.now)
	text := view.ArbiterRefused(why)
	p.notify(view.NoticeError, text)
	if !p.peerClocks() && p.mustBeRunning() == nil && p.valid(protocol.OpAbort) {
		p.sign(protocol.OpAbort)
		p.explain(text)
	}
}

func (p *Player) admitInterleaved(records [3]protocol.HexList) {
	for progress := true; progress && !p.memo.Retired; {
		progress = false
		for signer := range records {
			for len(records[signer]) > 0 {
				admission, err := p.admit(protocol.Side(signer), records[signer][0], nil)
				if err == nil && admission == game.Waiting {
					break
				}
				if admission == game.Admitted && protocol.Side(signer) == p.opponent {
					p.checkEffect(nil)
				}
				records[signer], progress = records[signer][1:], true
			}
		}
	}
}

// admitReceipt keeps a receipt that shows a gap or a branch too, as evidence.
func (p *Player) admitReceipt(raw []byte) {
	err := p.game.AddReceipt(raw)
	if err != nil {
		p.notify(view.NoticeError, view.ReceiptsOutOfOrder(err))
	}
	if err == nil || errors.Is(err, game.ErrReceiptGap) || errors.Is(err, game.ErrReceiptBranch) {
		p.out.Store.Receipts = append(p.out.Store.Receipts, raw)
		receipt, _ := protocol.ParseReceipt(raw) // the game has just parsed it
		p.witness.countReceipt(receipt)
		if head, ours := receipt.Heads[p.Side], p.game.Chain(p.Side); head.Seq > 0 && (int(head.Seq) > len(ours) || ours[head.Seq-1].ID != head.ID) {
			p.retire() // the arbiter has seen a record of ours that this store lacks
		}
	}
}

func (w *witness) countReceipt(receipt protocol.Receipt) {
	if int(receipt.Number) == w.receipts+1 {
		w.receipts++
	}
}

func (p *Player) admitEvidence(message *protocol.FromArbiter) {
	store := &p.out.Store
	for _, receipt := range message.Receipts {
		p.admitReceipt(receipt)
	}
	for _, raw := range message.Heads {
		if head, err := protocol.ParseHead(raw); err == nil {
			p.admitHead(head)
		}
	}
	for _, raw := range message.Heartbeats {
		if beat, err := protocol.ParseHeartbeat(raw); err == nil && p.game.AddHeartbeat(beat) == nil {
			store.Heartbeats = append(store.Heartbeats, raw)
		}
	}
	if len(store.Receipts)+len(store.Heartbeats) > 0 {
		p.refresh()
	}
}

// checkpoint signs the arbiter's nonce, bound to what we have acknowledged.
func (p *Player) checkpoint(nonce []byte) ([]byte, bool) {
	if nonce == nil || p.terms.Mode == protocol.Offline || p.memo.Retired || p.withholds() {
		return nil, false
	}
	var seen protocol.Seq
	if ours := p.game.Chain(p.Side); len(ours) > 0 {
		seen = ours[len(ours)-1].Seen
	}
	checkpoint, err := protocol.NewCheckpoint(p.Key, p.game.Genesis().Hash, p.Side, seen, nonce)
	if err != nil {
		return nil, false
	}
	return checkpoint.Bytes(), true
}

// anchor gives the arbiter the records that it lacks. In online games, ACKs go out with the next other record.
func (p *Player) anchor() {
	w := &p.witness
	if !w.answered || p.memo.Retired {
		return
	}
	var lacking [2][]*game.Entry
	worthSending := len(w.checkpoints) > 0
	for side := range lacking {
		chain := p.game.Chain(protocol.Side(side))
		lacking[side] = chain[min(int(max(w.holds[side], w.sent[side])), len(chain)):]
		worthSending = worthSending || slices.ContainsFunc(lacking[side], func(e *game.Entry) bool { return p.peerClocks() || e.Op != protocol.OpAck })
	}
	if !worthSending {
		return
	}
	message := p.toArbiter()
	for side, entries := range lacking {
		for _, e := range entries {
			message.Records[side], w.sent[side] = append(message.Records[side], e.Wire), e.Seq
		}
	}
	message.Checkpoints, w.checkpoints = w.checkpoints, nil
	p.out.ToArbiter = append(p.out.ToArbiter, message)
}
