package keys_test

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hdevalence/ed25519consensus"
	"github.com/oasisprotocol/curve25519-voi/curve"
	"golang.org/x/crypto/ssh"

	"pawnterm/keys"
)

// smallOrderEncodings derives the 14 from the curve's 8 points of small order:
// each with either sign bit and, where that fits 255 bits, with p added to y.
func smallOrderEncodings(t testing.TB) (all []keys.Public) {
	for _, point := range curve.EIGHT_TORSION {
		var y curve.CompressedEdwardsY
		y.SetEdwardsPoint(point)
		y[31] &= 0x7f
		forms := []keys.Public{keys.Public(y)}
		if y[0] < 19 && [31]byte(y[1:]) == [31]byte{} {
			plusP := keys.Public(bytes.Repeat([]byte{0xff}, 32))
			plusP[0], plusP[31] = 0xed+y[0], 0x7f
			forms = append(forms, plusP)
		}
		for _, form := range forms {
			negated := form
			negated[31] |= 0x80
			if !slices.Contains(all, form) {
				all = append(all, form, negated)
			}
		}
	}
	if len(all) != 14 {
		t.Fatalf("derived %d encodings, want 14", len(all))
	}
	return all
}

func withZeroS(r keys.Public) (sig keys.Signature) {
	copy(sig[:], r[:])
	return sig
}

