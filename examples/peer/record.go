package main

import (
	"crypto/ed25519"
	"slices"
)

const (
	lastMoveCode = 217
	opResign     = 218
	opAbort      = 225
	opFlagged    = 226
	opFlagClaim  = 227
	opEnd        = 229
	opAck        = 230
	opDispute    = 231
	opResume     = 232
	opCancel     = 233
)

// iLeave is a reason of CANCEL.
const iLeave = 1

type record struct {
	signer        byte
	seq, seen, at uint32
	op            byte
	args, sig     []byte
}

func (r record) isMove() bool { return r.op <= lastMoveCode }

// payload is what a RECORD frame holds.
func (r record) payload() []byte {
	return slices.Concat(u8(r.signer), varint(r.seq), varint(r.seen), varint(r.at), u8(r.op), r.args, r.sig)
}

func parseRecord(payload []byte) (rec record, ok bool) {
	r := reader{rest: payload}
	rec = record{signer: r.u8(), seq: r.varint(), seen: r.varint(), at: r.varint(), op: r.u8()}
	rec.args = r.take(max(0, len(r.rest)-ed25519.SignatureSize))
	rec.sig = r.take(ed25519.SignatureSize)
	return rec, !r.short
}

// header rebuilds the bytes that r's signature covers. r must leave no gap in its chain, and name a record that is held.
func (g *game) header(r record) []byte {
	prev, seenHash := g.genesisHash, make([]byte, 32)
	if r.seq > 1 {
		prev = g.ids[r.signer][r.seq-2]
	}
	if r.seen > 0 {
		seenHash = g.ids[1-r.signer][r.seen-1]
	}
	body := slices.Concat(prev, u32(r.seen), seenHash, u32(r.at), u8(r.op), r.args)
	if r.isMove() {
		ply := len(g.board.Moves())
		if r.seq <= g.held(r.signer) {
			ply = g.plies[r.signer][r.seq-1]
		}
		body = slices.Concat(body, u16(uint16(ply+1)), u8(byte(len(g.board.Positions()[ply].ValidMoves()))))
	}
	return slices.Concat([]byte("PSREC001"), g.genesisHash, u8(r.signer), u32(r.seq), hash(body))
}
