package protocol

import (
	"encoding/binary"
	"math"
	"time"

	"pawnterm/clocks"
	"pawnterm/keys"
)

const (
	receiptTag  = "PSANCH01"
	receiptSize = 254
)

// Anchored names a player's highest record in a receipt; zeros for none.
type Anchored struct {
	Seq Seq
	ID  Hash
}

// Receipt is the arbiter's word on which records it held, and when.
type Receipt struct {
	KeyID         KeyID
	StateVerified bool
	Number        uint32 // anchor_no: from 1 in each game
	Genesis       Hash
	Heads         [2]Anchored // by Side
	StateHash     Hash
	ServerTime    clocks.Millis // since 1970
	Prev          Hash          // of the game's previous receipt; zeros for the first
	Sig           keys.Signature
}

// ParseReceipt reads a receipt; Verify checks it.
func ParseReceipt(data []byte) (Receipt, error) {
	r := reader{data: data}
	return finished(&r, r.receipt())
}

func (r *reader) receipt() (c Receipt) {
	r.tag(receiptTag)
	c.KeyID, c.Genesis = KeyID(r.u8("key_id")), r.hash("genesis_hash")
	c.Heads[White] = Anchored{Seq(r.u32("white_seq")), r.hash("white_id")}
	c.Heads[Black] = Anchored{Seq(r.u32("black_seq")), r.hash("black_id")}
	c.StateHash, c.StateVerified = r.hash("state_hash"), r.flag("state_verified")
	ms := r.u64("server_ms")
	r.require(ms <= math.MaxInt64/4, "the time is too far off to compute with")
	if c.ServerTime = clocks.Millis(ms); r.traced() {
		r.means(time.UnixMilli(int64(ms)).UTC().Format(time.RFC3339Nano))
	}
	c.Number, c.Prev, c.Sig = r.u32("anchor_no"), r.hash("prev_receipt"), r.sig()
	return c
}

// SignedBy returns c with the arbiter's signature.
func (c Receipt) SignedBy(arbiter *keys.Private) Receipt {
	c.Sig = arbiter.Sign(c.Signed())
	return c
}

// Verify checks the signature under the arbiter's key.
func (c Receipt) Verify(key keys.Checker) bool { return key.Verify(c.Signed(), c.Sig) }

// Bytes is the inverse of ParseReceipt.
func (c Receipt) Bytes() []byte { return append(c.Signed(), c.Sig[:]...) }

// Hash is the Prev of the game's next receipt.
func (c Receipt) Hash() Hash {
	var room [receiptSize]byte
	return Sum(append(c.appendSigned(room[:0]), c.Sig[:]...))
}

// Signed is what Sig covers.
func (c Receipt) Signed() []byte { return c.appendSigned(make([]byte, 0, receiptSize)) }

func (c Receipt) appendSigned(b []byte) []byte {
	b = append(b, receiptTag...)
	b = append(append(b, byte(c.KeyID)), c.Genesis[:]...)
	for _, head := range c.Heads {
		b = append(appendU32(b, head.Seq), head.ID[:]...)
	}
	b = append(append(b, c.StateHash[:]...), bit(c.StateVerified))
	b = binary.BigEndian.AppendUint64(b, uint64(c.ServerTime))
	return append(appendU32(b, c.Number), c.Prev[:]...)
}
