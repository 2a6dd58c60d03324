package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/config"
	"pawnterm/keys"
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
