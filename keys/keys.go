// Package keys holds device keys and their Ed25519 signatures.
//
// Signatures are verified under ZIP-215, which settles every corner of Ed25519
// that libraries disagree on, so that all verifiers of a game reach one verdict.
package keys

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"errors"

	"github.com/oasisprotocol/curve25519-voi/curve"
	voi "github.com/oasisprotocol/curve25519-voi/primitives/ed25519"
)

// Public is an Ed25519 public key.
type Public [32]byte

// Signature is an Ed25519 signature.
type Signature [64]byte

// Private is a signing key. It is safe for concurrent use.
type Private struct{ key voi.PrivateKey }

// The reasons that Check gives.
var (
	ErrNotAPoint  = errors.New("the key is not a point on the curve")
	ErrSmallOrder = errors.New("the key has small order, so anyone could sign for it")
)

var zip215 = &voi.Options{Verify: voi.VerifyOptionsZIP_215}

// FromSeed derives a key as RFC 8032 does.
func FromSeed(seed [32]byte) *Private { return &Private{voi.NewKeyFromSeed(seed[:])} }

// Public returns the key that verifies k's signatures.
func (k *Private) Public() Public { return Public(k.key[ed25519.SeedSize:]) }

// Sign is deterministic: one message always gets the same signature.
func (k *Private) Sign(msg []byte) Signature { return Signature(voi.Sign(k.key, msg)) }

// Ed25519 returns a copy of the key for TLS and for the key file.
func (k *Private) Ed25519() ed25519.PrivateKey { return append(ed25519.PrivateKey(nil), k.key...) }

// String names the key by its fingerprint, so that printing it leaks nothing.
func (k *Private) String() string { return "private key " + k.Public().Fingerprint() }

// Verify applies ZIP-215 and nothing else. That accepts any message under a key
// of small order, so a key from outside must pass Check first.
func (p Public) Verify(msg []byte, sig Signature) bool {
	return voi.VerifyWithOptions(p[:], msg, sig[:], zip215)
}

// Check refuses a key whose signatures would prove nothing.
func (p Public) Check() error {
	var point curve.EdwardsPoint
	if !decode(&point, p) {
		return ErrNotAPoint
	}
	if point.IsSmallOrder() {
		return ErrSmallOrder
	}
	return nil
}

// Fingerprint is what `ssh-keygen -l` prints for the key.
func (p Public) Fingerprint() string {
	const sshPrefix = "\x00\x00\x00\x0bssh-ed25519\x00\x00\x00\x20"
	sum := sha256.Sum256(append([]byte(sshPrefix), p[:]...))
	return "SHA256:" + base64.RawStdEncoding.EncodeToString(sum[:])
}
