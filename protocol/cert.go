package protocol

import (
	"errors"
	"fmt"
	"time"

	"pawnterm/keys"
)

const certTag = "PSCERT01"

// KeyID names the key of an issuer.
type KeyID uint8

// UnixSeconds is a date in a certificate.
type UnixSeconds uint32

// CertLifetime is how long a new certificate lasts.
const CertLifetime UnixSeconds = 30 * 24 * 60 * 60

// UnixSecondsOf rounds t down, and into the years 1970 to 2106.
func UnixSecondsOf(t time.Time) UnixSeconds { return UnixSeconds(min(max(t.Unix(), 0), maxU32)) }

// Time is the date in UTC.
func (s UnixSeconds) Time() time.Time { return time.Unix(int64(s), 0).UTC() }

func (s UnixSeconds) String() string { return s.Time().Format(time.RFC3339) }

// Cert binds a name to a device key. User is someone else's text: show it
// through Printable, and believe it no further than Issuers.Verify does.
type Cert struct {
	KeyID           KeyID
	User            string
	Device          keys.Public
	Issued, Expires UnixSeconds
	Sig             keys.Signature
}

// Issue certifies a device key for CertLifetime.
func Issue(issuer *keys.Private, id KeyID, name string, device keys.Public, now UnixSeconds) Cert {
	expires := now + min(CertLifetime, maxU32-now)
	return Cert{KeyID: id, User: name, Device: device, Issued: now, Expires: expires}.SignedBy(issuer)
}

// SelfIssue makes the certificate with which a device plays without a server.
func SelfIssue(key *keys.Private, name string, now UnixSeconds) Cert {
	return Issue(key, SelfIssued, name, key.Public(), now)
}

// SignedBy returns c with the issuer's signature.
func (c Cert) SignedBy(issuer *keys.Private) Cert {
	c.Sig = issuer.Sign(c.signed())
	return c
}

// Bytes is the inverse of ParseCert.
func (c Cert) Bytes() []byte { return append(c.signed(), c.Sig[:]...) }

func (c Cert) signed() []byte {
	b := append([]byte(certTag), byte(c.KeyID))
	b = append(appendStr(b, c.User), c.Device[:]...)
	return appendU32(appendU32(b, c.Issued), c.Expires)
}

// Expired reports whether c is too old to start a rated game.
func (c Cert) Expired(now UnixSeconds) bool { return now >= c.Expires }

// ParseCert refuses a weak device key, and a self-issued certificate with a bad
// signature. Any other issuer's signature is for Issuers.Verify to check.
func ParseCert(data []byte) (Cert, error) {
	r := reader{data: data}
	return finished(&r, r.cert())
}

func (r *reader) cert() (c Cert) {
	defer r.leave(r.enter("cert"))
	start := r.pos
	r.tag(certTag)
	if c.KeyID = KeyID(r.u8("key_id")); c.KeyID == SelfIssued {
		r.means("0 self-issued")
	}
	c.User = r.str("user")
	c.Device = r.deviceKey()
	c.Issued, c.Expires = r.date("issued"), r.date("expires")
	if c.KeyID == SelfIssued {
		c.Sig = r.sigBy(c.Device, start)
	} else {
		c.Sig = r.sig()
	}
	return c
}

func (r *reader) deviceKey() (key keys.Public) {
	copy(key[:], r.take("device_pk", len(key)))
	if err := key.Check(); err != nil {
		r.fail(err)
	}
	if r.traced() {
		r.means(key.Fingerprint())
	}
	return key
}

func (r *reader) date(name string) UnixSeconds {
	s := UnixSeconds(r.u32(name))
	if r.traced() {
		r.means(s.String())
	}
	return s
}

// Issuers holds the pinned keys of the issuers that a device trusts.
type Issuers map[KeyID]keys.Public

// The reasons why nobody vouches for a certificate, besides ErrSignature.
var (
	ErrSelfIssued    = errors.New("the certificate is self-issued")
	ErrUnknownIssuer = errors.New("the certificate's issuer is not known here")
	ErrExpired       = errors.New("the certificate has expired")
)

// Verify checks that a trusted issuer signed c. It ignores the dates, since
// expiry never spoils a stored game.
func (is Issuers) Verify(c Cert) error {
	key, known := is[c.KeyID]
	switch {
	case c.KeyID == SelfIssued:
		return ErrSelfIssued
	case !known:
		return fmt.Errorf("%w (key_id %d)", ErrUnknownIssuer, c.KeyID)
	case key.Check() != nil || !key.Verify(c.signed(), c.Sig):
		return fmt.Errorf("the certificate is not from the issuer pinned as key_id %d: %w", c.KeyID, ErrSignature)
	}
	return nil
}

// CheckRated says why c may not start a rated game now. Any certificate that
// parses may start an unrated one.
func (is Issuers) CheckRated(c Cert, now UnixSeconds) error {
	if err := is.Verify(c); err != nil {
		return err
	}
	if c.Expired(now) {
		return fmt.Errorf("%w (on %s)", ErrExpired, c.Expires)
	}
	return nil
}

// IssuerOf returns the key that signed both players' certificates, which is the
// key of the game's arbiter.
func (is Issuers) IssuerOf(g *Genesis) (keys.Public, error) {
	for side, c := range g.Players {
		if err := is.Verify(c); err != nil {
			return keys.Public{}, fmt.Errorf("%s: %w", Side(side), err)
		}
	}
	key := is[g.Players[White].KeyID]
	if key != is[g.Players[Black].KeyID] {
		return keys.Public{}, errors.New("the two certificates come from different issuers")
	}
	return key, nil
}
