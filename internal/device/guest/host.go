// Package guest runs a session for each person who plays at an arbiter without a program of their own.
package guest

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"log/slog"
	"sync"
	"time"

	"pawnterm/internal/bulkhead"
	"pawnterm/internal/config"
	"pawnterm/internal/device/bot"
	"pawnterm/internal/view"
	"pawnterm/keys"
	"pawnterm/protocol"
)

// Arbiter is the server in whose process the guests play.
type Arbiter interface {
	Secret(purpose string) [32]byte
	Issuers() protocol.Issuers
	NeedsInvite() bool
	AdmitGuest(view.Arrival, keys.Public) error
	EnrolGuest(keys.Public) (*config.Enrolment, error)
	IsRevoked(keys.Public) bool
}

// Config is all that a host is given.
type Config struct {
	Arbiter Arbiter
	Dir     string // for the guests' games, and nothing else
	Limits  Limits
	Log     *slog.Logger
}

// Host is a view.GuestHost.
type Host struct {
	Config
	bots    *bot.Queue
	folders *folders

	reading   sync.Mutex
	readShare *bulkhead.Share

	ctx     context.Context //nolint:containedctx // it lasts as long as the host
	stop    context.CancelFunc
	running sync.WaitGroup

	mu    sync.Mutex
	seats map[seatID]*seat
}

// seatID follows from a guest's pass and the arbiter's key. It names the guest's folder and its downloads.
type seatID string

const seatIDBytes = 10

// Open takes guests until Close.
func Open(cfg Config) (*Host, error) {
	folders, err := openFolders(cfg.Dir, cfg.Limits)
	if err != nil {
		return nil, err
	}
	h := &Host{Config: cfg, bots: bot.NewQueue(cfg.Limits.BotShare), folders: folders, seats: map[seatID]*seat{}}
	h.readShare = bulkhead.NewShare(cfg.Limits.ReadShare, time.Second)
	h.ctx, h.stop = context.WithCancel(context.Background())
	h.running.Go(h.forgetOldGames)
	return h, nil
}

// Close ends every visit. Games in progress stay open, and go on when their guests return.
func (h *Host) Close() {
	h.mu.Lock()
	h.stop()
	h.mu.Unlock()
	h.running.Wait()
}

func (h *Host) idOf(pass view.GuestPass) seatID {
	purpose := "guest token " + pass.Token
	if pass.SSHKey != nil {
		purpose = "guest ssh key " + string(pass.SSHKey)
	}
	secret := h.Arbiter.Secret(purpose)
	return seatID(hex.EncodeToString(secret[:seatIDBytes]))
}

func (h *Host) keyOf(id seatID) *keys.Private {
	return keys.FromSeed(h.Arbiter.Secret("guest device key " + string(id)))
}

// NeedsInvite implements view.GuestHost.
func (h *Host) NeedsInvite() bool { return h.Arbiter.NeedsInvite() }

// Arrive implements view.GuestHost.
func (h *Host) Arrive(arrival view.Arrival) (view.Visit, error) {
	pass := view.GuestPass{SSHKey: arrival.SSHKey}
	if pass.SSHKey == nil {
		pass.Token = rand.Text()
	}
	h.mu.Lock()
	full := len(h.seats) >= h.Limits.Seats
	h.mu.Unlock()
	if full || !h.folders.hasRoom() { // before a name is spent
		return nil, ErrFull
	}
	if err := h.Arbiter.AdmitGuest(arrival, h.keyOf(h.idOf(pass)).Public()); err != nil {
		return nil, h.forGuest(err)
	}
	return h.Return(pass)
}

// Return implements view.GuestHost.
func (h *Host) Return(pass view.GuestPass) (view.Visit, error) {
	id := h.idOf(pass)
	for {
		enrolment, err := h.Arbiter.EnrolGuest(h.keyOf(id).Public())
		if err != nil {
			return nil, h.forGuest(err)
		}
		s, err := h.seatOf(id, enrolment)
		if err != nil {
			return nil, err
		}
		if <-s.opened; s.failure != nil {
			return nil, h.forGuest(s.failure)
		}
		if v := s.attach(pass.Token); v != nil {
			return v, nil
		}
		<-s.closed // it was just closing
	}
}

func (h *Host) seatOf(id seatID, enrolment *config.Enrolment) (*seat, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch s := h.seats[id]; {
	case h.ctx.Err() != nil:
		return nil, ErrClosed
	case s != nil:
		return s, nil
	case len(h.seats) >= h.Limits.Seats:
		return nil, ErrFull
	}
	s := newSeat(h, id, enrolment)
	h.seats[id] = s
	h.running.Go(func() {
		s.run()
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.seats, id)
		close(s.closed)
	})
	return s, nil
}

// forGuest keeps the host's own troubles, such as its paths, for the log.
func (h *Host) forGuest(err error) error {
	if _, polite := errors.AsType[view.GuestRefusal](err); polite || err == nil {
		return err
	}
	h.Log.Error("a guest could not be served", "err", err)
	return ErrBroken
}
