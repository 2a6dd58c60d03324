package server

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/config"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/protocol"
)

// guestNameCells leaves room for the mark and a number wherever a name is shown whole.
const guestNameCells = 20

// GuestDoors are the ways in for guests.
type GuestDoors struct {
	SSH string // the command, for the page to show
	// Pages are served on the page's address, by pattern.
	Pages map[string]http.Handler
}

// OpenToGuests must come before Serve.
func (s *Server) OpenToGuests(doors GuestDoors) { s.guestDoors = doors }

// Secret follows from the arbiter's key and a purpose, so it lasts and needs no file.
func (s *Server) Secret(purpose string) [32]byte {
	mac := hmac.New(sha256.New, s.referee.Key.Ed25519().Seed())
	mac.Write([]byte(purpose))
	return [32]byte(mac.Sum(nil))
}

// NeedsInvite says that a new account takes a code.
func (s *Server) NeedsInvite() bool { return s.cfg.Invite != "" }

// AdmitGuest gives a new guest's key an account, within the limits that hold for any other.
func (s *Server) AdmitGuest(arrival view.Arrival, key keys.Public) error {
	from, name := hostOf(arrival.From), view.CleanLine(arrival.Name)
	refund := s.guard.failedJoins.take(from)
	if refund == nil {
		return view.GuestRefusal("There were too many wrong codes from your address. Please try again in a minute.")
	}
	invited := s.isInvited(arrival.Invite)
	if invited || arrival.Invite == "" {
		refund()
	}
	if !invited {
		return view.ErrGuestInvite
	}
	if err := protocol.CheckName(name); err != nil {
		return fmt.Errorf("%w (%w)", view.ErrGuestName, err)
	}
	if protocol.Printable(name, guestNameCells) != protocol.Printable(name, protocol.MaxName) || len(view.GuestMark+name+"999") > protocol.MaxName {
		return fmt.Errorf("%w (it may have up to %d letters)", view.ErrGuestName, guestNameCells)
	}
	if !from.IsLoopback() && !s.guard.newAccounts.allow(from) {
		return view.GuestRefusal("Many guests have just come from your address. Please try again in a minute.")
	}
	switch account, err := s.ledger.NewGuest(name, key, ledger.Now()); {
	case errors.Is(err, ledger.ErrNameTaken):
		return fmt.Errorf("%w %w", view.GuestRefusal("That name, or one that looks the same, is a member's."), view.ErrGuestName)
	case errors.Is(err, ledger.ErrMixedName), errors.Is(err, ledger.ErrGuestMark):
		return fmt.Errorf("%w (%w)", view.ErrGuestName, err)
	case errors.Is(err, ledger.ErrFull):
		return view.GuestRefusal("Sorry, this hall can take no more guests.")
	case err != nil:
		return err
	default:
		s.log.Info("a guest arrived", "account", account, "from", from)
		return nil
	}
}

// EnrolGuest certifies a guest afresh, for a session in this process.
func (s *Server) EnrolGuest(key keys.Public) (*config.Enrolment, error) {
	switch device, err := s.ledger.Device(key); {
	case err != nil:
		return nil, err
	case device.Account == "":
		return nil, view.ErrNoSeat
	case device.Revoked != 0:
		return nil, view.ErrGuestGone
	default:
		return &config.Enrolment{Address: ownAddress(s.cfg.API), Issuers: s.Issuers(), Cert: s.certificateFor(device)}, nil
	}
}

// Issuers trusts this arbiter alone.
func (s *Server) Issuers() protocol.Issuers { return s.referee.Issuers() }

// IsRevoked knows of the last hour. EnrolGuest refuses a key that was revoked before.
func (s *Server) IsRevoked(key keys.Public) bool {
	revoked := s.guard.revoked.Load()
	return revoked != nil && slices.ContainsFunc(*revoked, func(d ledger.Device) bool { return d.Key == key })
}
