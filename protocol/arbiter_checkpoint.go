package protocol

import (
	"encoding/binary"
	"fmt"

	"pawnterm/keys"
)

const checkpointSize = 1 + 4 + len(Nonce{}) + len(keys.Signature{})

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

// ParseCheckpoint decodes signer:u8 seen:u32 nonce:16 sig.
func ParseCheckpoint(data []byte) (Checkpoint, error) {
	if len(data) != checkpointSize {
		return Checkpoint{}, fmt.Errorf("a checkpoint is %d bytes, not %d", checkpointSize, len(data))
	}
	if Side(data[0]) > Black {
		return Checkpoint{}, fmt.Errorf("a checkpoint's signer is 0 or 1, not %d", data[0])
	}
	return Checkpoint{
		Signer: Side(data[0]),
		Seen:   Seq(binary.BigEndian.Uint32(data[1:])),
		Nonce:  Nonce(data[5:]),
		Sig:    keys.Signature(data[5+len(Nonce{}):]),
	}, nil
}

// Bytes encodes c.
func (c Checkpoint) Bytes() []byte { return append(c.appendFields(nil), c.Sig[:]...) }

// Verify reports whether key signed c for this game.
func (c Checkpoint) Verify(key keys.Public, genesis Hash) bool {
	return key.Verify(c.signed(genesis), c.Sig)
}

// signed binds the nonce to a tag and a game, so that whoever picks the nonce
// can't get anything else signed.
func (c Checkpoint) signed(genesis Hash) []byte {
	return c.appendFields(append([]byte("PTCHKP01"), genesis[:]...))
}

func (c Checkpoint) appendFields(out []byte) []byte {
	out = binary.BigEndian.AppendUint32(append(out, byte(c.Signer)), uint32(c.Seen))
	return append(out, c.Nonce[:]...)
}
