package keys

import voi "github.com/oasisprotocol/curve25519-voi/primitives/ed25519"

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
