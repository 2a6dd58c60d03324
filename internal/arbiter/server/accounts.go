package server

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/protocol"
)

// revocationWindow is how far back each sweep looks. An older revocation has
// been seen by an earlier sweep, or when its device connected.
const revocationWindow = 3600 * clocks.Second

func (s *Server) listKeys(w http.ResponseWriter, _ *http.Request) {
	id, key := s.Key()
	writeJSON(w, http.StatusOK, api.KeyList{Keys: map[protocol.KeyID]protocol.HexBytes{id: key[:]}})
}

// join gives a device that has joined before its certificate again.
func (s *Server) join(c caller) error {
	request, err := readJSON[api.JoinRequest](c, maxSmallBody)
	switch {
	case err != nil:
		return err
	case c.device.Account != "" && request.Code != "":
		return refuse(http.StatusConflict, "this device already belongs to %q; the code was not used", c.device.Account)
	case c.device.Account != "" && (!request.Rename || request.Name == c.device.Account):
		return s.certify(c)
	}
	host := hostOf(c.RemoteAddr)
	refund := s.guard.failedJoins.take(host)
	if refund == nil {
		return tooMany("too many attempts to join from this address")
	}
	switch {
	case request.Code != "":
		c.device.Account, err = s.ledger.Redeem(request.Code, c.device.Key, ledger.Now())
	case c.device.Account != "":
		c.device.Account, err = request.Name, s.rename(c.device, request.Name)
	default:
		c.device.Account, err = request.Name, s.newAccount(c, request)
	}
	switch {
	case errors.Is(err, ledger.ErrBadCode):
		return refuse(http.StatusForbidden, "%v; make another with `pawnterm join --new-code` on a device of the account", err)
	case errors.Is(err, ledger.ErrNameTaken):
		return refuse(http.StatusConflict, "%v; choose another with --name or, if it is yours, join with --code from `pawnterm join --new-code` there", err)
	case errors.Is(err, ledger.ErrMixedName), errors.Is(err, ledger.ErrGuestMark):
		return refuse(http.StatusBadRequest, "%v; choose another with --name", err)
	case errors.Is(err, ledger.ErrFull):
		return refuse(http.StatusForbidden, "%v", err)
	case err != nil:
		return err
	}
	refund()
	s.log.Info("a device joined", "account", c.device.Account, "device", c.device.Key.Fingerprint())
	return s.certify(c)
}

func (s *Server) newAccount(c caller, request api.JoinRequest) error {
	if !s.isInvited(request.Invite) {
		return refuse(http.StatusForbidden, "a new account needs the right invite code; ask the operator, and give it with --invite")
	}
	if err := protocol.CheckName(request.Name); err != nil {
		return refuse(http.StatusBadRequest, "%v", err)
	}
	if host := hostOf(c.RemoteAddr); !host.IsLoopback() && !s.guard.newAccounts.allow(host) {
		return tooMany("too many new accounts from this address")
	}
	return s.ledger.NewAccount(request.Name, c.device.Key, ledger.Now())
}

// rename ends the account's connections, which come back at once under the new name.
func (s *Server) rename(asker ledger.Device, name string) error {
	if err := protocol.CheckName(name); err != nil {
		return refuse(http.StatusBadRequest, "%v", err)
	}
	if err := s.ledger.Rename(asker, name); err != nil {
		return err
	}
	s.log.Info("an account was renamed", "from", asker.Account, "to", name)
	s.rater.wake()
	devices, err := s.ledger.DevicesOf(name)
	s.hangUpOn(devices)
	return err
}

func (s *Server) certify(c caller) error {
	return answer(c, api.Certificate{Certificate: s.certificateFor(c.device).Bytes()})
}

func (s *Server) certificateFor(d ledger.Device) protocol.Cert {
	return protocol.Issue(s.referee.Key, s.referee.KeyID, d.Account, d.Key, protocol.UnixSecondsOf(time.Now()))
}

func (s *Server) newCode(c caller) error {
	code, err := s.ledger.NewCode(&c.device.Key, c.device.Account)
	if err != nil {
		return err
	}
	return answer(c, code)
}

// isInvited compares hashes, so the time taken says nothing of the code.
func (s *Server) isInvited(code string) bool {
	return !s.NeedsInvite() || hashOfInvite(code) == hashOfInvite(s.cfg.Invite)
}

func hashOfInvite(invite string) protocol.Hash {
	return protocol.Sum([]byte(strings.TrimSpace(invite)))
}

func (s *Server) signOut(c caller) error {
	revoked, err := s.ledger.SignOut(c.device, ledger.Now())
	if err != nil {
		return err
	}
	s.log.Info("an account signed out everywhere", "account", c.device.Account, "revoked", len(revoked))
	s.dropRevoked()
	return answer(c, api.SignedOut{Revoked: len(revoked)})
}

// dropRevoked asks the ledger, since the operator revokes from another process.
func (s *Server) dropRevoked() {
	revoked, err := s.ledger.RevokedSince(ledger.Now() - revocationWindow)
	if err != nil {
		s.log.Error("can't read the revocations", "err", err)
	}
	s.guard.revoked.Store(&revoked)
	s.hangUpOn(revoked)
}

func (s *Server) hangUpOn(devices []ledger.Device) {
	for _, device := range devices {
		for _, session := range s.sessions.of(device.Key) {
			session.hangUp()
		}
	}
}
