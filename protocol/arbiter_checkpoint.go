package protocol

import (
	"fmt"

	"pawnterm/keys"
)

// Checkpoint is a player's signed answer to a nonce of the arbiter: "I am here,
// and have acknowledged my opponent's records up to Seen".
type Checkpoint struct {
	Signer Side
	Seen   Seq
	Nonce  Nonce
	Sig    keys.Signature
}

// NewCheckpoint answers a nonce as it came in a message or a frame. seen is
// that of the signer's newest record.
func NewCheckpoint(key *keys.Private, genesis Hash, signer Side, seen Seq, nonce []byte) (Checkpoint, error) {
	if len(nonce) != len(Nonce{}) {
		return Checkpoint{}, fmt.Errorf("a nonce is %d bytes, not %d", len(Nonce{}), len(nonce))
	}
	c := Checkpoint{Signer: signer, Seen: seen, Nonce: Nonce(nonce)}
	c.Sig = key.Sign(c.signed(genesis))
	return c, nil
}

// ParseCheckpoint reads a checkpoint; Verify checks it.
func ParseCheckpoint(data []byte) (Checkpoint, error) {
	r := reader{data: data}
	return finished(&r, r.checkpoint())
}

func (r *reader) checkpoint() Checkpoint {
	return Checkpoint{readCodeIn(r, "signer", White, Black), Seq(r.u32("seen")), r.nonce("nonce"), r.sig()}
}

// Bytes is the inverse of ParseCheckpoint.
func (c Checkpoint) Bytes() []byte { return append(c.appendFields(nil), c.Sig[:]...) }

// Verify checks the signature under the signer's key.
func (c Checkpoint) Verify(key keys.Checker, genesis Hash) bool {
	return key.Verify(c.signed(genesis), c.Sig)
}

// signed binds the nonce to a tag and a game, so that whoever picks the nonce
// can't get anything else signed.
func (c Checkpoint) signed(genesis Hash) []byte {
	return c.appendFields(append([]byte(CheckpointTag), genesis[:]...))
}

func (c Checkpoint) appendFields(b []byte) []byte {
	return append(appendU32(append(b, byte(c.Signer)), c.Seen), c.Nonce[:]...)
}
