package keys

import (
	"crypto/sha3"
	"crypto/sha512"
	"slices"

	"github.com/oasisprotocol/curve25519-voi/curve"
	"github.com/oasisprotocol/curve25519-voi/curve/scalar"
)

// Batch verifies many signatures by a few keys together, with the same answer
// as one at a time. The zero value is an empty batch.
//
// It checks that the sum of z(R + kA - sB) over the signatures has small order,
// each with its own 128-bit z. The library's batch has a term for each A; this
// one adds up those of one key first, which more than halves the work for a game.
type Batch struct {
	keys       []Public
	signatures []batched
}

type batched struct {
	key int
	sig Signature
	k   [sha512.Size]byte
}

// Add queues a signature. It keeps no reference to msg.
func (b *Batch) Add(key Public, msg []byte, sig Signature) {
	index := slices.Index(b.keys, key)
	if index < 0 {
		index, b.keys = len(b.keys), append(b.keys, key)
	}
	var room [256]byte
	k := sha512.Sum512(append(append(append(room[:0], sig[:32]...), key[:]...), msg...))
	b.signatures = append(b.signatures, batched{index, sig, k})
}

// Verify reports whether every signature added is valid; so it is for none.
func (b *Batch) Verify() bool {
	// The terms are each R, then each key, then the base point.
	n, terms := len(b.signatures), len(b.signatures)+len(b.keys)+1
	scalars, points := pointers(make([]scalar.Scalar, terms)), pointers(make([]curve.EdwardsPoint, terms))
	for i, key := range b.keys {
		if !decode(points[n+i], key) {
			return false
		}
	}
	base := scalars[terms-1]
	points[terms-1] = curve.ED25519_BASEPOINT_POINT

	coefficients := b.coefficients()
	for i, signed := range b.signatures {
		var k, s scalar.Scalar
		var z [scalar.ScalarSize]byte
		if _, err := s.SetCanonicalBytes(signed.sig[32:]); err != nil || !decode(points[i], [32]byte(signed.sig[:32])) {
			return false
		}
		// These three fail only for a slice of the wrong length.
		_, _ = coefficients.Read(z[:16])
		_, _ = scalars[i].SetBits(z[:])
		_, _ = k.SetBytesModOrderWide(signed.k[:])

		ofKey := scalars[n+signed.key]
		ofKey.Add(ofKey, k.Mul(&k, scalars[i]))
		base.Sub(base, s.Mul(&s, scalars[i]))
	}
	return new(curve.EdwardsPoint).MultiscalarMulVartime(scalars, points).IsSmallOrder()
}

// coefficients stands in for randomness. A batch is sound as long as a forger
// can't know its coefficients before choosing its contents, and these are a hash
// of all the contents: k covers R, the key and the message. A replay thus stays
// a pure function.
func (b *Batch) coefficients() *sha3.SHAKE {
	stream := sha3.NewSHAKE128()
	for i := range b.signatures {
		// A hash's Write never fails.
		_, _ = stream.Write(b.signatures[i].k[:])
		_, _ = stream.Write(b.signatures[i].sig[32:])
	}
	return stream
}

// decode takes the encodings that are not canonical too, as ZIP-215 requires.
func decode(point *curve.EdwardsPoint, encoded [32]byte) bool {
	compressed := curve.CompressedEdwardsY(encoded)
	_, err := point.SetCompressedY(&compressed)
	return err == nil
}

func pointers[T any](values []T) []*T {
	each := make([]*T, len(values))
	for i := range values {
		each[i] = &values[i]
	}
	return each
}
