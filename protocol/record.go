package protocol

import (
	"fmt"

	"pawnterm/clocks"
	"pawnterm/keys"
)

// MaxAt is the last reading of a game clock that a record can carry: 49 days.
const MaxAt clocks.Millis = maxU32

// Record is one signed step in a player's or the arbiter's chain.
type Record struct {
	Signer    Side
	Op        Op
	Seq       Seq
	Seen      Seq // the opponent's newest record; White's, for the arbiter
	SeenBlack Seq // the arbiter's only
	At        clocks.Millis
	Args      []byte
	Sig       keys.Signature
}

// ParseRecord reads a record's wire form, and allocates nothing. The signature
// can be checked only against the chain: see Record.Head.
func ParseRecord(signer Side, wire []byte) (Record, error) {
	if signer > Arbiter {
		return Record{}, fmt.Errorf("signer %d is neither a player nor the arbiter", uint8(signer))
	}
	r := reader{data: wire}
	return finished(&r, r.record(signer))
}

func (r *reader) record(signer Side) Record {
	rec := Record{Signer: signer, Seq: r.ownSeq(r.varint32("seq"))}
	if signer == Arbiter {
		rec.Seen, rec.SeenBlack = Seq(r.varint32("seen_white")), Seq(r.varint32("seen_black"))
	} else {
		rec.Seen = Seq(r.varint32("seen"))
	}
	rec.At = r.millis(r.varint32("at"))
	rec.Op, rec.Args = r.opAndArgs(signer)
	rec.Sig = r.sig()
	return rec
}

func (r *reader) ownSeq(seq uint32) Seq {
	r.require(seq > 0, "records count from 1")
	return Seq(seq)
}

// Wire is the inverse of ParseRecord.
func (rec Record) Wire() []byte {
	const numbers = 4*5 + 1
	b := make([]byte, 0, numbers+len(rec.Args)+len(rec.Sig))
	b = appendVarint32(appendVarint32(b, rec.Seq), rec.Seen)
	if rec.Signer == Arbiter {
		b = appendVarint32(b, rec.SeenBlack)
	}
	b = append(appendVarint32(b, rec.At), byte(rec.Op))
	return append(append(b, rec.Args...), rec.Sig[:]...)
}
