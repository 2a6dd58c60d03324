package server

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/testkit/crowd"
	"pawnterm/net"
	"pawnterm/protocol"
)

func (v *venue) tryJoin(request api.JoinRequest) error {
	return errOf(crowd.Join(v.Context(), v.at, request))
}

func TestNameBelongsToItsFirstDevice(t *testing.T) {
	v := newVenue(t)
	if found := ok(client.Identify(t.Context(), v.at.Address, crowd.NewKey())); found != v.at {
		t.Errorf("identified %v, want %v", found, v.at)
	}
	ada := v.player("Ada")
	for _, name := range []string{"Ada", "ada", "Ａda"} {
		v.wantStatus(http.StatusConflict, v.tryJoin(api.JoinRequest{Name: name}))
	}
	v.wantStatus(http.StatusBadRequest, v.tryJoin(api.JoinRequest{Name: "\x1b[2J"}))
	if again := ok(client.Join(t.Context(), v.at, ada.Key, api.JoinRequest{Name: "bo"})); again.Cert.User != "Ada" {
		t.Errorf("one key has a second name, %q", again.Cert.User)
	}
}

func TestCodeWorksOnce(t *testing.T) {
	v := newVenue(t, func(c *Config) { c.Invite = "open sesame" })
	v.wantStatus(http.StatusForbidden, v.tryJoin(api.JoinRequest{Name: "ada"}))
	ada := ok(crowd.Join(t.Context(), v.at, api.JoinRequest{Name: "ada", Invite: " open sesame\n"}))
	code := ok(ada.Remote.NewCode(t.Context())).Code
	typed := strings.ToLower(strings.ReplaceAll(code, "-", " "))
	if laptop := ok(crowd.Join(t.Context(), v.at, api.JoinRequest{Code: typed})); laptop.Enrolment.Cert.User != "ada" {
		t.Errorf("the code led to %q", laptop.Enrolment.Cert.User)
	}
	v.wantStatus(http.StatusForbidden, v.tryJoin(api.JoinRequest{Code: code}))

	late := ok(v.ledger.NewCode(nil, "ada"))
	if _, err := v.ledger.Redeem(late.Code, crowd.NewKey().Public(), ledger.Now()+601_000); !errors.Is(err, ledger.ErrBadCode) {
		t.Errorf("an expired code: %v", err)
	}
}

func TestSignOutEverywhereCutsOffTheOthers(t *testing.T) {
	v := newVenue(t)
	ada := v.player("ada")
	stolen := ok(crowd.Join(t.Context(), v.at, api.JoinRequest{Code: ok(ada.Remote.NewCode(t.Context())).Code}))
	spare := ok(stolen.Remote.NewCode(t.Context())).Code
	down := make(chan error, 4)
	v.connect(stolen, client.Events{Down: func(err error) { down <- err }})

	if done := ok(ada.Remote.SignOutEverywhere(t.Context())); done.Revoked != 1 {
		t.Errorf("revoked %d devices", done.Revoked)
	}
	_ = next(t, down) // the connection is lost
	v.wantStatus(http.StatusForbidden, next(t, down))
	v.wantStatus(http.StatusForbidden, errOf(stolen.Remote.Renew(t.Context())))
	v.wantStatus(http.StatusForbidden, errOf(stolen.Remote.SignOutEverywhere(t.Context())))
	v.wantStatus(http.StatusForbidden, errOf(client.Join(t.Context(), v.at, stolen.Key, api.JoinRequest{Name: "eve"})))
	v.wantStatus(http.StatusForbidden, v.tryJoin(api.JoinRequest{Code: spare}))
	ok(ada.Remote.Renew(t.Context()))
}

func TestOperatorRevokesBesideTheRunningServer(t *testing.T) {
	v := newVenue(t)
	down := make(chan error, 4)
	v.connect(v.player("ada"), client.Events{Down: func(err error) { down <- err }})
	l := ok(ledger.Open(v.cfg.Dir))
	defer l.Close()
	ok(l.Revoke("ada", ledger.Now()))
	_ = next(t, down) // the connection is lost
	v.wantStatus(http.StatusForbidden, next(t, down))
}

func TestExpiredCertificateIsRenewedSilently(t *testing.T) {
	v := newVenue(t)
	ada := v.player("ada")
	now := protocol.UnixSeconds(time.Now().Unix())
	ada.Enrolment.Cert = protocol.Issue(v.referee.Key, v.at.KeyID, "ada", ada.Key.Public(), now-2*protocol.CertLifetime)
	renewed := make(chan protocol.Cert, 1)
	v.connect(ada, client.Events{Renewed: func(cert protocol.Cert) { renewed <- cert }})
	if err := ada.Enrolment.Issuers.CheckRated(next(t, renewed), now); err != nil {
		t.Error(err)
	}
}

func TestAnotherKeyAtThePinnedAddressIsRefused(t *testing.T) {
	v := newVenue(t)
	ada := v.player("ada")
	ada.Enrolment.Issuers[v.at.KeyID] = crowd.NewKey().Public()
	_, err := ok(client.NewRemote(ada.Enrolment, ada.Key)).NewCode(t.Context())
	if _, wrong := errors.AsType[*net.WrongKeyError](err); !wrong {
		t.Errorf("got %v", err)
	}
}

func TestOneServerAHome(t *testing.T) {
	v := newVenue(t)
	if _, err := Open(v.cfg); err == nil || !strings.Contains(err.Error(), "another arbiter") {
		t.Errorf("got %v", err)
	}
}
