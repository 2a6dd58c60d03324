package protocol

import (
	"pawnterm/clocks"
	"pawnterm/keys"
)

// Head proves that a record was signed, and shows nothing of what it says.
type Head struct {
	Signer   Side
	Seq      Seq
	BodyHash Hash
	Sig      keys.Signature
}

// ParseHead reads a head; Verify checks it.
func ParseHead(data []byte) (Head, error) {
	r := reader{data: data}
	return finished(&r, r.head())
}

func (r *reader) head() Head {
	return Head{readCodeIn(r, "signer", White, Arbiter), r.ownSeq(r.varint32("seq")), r.hash("body_hash"), r.sig()}
}

// Bytes is the inverse of ParseHead.
func (h Head) Bytes() []byte {
	b := appendVarint32([]byte{byte(h.Signer)}, h.Seq)
	return append(append(b, h.BodyHash[:]...), h.Sig[:]...)
}

// Header is what Sig covers in the game with this genesis hash.
func (h Head) Header(genesis Hash) (header Header) {
	b := append(append(header[:0], headerTag...), genesis[:]...)
	b = appendU32(append(b, byte(h.Signer)), h.Seq)
	copy(header[len(b):], h.BodyHash[:])
	return header
}

// ID is the id of the record.
func (h Head) ID(genesis Hash) Hash { return h.Header(genesis).ID() }

// Verify checks the signature under the signer's key.
func (h Head) Verify(key keys.Checker, genesis Hash) bool {
	header := h.Header(genesis)
	return key.Verify(header[:], h.Sig)
}

// Heartbeat is a player's word that at time At its newest record was Seq.
type Heartbeat struct {
	Signer Side
	Seq    Seq
	At     clocks.Millis
	Sig    keys.Signature
}

// NewHeartbeat signs a heartbeat.
func NewHeartbeat(key *keys.Private, genesis Hash, signer Side, seq Seq, at clocks.Millis) Heartbeat {
	h := Heartbeat{Signer: signer, Seq: seq, At: at}
	h.Sig = key.Sign(h.Signed(genesis))
	return h
}

// ParseHeartbeat reads a heartbeat; Verify checks it.
func ParseHeartbeat(data []byte) (Heartbeat, error) {
	r := reader{data: data}
	return finished(&r, r.heartbeat())
}

func (r *reader) heartbeat() Heartbeat {
	return Heartbeat{readCodeIn(r, "signer", White, Black), Seq(r.varint32("seq")), r.millis(r.varint32("at")), r.sig()}
}

// Bytes is the inverse of ParseHeartbeat.
func (h Heartbeat) Bytes() []byte {
	return append(appendVarint32(appendVarint32([]byte{byte(h.Signer)}, h.Seq), h.At), h.Sig[:]...)
}

// Signed is what Sig covers in the game with this genesis hash.
func (h Heartbeat) Signed(genesis Hash) []byte {
	b := append(append([]byte(HeartbeatTag), genesis[:]...), byte(h.Signer))
	return appendU32(appendU32(b, h.Seq), h.At)
}

// Verify checks the signature under the signer's key.
func (h Heartbeat) Verify(key keys.Checker, genesis Hash) bool {
	return key.Verify(h.Signed(genesis), h.Sig)
}
