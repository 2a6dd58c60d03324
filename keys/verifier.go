package keys

import (
	"crypto/sha256"
	"crypto/sha3"
	"encoding/binary"
	"hash"

	voi "github.com/oasisprotocol/curve25519-voi/primitives/ed25519"
)

// Checker is a Public or a *Verifier.
type Checker interface {
	Verify(msg []byte, sig Signature) bool
}

// Verifier is a checked public key, expanded once to verify many signatures.
// It is safe for concurrent use.
type Verifier struct {
	public   Public
	expanded *voi.ExpandedPublicKey
}

// NewVerifier fails for a key that Check refuses.
func NewVerifier(p Public) (*Verifier, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	expanded, err := voi.NewExpandedPublicKey(p[:])
	if err != nil {
		return nil, ErrNotAPoint
	}
	return &Verifier{p, expanded}, nil
}

// Public returns the key.
func (v *Verifier) Public() Public { return v.public }

// Verify gives the same answer as Public.Verify, sooner.
func (v *Verifier) Verify(msg []byte, sig Signature) bool {
	return voi.VerifyExpandedWithOptions(v.expanded, msg, sig[:], zip215)
}

// Batch verifies many signatures at about half the cost of one at a time, and
// with the same answers. The zero value is an empty batch.
type Batch struct {
	pending    voi.BatchVerifier
	transcript hash.Hash
}

// Add queues a signature. It keeps no reference to msg.
func (b *Batch) Add(v *Verifier, msg []byte, sig Signature) {
	if b.transcript == nil {
		b.transcript = sha256.New()
	}
	b.transcript.Write(v.public[:])
	b.transcript.Write(sig[:])
	b.transcript.Write(binary.BigEndian.AppendUint64(nil, uint64(len(msg))))
	b.transcript.Write(msg)
	b.pending.AddExpandedWithOptions(v.expanded, msg, sig[:], zip215)
}

// Verify reports whether every signature added is valid; so it is for none.
func (b *Batch) Verify() bool {
	return b.transcript == nil || b.pending.VerifyBatchOnly(b.coefficients())
}

// Each reports on every signature, in the order of Add.
func (b *Batch) Each() []bool {
	if b.transcript == nil {
		return nil
	}
	_, valid := b.pending.Verify(b.coefficients())
	return valid
}

// coefficients stands in for randomness. A batch is sound as long as a forger
// can't know its coefficients before choosing its contents, and these are a hash
// of all the contents. A replay thus stays a pure function.
func (b *Batch) coefficients() *sha3.SHAKE {
	stream := sha3.NewSHAKE128()
	_, _ = stream.Write(b.transcript.Sum(nil)) // a hash's Write never fails
	return stream
}
