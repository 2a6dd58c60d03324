// Package session is one user's run as a value: a node with its links, its arbiter,
// its built-in opponent and its series of games. Everything is passed in and nothing
// is global, so one process can host many sessions, each behind any front end.
package session

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"

	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/bulkhead"
	"pawnterm/internal/device/bot"
	"pawnterm/internal/device/node"
	"pawnterm/internal/view"
	"pawnterm/net"
)

// Config is all that a session is given. It needs only Device and Store,
// and has no way to other devices but those named here.
type Config struct {
	// Device is who plays. The session adds Random, and what follows from the fields below.
	Device node.Config
	Store  node.Store

	LAN *LAN
	// Arbiter needs only its Enrolment, Home and Games.
	Arbiter *client.Config
	// Pipe opens the one link of a session that has no LAN.
	Pipe func(context.Context, net.Handler) (net.Link, error)
	// Unlisted keeps a spectator out of other people's lobbies.
	Unlisted bool

	// Opponent plays the other side of solo games, and Player plays ours.
	Opponent, Player *bot.Bot
	// NoLobby ends the session when what it was started for has failed.
	NoLobby bool
}

// Session is a view.Device. Observe it before Start to miss no snapshot.
type Session struct {
	*node.Runner
	cfg   Config
	links links

	ctx     context.Context //nolint:containedctx // it lasts as long as the session
	stop    context.CancelCauseFunc
	running sync.WaitGroup
}

// failure tells the session's own error from its caller's reason to stop it.
type failure struct{ error }

// Open connects a session, which runs from Start until it quits, fails, or ctx ends.
// Only quitting leaves a game; otherwise it stays open to resume.
func Open(ctx context.Context, cfg Config) (*Session, error) {
	s := &Session{Runner: node.NewRunner(), cfg: cfg}
	s.ctx, s.stop = context.WithCancelCause(ctx)
	if err := s.links.open(s.ctx, &cfg, s.Runner); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Start runs the node, and returns the error of the goal's first step.
func (s *Session) Start(goal Goal) error {
	device := s.links.describe(s.cfg.Device)
	if device.Random = rand.Reader; s.cfg.Opponent != nil {
		device.Bot = &opponent{session: s, key: opponentKey(device.Key), stop: func() {}}
	}
	s.spawn(func() { s.Run(s.ctx, device, s.cfg.Store, s.links.network(s.cfg.Unlisted)) })
	if s.cfg.Player != nil {
		s.spawn(func() { s.fail(s.cfg.Player.Run(s.ctx, s.Runner)) })
	}
	if !s.cfg.NoLobby {
		s.spawn(s.keepScore)
	}
	if s.links.pipe != nil {
		s.spawn(s.followPipe)
	}
	if err := s.begin(goal); err != nil {
		return err
	}
	s.spawn(func() { s.supervise(goal) })
	return nil
}

func (s *Session) spawn(work func()) { s.running.Go(bulkhead.Guarded(s.ctx, work)) }

// keepScore reads the whole collection, so it stays off the node's goroutine.
func (s *Session) keepScore() {
	finished := -1
	for snapshot := range s.Latest(s.ctx) {
		if snapshot.Finished != finished {
			finished = snapshot.Finished
			if scores, err := s.cfg.Store.Scores(); err == nil { // a lobby without scores still serves
				s.Post(node.Scored(scores))
			}
		}
	}
}

func (s *Session) fail(err error) {
	if err != nil {
		s.stop(failure{err})
	}
}

// Err is why the session has stopped by itself, or nil.
func (s *Session) Err() error {
	failed, _ := errors.AsType[failure](context.Cause(s.ctx))
	return failed.error
}

// Stopped is closed when the session has failed or was told to stop, but not by a Quit.
func (s *Session) Stopped() <-chan struct{} { return s.ctx.Done() }

// Close stops the session and frees all that it opened. The store and the engines are the caller's.
func (s *Session) Close() {
	s.stop(nil)
	s.running.Wait()
	s.Discard()
	for _, closeLink := range slices.Backward(s.links.closers) {
		closeLink()
	}
}

var _ view.Device = (*Session)(nil)