func verifierOf(t testing.TB, key *keys.Private) *keys.Verifier {
	v, err := keys.NewVerifier(key.Public())
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestThe196CasesOfZIP215Verify(t *testing.T) {
	msg, encodings, stdlibAccepts := []byte("Zcash"), smallOrderEncodings(t), 0
	for _, key := range encodings {
		for _, r := range encodings {
			sig := withZeroS(r)
			if !key.Verify(msg, sig) || !ed25519consensus.Verify(key[:], msg, sig[:]) {
				t.Errorf("key %x with R %x does not verify", key, r)
			}
			if ed25519.Verify(key[:], msg, sig[:]) {
				stdlibAccepts++
			}
		}
	}
	if stdlibAccepts == 196 {
		t.Error("these cases don't tell ZIP-215 from crypto/ed25519")
	}
}

func TestWeakKeysAreRefused(t *testing.T) {
	weak := map[keys.Public]error{{2}: keys.ErrNotAPoint}
	for _, key := range smallOrderEncodings(t) {
		weak[key] = keys.ErrSmallOrder
	}
	for key, want := range weak {
		if _, err := keys.NewVerifier(key); !errors.Is(err, want) || !errors.Is(key.Check(), want) {
			t.Errorf("%x: got %v and %v, want %v", key, err, key.Check(), want)
		}
	}
}

// agree checks that every way to verify gives ed25519consensus's answer.
func agree(t *testing.T, key keys.Public, msg []byte, sig keys.Signature) bool {
	t.Helper()
	want := ed25519consensus.Verify(key[:], msg, sig[:])
	var batch keys.Batch
	batch.Add(key, msg, sig)
	got := []bool{key.Verify(msg, sig), batch.Verify()}
	if v, err := keys.NewVerifier(key); err == nil {
		got = append(got, v.Verify(msg, sig))
	}
	if slices.Contains(got, !want) {
		t.Fatalf("key %x, message %x, sig %x: got %v, want %v", key, msg, sig, got, want)
	}
	return want
}

func TestAgreesWithOtherLibraries(t *testing.T) {
	source := rand.NewChaCha8([32]byte{1})
	random := rand.New(source)
	for range 50 {
		var seed [32]byte
		msg := make([]byte, random.IntN(200))
		_, _ = source.Read(seed[:])
		_, _ = source.Read(msg)
		key := keys.FromSeed(seed)
		sig := key.Sign(msg)
		if standard := ed25519.NewKeyFromSeed(seed[:]); !standard.Equal(key.Ed25519()) || !bytes.Equal(sig[:], ed25519.Sign(standard, msg)) {
			t.Fatalf("seed %x: the key or its signature differs from crypto/ed25519's", seed)
		}
		if !agree(t, key.Public(), msg, sig) {
			t.Fatalf("seed %x: a good signature fails", seed)
		}
		sig[random.IntN(64)] ^= 1 << random.IntN(8)
		if agree(t, key.Public(), msg, sig) {
			t.Fatalf("seed %x: a damaged signature passes", seed)
		}
	}
}

func TestAnUnreducedSIsRefused(t *testing.T) {
	order, _ := hex.DecodeString("edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010")
	key := keys.FromSeed([32]byte{1})
	sig, carry := key.Sign(nil), 0
	for i, digit := range order {
		carry += int(sig[32+i]) + int(digit)
		sig[32+i], carry = byte(carry), carry>>8
	}
	if agree(t, key.Public(), nil, sig) {
		t.Error("s plus the group's order verifies")
	}
}

func TestOneBadSignatureFailsABatch(t *testing.T) {
	var empty keys.Batch
	if !empty.Verify() {
		t.Error("an empty batch must pass")
	}
	signers := []*keys.Private{keys.FromSeed([32]byte{1}), keys.FromSeed([32]byte{2})}
	for _, size := range []int{2, 40, 200} { // the library changes its method with the size
		for _, bad := range []int{-1, 0, size - 1} {
			var batch keys.Batch
			msg := make([]byte, 1)
			for i := range size {
				msg[0] = byte(i) // reused, as Add allows
				sig := signers[i%2].Sign(msg)
				if i == bad {
					msg[0]++
				}
				batch.Add(signers[i%2].Public(), msg, sig)
			}
			if batch.Verify() != (bad < 0) {
				t.Errorf("size %d, bad %d: got %v", size, bad, batch.Verify())
			}
		}
	}
}

func TestErrorsInABatchDoNotCancel(t *testing.T) {
	key := keys.FromSeed([32]byte{1})
	first, second := key.Sign([]byte("a")), key.Sign([]byte("b"))
	var batch keys.Batch
	batch.Add(key.Public(), []byte("a"), keys.Signature(slices.Concat(first[:32], second[32:])))
	batch.Add(key.Public(), []byte("b"), keys.Signature(slices.Concat(second[:32], first[32:])))
	if batch.Verify() {
		t.Error("two signatures with their s swapped pass")
	}
}

func TestFingerprintIsOpenSSHs(t *testing.T) {
	key := keys.FromSeed([32]byte{7})
	public, err := ssh.NewPublicKey(key.Ed25519().Public())
	if err != nil {
		t.Fatal(err)
	}
	if got, want := key.Public().Fingerprint(), ssh.FingerprintSHA256(public); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if printed := fmt.Sprintf("%+v", key); !strings.HasSuffix(printed, key.Public().Fingerprint()) {
		t.Errorf("a private key prints as %s", printed)
	}
}

func FuzzVerify(f *testing.F) {
	key := keys.FromSeed([32]byte{1})
	public, sig := key.Public(), key.Sign([]byte("e4"))
	f.Add(slices.Concat(public[:], sig[:], []byte("e4")))
	for _, weak := range smallOrderEncodings(f) {
		f.Add(slices.Concat(weak[:], weak[:], make([]byte, 32)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) >= 96 {
			agree(t, keys.Public(data), data[96:], keys.Signature(data[32:]))
		}
	})
}

func BenchmarkSignatures(b *testing.B) {
	key, msg := keys.FromSeed([32]byte{1}), make([]byte, 77)
	sig, verifier := key.Sign(msg), verifierOf(b, key)
	for name, step := range map[string]func(){
		"sign":     func() { key.Sign(msg) },
		"verify":   func() { key.Public().Verify(msg, sig) },
		"expanded": func() { verifier.Verify(msg, sig) },
		"batch160": func() {
			var batch keys.Batch
			for range 160 {
				batch.Add(verifier.Public(), msg, sig)
			}
			batch.Verify()
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				step()
			}
		})
	}
}
