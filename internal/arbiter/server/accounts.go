package server

import (
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"time"
	"unicode"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/store"
	"pawnterm/keys"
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
	case c.device.Account != "":
		return s.certify(c)
	}
	host := hostOf(c.RemoteAddr)
	if !s.guard.failedJoins.allow(host) {
		return tooMany("too many attempts to join from this address")
	}
	if request.Code != "" {
		c.device.Account, err = s.ledger.Redeem(hashOfCode(request.Code), c.device.Key, wallNow())
	} else {
		c.device.Account, err = request.Name, s.newAccount(c, request)
	}
	switch {
	case errors.Is(err, store.ErrBadCode):
		return refuse(http.StatusForbidden, "%v; make another with `pawnterm join --new-code` on a device of the account", err)
	case errors.Is(err, store.ErrNameTaken):
		return refuse(http.StatusConflict, "%v; choose another with --name or, if it is yours, join with --code from `pawnterm join --new-code` there", err)
	case errors.Is(err, store.ErrMixedName):
		return refuse(http.StatusBadRequest, "%v; choose another with --name", err)
	case errors.Is(err, store.ErrFull):
		return refuse(http.StatusForbidden, "%v", err)
	case err != nil:
		return err
	}
	s.guard.failedJoins.refund(host)
	s.log.Info("a device joined", "account", c.device.Account, "device", c.device.Key.Fingerprint())
	return s.certify(c)
}

func (s *Server) newAccount(c caller, request api.JoinRequest) error {
	// Hashes are compared, so the time taken says nothing of the code.
	if s.cfg.Invite != "" && hashOfInvite(request.Invite) != hashOfInvite(s.cfg.Invite) {
		return refuse(http.StatusForbidden, "a new account needs the right invite code; ask the operator, and give it with --invite")
	}
	if err := protocol.CheckName(request.Name); err != nil {
		return refuse(http.StatusBadRequest, "%v", err)
	}
	if host := hostOf(c.RemoteAddr); !host.IsLoopback() && !s.guard.newAccounts.allow(host) {
		return tooMany("too many new accounts from this address")
	}
	return s.ledger.NewAccount(request.Name, c.device.Key, wallNow())
}

func (s *Server) certify(c caller) error {
	cert := protocol.Issue(s.referee.Key, s.referee.KeyID, c.device.Account, c.device.Key, protocol.UnixSeconds(time.Now().Unix()))
	return answer(c, api.Certificate{Certificate: cert.Bytes()})
}

func (s *Server) newCode(c caller) error {
	code, err := codeFor(&c.device.Key, s.ledger, c.device.Account)
	if err != nil {
		return err
	}
	return answer(c, code)
}

// NewCode makes an account's one-time code, of 60 bits, in place of any other.
func NewCode(ledger *store.Ledger, account string) (api.Code, error) {
	return codeFor(nil, ledger, account)
}

func codeFor(asker *keys.Public, ledger *store.Ledger, account string) (api.Code, error) {
	letters := rand.Text()
	code := api.Code{Code: letters[:4] + "-" + letters[4:8] + "-" + letters[8:12], Expires: time.Now().Add(codeLifetime).Truncate(time.Second)}
	return code, ledger.SetCode(asker, account, hashOfCode(code.Code), clocks.Millis(code.Expires.UnixMilli()))
}

// hashOfCode minds neither case nor separators. Codes are base 32, so a 0, a 1
// or an 8 can only be a misread letter.
func hashOfCode(code string) protocol.Hash {
	letters := strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, code)
	return protocol.Sum([]byte(strings.NewReplacer("0", "O", "1", "I", "8", "B").Replace(letters)))
}

func hashOfInvite(invite string) protocol.Hash {
	return protocol.Sum([]byte(strings.TrimSpace(invite)))
}

func (s *Server) signOut(c caller) error {
	revoked, err := s.ledger.SignOut(c.device, wallNow())
	if err != nil {
		return err
	}
	s.log.Info("an account signed out everywhere", "account", c.device.Account, "revoked", len(revoked))
	s.dropRevoked()
	return answer(c, api.SignedOut{Revoked: len(revoked)})
}

// dropRevoked asks the ledger, since the operator revokes from another process.
func (s *Server) dropRevoked() {
	revoked, err := s.ledger.RevokedSince(wallNow() - revocationWindow)
	if err != nil {
		s.log.Error("can't read the revocations", "err", err)
	}
	for _, device := range revoked {
		for _, session := range s.sessions.of(device.Key) {
			session.hangUp()
		}
	}
}
