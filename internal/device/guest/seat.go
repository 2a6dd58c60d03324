package guest

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/bulkhead"
	"pawnterm/internal/config"
	"pawnterm/internal/device/bot"
	"pawnterm/internal/device/node"
	"pawnterm/internal/device/session"
	"pawnterm/internal/engine"
	"pawnterm/internal/store"
	"pawnterm/internal/view"
)

const (
	checkInterval = time.Second
	// quitPatience outlasts the node's own.
	quitPatience = 3 * time.Second
)

// seat is one guest's session, which outlasts the connections to it.
type seat struct {
	host      *Host
	id        seatID
	enrolment *config.Enrolment

	opened, closed chan struct{}
	failure        error // to open; it and the next two are set before opened is closed
	session        *session.Session
	games          *store.Store

	commands, reads *rate.Limiter
	full            atomic.Bool // its games take all their room
	hasQuit         atomic.Bool

	mu       sync.Mutex
	snapshot *view.Snapshot
	visit    *visit    // nil while the guest is away
	active   time.Time // of the last command, arrival or departure
	closing  bool
}

func newSeat(h *Host, id seatID, enrolment *config.Enrolment) *seat {
	return &seat{
		host: h, id: id, enrolment: enrolment, opened: make(chan struct{}), closed: make(chan struct{}),
		commands: h.Limits.Commands.Limiter(), reads: h.Limits.Reads.Limiter(), active: time.Now(),
	}
}

func (s *seat) run() {
	ctx, stop := context.WithCancel(s.host.ctx)
	defer stop()
	ctx = bulkhead.Within(ctx, func(err error) {
		s.host.Log.Error("a guest's session failed", "account", s.enrolment.Cert.User, "err", err)
		stop()
	})
	defer bulkhead.Catch(ctx)
	if s.failure = s.host.folders.take(s.id); s.failure != nil {
		close(s.opened)
		return
	}
	defer s.host.folders.giveBack(s.id)
	defer s.close()
	if s.open(ctx); s.failure == nil {
		s.end(s.attend(ctx))
	}
}

// open gives the session no way out but the arbiter, and no engine but the built-in one.
func (s *seat) open(ctx context.Context) {
	defer close(s.opened)
	s.failure = ErrBroken // if it panics
	home := config.Home{Dir: s.host.folders.path(s.id)}
	err := home.SaveEnrolment(s.enrolment)
	if err == nil {
		s.games, err = store.Open(home.Dir)
	}
	if err == nil {
		s.session, err = session.Open(ctx, session.Config{
			Device:   node.Config{Key: s.host.keyOf(s.id), Cert: s.enrolment.Cert, Issuers: s.enrolment.Issuers},
			Store:    s.games,
			Arbiter:  &client.Config{Enrolment: s.enrolment, Games: s.games},
			Opponent: &bot.Bot{Engine: engine.Builtin(rand.Uint64()), MoveTime: botMoveTime, Pace: botPace, Queue: s.host.bots},
		})
	}
	if err == nil {
		s.full.Store(s.host.folders.isFull(s.id))
		s.session.Observe(s.publish)
		var goal session.Goal
		if os.Remove(s.quitMark()) != nil {
			goal.Resume = &session.Resume{}
		}
		_ = s.session.Start(goal) // with nothing to resume, or a game that can't be, the guest starts in the lobby
	}
	s.failure = err
}

// quitMark is a file that says that the guest has quit, and so is not to be put back into its game.
func (s *seat) quitMark() string { return filepath.Join(s.host.folders.path(s.id), "quit") }

func (s *seat) close() {
	s.end(ErrBroken) // unless it has ended for a better reason
	if s.session != nil {
		s.session.Close()
	}
	if s.games != nil {
		_ = s.games.Close() // all is on the disk already
	}
}

// attend returns why the seat is to be closed, or nil if the guest has quit.
func (s *seat) attend(ctx context.Context) error {
	key := s.enrolment.Cert.Device
	for check := time.Tick(checkInterval); ; {
		select {
		case <-check:
		case <-s.session.Done():
			if s.hasQuit.Load() {
				return s.host.forGuest(os.WriteFile(s.quitMark(), nil, 0o600))
			}
			return s.whyStopped()
		case <-ctx.Done():
			return s.whyStopped()
		}
		switch {
		case s.host.Arbiter.IsRevoked(key):
			s.end(view.ErrGuestGone)
			s.leaveGame()
			return view.ErrGuestGone
		case s.hasLapsed():
			return view.ErrGuestIdle
		case s.host.folders.isFull(s.id) && !s.full.Swap(true):
			s.session.Submit(view.PauseEvent{}) // or it would bring games unasked
		}
	}
}

func (s *seat) whyStopped() error {
	if s.host.ctx.Err() != nil {
		return ErrClosed
	}
	if err := s.session.Err(); err != nil {
		return s.host.forGuest(err)
	}
	return ErrBroken
}

// leaveGame spares an opponent the wait for someone who will not be back.
func (s *seat) leaveGame() {
	s.session.Submit(view.Quit{})
	select {
	case <-s.session.Done():
	case <-time.After(quitPatience):
	}
}

func (s *seat) hasLapsed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.snapshot == nil {
		return false
	}
	t, e, here := s.snapshot.Table, s.snapshot.Event, s.visit != nil
	inEvent := e.Inside() && e.Phase != view.EventOver
	inGame := t != nil && !t.Done && !t.Solo && !t.Spectating
	if inGame && t.Ticking || inEvent && here {
		s.active = time.Now()
		return false
	}
	if here || inGame || inEvent { // a phone's screen locks between rounds
		return time.Since(s.active) > s.host.Limits.Idle
	}
	return time.Since(s.active) > s.host.Limits.Away
}

// publish runs on the node's goroutine.
func (s *seat) publish(snapshot *view.Snapshot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.snapshot = snapshot; s.visit != nil {
		for _, see := range s.visit.observers {
			see(snapshot)
		}
	}
}

// attach returns nil if the seat is closing.
func (s *seat) attach(token string) *visit {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing {
		return nil
	}
	s.detach(view.ErrSeatMoved)
	s.visit = &visit{seat: s, token: token, input: s.host.Limits.InputBytes.Limiter(), done: make(chan struct{})}
	return s.visit
}

// detach ends the visit, if there is one. The caller holds mu.
func (s *seat) detach(why error) {
	if v := s.visit; v != nil {
		v.err, v.observers = why, nil
		close(v.done)
	}
	s.visit, s.active = nil, time.Now()
}

func (s *seat) end(why error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closing = true
	s.detach(why)
}
