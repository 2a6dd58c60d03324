package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

// The helpers here are the "Notation" table of docs/protocol.md.

func u8(n byte) []byte       { return []byte{n} }
func u16(n uint16) []byte    { return binary.BigEndian.AppendUint16(nil, n) }
func u32(n uint32) []byte    { return binary.BigEndian.AppendUint32(nil, n) }
func varint(n uint32) []byte { return binary.AppendUvarint(nil, uint64(n)) }
func str(s string) []byte    { return append(u8(byte(len(s))), s...) }

func hash(parts ...[]byte) []byte {
	sum := sha256.Sum256(slices.Concat(parts...))
	return sum[:]
}

func newNonce() []byte {
	nonce := make([]byte, 16)
	_, _ = rand.Read(nonce) // never fails
	return nonce
}

// signed joins the parts and appends a signature over them.
func signed(key ed25519.PrivateKey, parts ...[]byte) []byte {
	message := slices.Concat(parts...)
	return append(message, ed25519.Sign(key, message)...)
}

// signedBy reports whether message ends in key's signature over the rest of it.
func signedBy(key ed25519.PublicKey, message []byte) bool {
	n := len(message) - ed25519.SignatureSize
	return n >= 0 && ed25519.Verify(key, message[:n], message[n:])
}

// reader takes fields off a message. Past the end it yields zeros and sets short.
type reader struct {
	rest  []byte
	short bool
}

func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.short = true
		return make([]byte, n)
	}
	field := r.rest[:n]
	r.rest = r.rest[n:]
	return field
}

func (r *reader) u8() byte    { return r.take(1)[0] }
func (r *reader) u32() uint32 { return binary.BigEndian.Uint32(r.take(4)) }

func (r *reader) varint() uint32 {
	value, n := binary.Uvarint(r.rest)
	if n <= 0 {
		r.short = true
		return 0
	}
	r.take(n)
	return uint32(value)
}

// cert skips a certificate and returns its device key.
func (r *reader) cert() ed25519.PublicKey {
	r.take(len("PSCERT01") + 1)
	r.take(int(r.u8()))
	device := r.take(ed25519.PublicKeySize)
	r.take(4 + 4 + ed25519.SignatureSize)
	return device
}
