// Package server is the arbiter: it puts package referee behind TLS, on a disk
// and on a clock, and keeps the accounts, the lobby and the ratings.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	stdnet "net"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"pawnterm/internal/arbiter/hall"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

const (
	sweepInterval   = 250 * time.Millisecond
	shutdownTimeout = time.Second
)

// Config is all that an arbiter can be told.
type Config struct {
	Dir string
	// API and Page are where to serve. The server closes them. Page may be nil.
	API, Page stdnet.Listener
	// Title and Join are for the page: the hall's name and the API's address.
	Title, Join string
	// Invite, unless "", must be shown to make a new account.
	Invite string
	Limits Limits
	Log    *slog.Logger
}

// Server is a running arbiter.
type Server struct {
	cfg         Config
	log         *slog.Logger
	referee     referee.Config
	lock        *flock.Flock
	pageAddress string
	guestDoors  GuestDoors
	// archive is a second connection, for the long reads that must not stand in a game's way.
	ledger, archive *ledger.Ledger

	serving   context.Context //nolint:containedctx // the live connections' lifetime
	clock     *clock
	committer *committer
	registry  *registry
	sessions  *sessions
	lobby     *lobby
	calls     sync.Map // of *call, by token
	guard     *guard
	rater     *rater
	hall      *hall.Hall
	events    *eventRunner
}

// Open makes the key and the ledger if there are none. Only one server may use a home.
func Open(cfg Config) (_ *Server, err error) {
	s := &Server{
		cfg: cfg, log: cfg.Log, lock: flock.New(filepath.Join(cfg.Dir, "arbiter.lock")),
		sessions: &sessions{byKey: map[keys.Public][]*session{}}, lobby: newLobby(),
		guard: newGuard(cfg.Limits), rater: &rater{due: make(chan struct{}, 1)},
	}
	s.hall, s.pageAddress = hall.New(&pageSource{Server: s}), addressOfPage(cfg)
	s.events = newEventRunner(s)
	s.registry = &registry{Server: s, games: map[protocol.GameID]*liveGame{}}
	if s.ledger, err = ledger.Open(cfg.Dir); err != nil {
		return nil, err
	}
	if s.archive, err = ledger.Open(cfg.Dir); err != nil {
		return nil, errors.Join(err, s.ledger.Close())
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.close())
		}
	}()
	if locked, err := s.lock.TryLock(); !locked {
		return nil, errors.Join(fmt.Errorf("another arbiter is running in %s\nStop it, or choose another folder with --home", cfg.Dir), err)
	}
	key, err := s.ledger.Key()
	if err != nil {
		return nil, err
	}
	if err := s.rate(); err != nil {
		return nil, err
	}
	s.referee, s.clock = ledger.RefereeConfig(key), newClock()
	s.committer = newCommitter(s.ledger, s.clock)
	return s, nil
}

func (s *Server) close() error {
	return errors.Join(s.ledger.Close(), s.archive.Close(), s.lock.Close())
}

// Key is the one key that signs TLS, certificates, receipts and verdicts.
func (s *Server) Key() (protocol.KeyID, keys.Public) { return s.referee.KeyID, s.referee.Key.Public() }

// Serve runs until ctx ends or the disk fails, and then closes everything.
func (s *Server) Serve(ctx context.Context) error {
	// The connections must outlive ctx, or each game would see its players leave.
	ended := ctx.Done()
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	s.serving = ctx
	failure := make(chan error, 3)
	var background sync.WaitGroup
	background.Go(func() { every(ctx, beatInterval, s.clock.beat) })
	background.Go(func() { s.keepRatings(ctx) })
	background.Go(func() { every(ctx, sweepInterval, s.sweep) })
	background.Go(func() { every(ctx, eventInterval, s.events.tick) })
	go s.committer.run(func(err error) { failure <- err })

	public := s.httpServer(ctx, s.api())
	servers := []*http.Server{public}
	go func() { failure <- s.serveAPI(public) }()
	if s.cfg.Page != nil {
		background.Go(func() { every(ctx, hall.RefreshInterval, s.hall.Refresh) })
		page := s.httpServer(ctx, s.page())
		page.WriteTimeout, servers = requestTimeout, append(servers, page)
		go func() { failure <- page.Serve(s.guard.listener(s.cfg.Page, s.cfg.Limits.PageConnections)) }()
	}

	var err error
	select {
	case <-ended:
	case err = <-failure:
	}
	// The games stop first: players that are cut off from here on are not to be judged.
	s.registry.close()
	s.committer.close()
	stop()
	background.Wait()
	for _, server := range servers {
		shutDown(server)
	}
	return errors.Join(err, s.close())
}

func (s *Server) serveAPI(server *http.Server) error {
	tlsConfig, err := net.ArbiterTLS(s.referee.Key, nil)
	if err != nil {
		return err
	}
	// Anyone may read the keys; every other path asks for the device's.
	tlsConfig.ClientAuth, tlsConfig.VerifyConnection = tls.RequestClientCert, nil
	return server.Serve(tls.NewListener(s.guard.listener(s.cfg.API, s.cfg.Limits.Connections), tlsConfig))
}

func (s *Server) httpServer(ctx context.Context, handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		BaseContext:       func(stdnet.Listener) context.Context { return ctx },
		ConnContext:       markSurplus,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       s.cfg.Limits.RequestTime,
		IdleTimeout:       headerTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelDebug),
	}
}

func shutDown(server *http.Server) {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		_ = server.Close()
	}
}

// every calls work after each interval, until ctx ends.
func every(ctx context.Context, interval time.Duration, work func()) {
	for tick := time.Tick(interval); ; work() {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}

// sweep does all that is periodic, so that a connection needs no timer of its own.
func (s *Server) sweep() {
	if lost := s.clock.newlyLost(); lost > 0 {
		s.log.Warn("the arbiter stalled; no player is charged for it", "ms", lost)
	}
	s.sessions.sweep(s.clock.awake())
	s.registry.sweep()
	s.lobby.publish()
	s.guard.sweep()
	s.dropRevoked()
}
