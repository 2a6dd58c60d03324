package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/config"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

// renewAfter leaves a device that is seldom online 29 days to come back in.
const renewAfter = 24 * time.Hour

// Identity is who answers at an address.
type Identity struct {
	Address string
	KeyID   protocol.KeyID
	Key     keys.Public
}

// Identify learns an arbiter's key, which the caller then decides to trust. It
// sends neither a name nor a code.
func Identify(ctx context.Context, address string, key *keys.Private) (Identity, error) {
	remote, err := newRemote(address, key, nil)
	if err != nil {
		return Identity{}, err
	}
	data, server, err := remote.request(ctx, http.MethodGet, api.KeysPath, nil)
	if err != nil {
		return Identity{}, err
	}
	var list api.KeyList
	if err := json.Unmarshal(data, &list); err != nil {
		return Identity{}, fmt.Errorf("%s does not answer like an arbiter: %w", address, err)
	}
	for id, listed := range list.Keys {
		if id != protocol.SelfIssued && bytes.Equal(listed, server[:]) {
			return Identity{Address: address, KeyID: id, Key: server}, nil
		}
	}
	return Identity{}, fmt.Errorf("%s holds none of the keys that it lists: something may stand between you and the arbiter", address)
}

// Discover finds the address of the one arbiter on the LAN. browse is Discovery.BrowseAll.
func Discover(ctx context.Context, browse func(context.Context, func([]net.Sighting))) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 1500*time.Millisecond)
	defer cancel()
	var addresses []string
	browse(ctx, func(seen []net.Sighting) {
		for _, s := range seen {
			if s.Arbiter && len(s.Addrs) > 0 && !slices.ContainsFunc(s.Addrs, func(a string) bool { return slices.Contains(addresses, a) }) {
				addresses = append(addresses, s.Addrs[0])
			}
		}
	})
	switch len(addresses) {
	case 0:
		return "", errors.New("no arbiter answers on this network")
	case 1:
		return addresses[0], nil
	}
	return "", fmt.Errorf("several arbiters answer: %s", strings.Join(addresses, ", "))
}

// Enrol joins the arbiter at an address, and saves the enrolment. The arbiter must
// have the fingerprint or, if that is "", any key that the home has pinned.
func Enrol(ctx context.Context, home config.Home, key *keys.Private, address, fingerprint string, request api.JoinRequest) (*config.Enrolment, error) {
	earlier, err := home.LoadEnrolment()
	if err != nil {
		return nil, err
	}
	found, err := Identify(ctx, address, key)
	if err != nil {
		return nil, fmt.Errorf("%w\nCheck the address that `pawnterm arbiter serve` printed, and that it still runs", err)
	}
	if err := checkKey(found.Key, fingerprint, earlier); err != nil {
		return nil, err
	}
	enrolment, err := Join(ctx, found, key, request)
	if err != nil {
		return nil, err
	}
	if earlier != nil {
		// The games of an earlier arbiter still need its key to verify.
		earlier.Issuers[found.KeyID] = found.Key
		enrolment.Issuers = earlier.Issuers
	}
	return enrolment, home.SaveEnrolment(enrolment)
}

// checkKey runs before a name or a code leaves this device.
func checkKey(got keys.Public, fingerprint string, earlier *config.Enrolment) error {
	digits := func(text string) string {
		text = strings.TrimSpace(text)
		return strings.TrimRight(text[strings.Index(text, ":")+1:], "=")
	}
	switch {
	case fingerprint != "" && digits(fingerprint) != digits(got.Fingerprint()):
		return fmt.Errorf("the arbiter's key is %s, not %s\n"+
			"Nothing was joined. Check the address and the fingerprint with the operator", got.Fingerprint(), strings.TrimSpace(fingerprint))
	case fingerprint == "" && earlier != nil && earlier.Arbiter() != got:
		return fmt.Errorf("this device has pinned the arbiter %s, and this one is %s\n"+
			"To change arbiters, get the new one's fingerprint from its operator and give it with --fingerprint", earlier.Arbiter().Fingerprint(), got.Fingerprint())
	}
	return nil
}

// Join gets this device its first certificate.
func Join(ctx context.Context, arbiter Identity, key *keys.Private, request api.JoinRequest) (*config.Enrolment, error) {
	e := &config.Enrolment{
		Address: arbiter.Address,
		Issuers: protocol.Issuers{arbiter.KeyID: arbiter.Key},
		Cert:    protocol.Cert{KeyID: arbiter.KeyID},
	}
	remote, err := NewRemote(e, key)
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	if e.Cert, err = remote.certificate(ctx, api.JoinPath, body); err != nil {
		return nil, err
	}
	return e, nil
}

// RenewalDue reports whether it is time to ask for a fresh certificate.
func RenewalDue(cert protocol.Cert, now time.Time) bool {
	return now.Sub(time.Unix(int64(cert.Issued), 0)) > renewAfter
}

// Renew gets a fresh certificate, also after the old one has expired.
func (r *Remote) Renew(ctx context.Context) (protocol.Cert, error) {
	return r.certificate(ctx, api.RenewPath, nil)
}

func (r *Remote) certificate(ctx context.Context, path string, body []byte) (protocol.Cert, error) {
	answer, err := post[api.Certificate](ctx, r, path, body)
	if err != nil {
		return protocol.Cert{}, err
	}
	cert, err := protocol.ParseCert(answer.Certificate)
	if err == nil {
		err = r.issuers.Verify(cert)
	}
	if err == nil && cert.Device != r.key.Public() {
		err = errors.New("it is for another device")
	}
	if err != nil {
		return protocol.Cert{}, fmt.Errorf("the arbiter sent a bad certificate: %w", err)
	}
	return cert, nil
}

// NewCode makes a code with which another device joins this one's account.
func (r *Remote) NewCode(ctx context.Context) (api.Code, error) {
	return post[api.Code](ctx, r, api.CodesPath, nil)
}

// SignOutEverywhere revokes every other device of this one's account.
func (r *Remote) SignOutEverywhere(ctx context.Context) (api.SignedOut, error) {
	return post[api.SignedOut](ctx, r, api.SignOutPath, nil)
}
