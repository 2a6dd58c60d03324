package net

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"time"

	"pawnterm/keys"
)

// alpn names the application protocol in the TLS handshake.
const alpn = "pawnterm/1"

// A WrongKeyError says that a device answered, but not the one that was wanted.
type WrongKeyError struct{ Want, Got keys.Public }

func (e *WrongKeyError) Error() string {
	return fmt.Sprintf("another device answered: its key is %s, not %s", e.Got.Fingerprint(), e.Want.Fingerprint())
}

// wrapKey puts the device key in the X.509 certificate that TLS insists on. Only the key is ever read.
func wrapKey(key *keys.Private) (tls.Certificate, error) {
	private := key.Ed25519()
	template := &x509.Certificate{NotBefore: time.Unix(0, 0), NotAfter: time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("wrap the device key for TLS: %w", err)
	}
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}, nil
}

// mutualTLS serves either end. A nil want takes any sound device key.
func mutualTLS(own tls.Certificate, want *keys.Public) *tls.Config {
	return &tls.Config{
		MinVersion:   tls.VersionTLS13,
		NextProtos:   []string{alpn},
		Certificates: []tls.Certificate{own},
		ClientAuth:   tls.RequireAnyClientCert,
		// A post-quantum share would split the first flight over two packets, either of which may be lost.
		CurvePreferences:       []tls.CurveID{tls.X25519},
		SessionTicketsDisabled: true,
		// There is no authority to chain to. TLS still proves that the peer holds the key checked below.
		InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			got, err := PeerKey(state)
			if err == nil && want != nil && got != *want {
				return &WrongKeyError{Want: *want, Got: got}
			}
			return err
		},
	}
}

// ArbiterTLS is either end's TLS for the arbiter's HTTP API: that of a link,
// with device keys in place of an authority. A nil want takes any key.
func ArbiterTLS(key *keys.Private, want *keys.Public) (*tls.Config, error) {
	own, err := wrapKey(key)
	if err != nil {
		return nil, err
	}
	config := mutualTLS(own, want)
	config.NextProtos, config.CurvePreferences = []string{"http/1.1"}, nil
	return config, nil
}

// PeerKey is the key that the other end of a TLS connection proved it holds.
func PeerKey(state tls.ConnectionState) (keys.Public, error) {
	if len(state.PeerCertificates) == 0 {
		return keys.Public{}, errors.New("the peer showed no TLS certificate; it needs one, self-signed, whose key is its Ed25519 device key")
	}
	raw, ok := state.PeerCertificates[0].PublicKey.(ed25519.PublicKey)
	if !ok {
		return keys.Public{}, fmt.Errorf("the key in the peer's TLS certificate is %v, and not an Ed25519 device key", state.PeerCertificates[0].PublicKeyAlgorithm)
	}
	key := keys.Public(raw)
	if err := key.Check(); err != nil {
		return keys.Public{}, fmt.Errorf("the peer's key is refused: %w", err)
	}
	return key, nil
}
