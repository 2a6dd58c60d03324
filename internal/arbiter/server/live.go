package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/bulkhead"
	"pawnterm/protocol"
)

const (
	// A message counts as one more for each of these bytes, and a new start, which
	// may have a whole game sent back, as restartCost more.
	bytesPerMessage = 2048
	restartCost     = 50
	maxPause        = time.Second
)

func (s *Server) live(c caller) error {
	limits := s.cfg.Limits
	release := s.guard.sessions.Take(c.device.Key, limits.Connections, limits.SessionsPerDevice)
	if release == nil {
		return tooMany("this device has %d live connections, which is the limit", limits.SessionsPerDevice)
	}
	conn, err := websocket.Accept(smallBuffers{c.w}, c.Request, nil)
	if err != nil {
		release()
		return nil //nolint:nilerr // Accept has answered
	}
	conn.SetReadLimit(limits.BodyBytes)
	session := &session{
		id:     api.MemberIDOf(c.device.Key, c.URL.Query().Get("instance")),
		device: c.device, conn: conn, games: map[*liveGame]bool{},
	}
	session.ctx, session.hangUp = context.WithCancel(s.serving)
	context.AfterFunc(session.ctx, func() { _ = conn.CloseNow() })
	session.heard.Store(int64(s.clock.awake()))
	s.sessions.add(session)
	// By returning, the handler lets go of the request and of the stack that the handshake grew.
	go func() {
		defer release()
		s.end(session, bulkhead.Try(func() error { return s.listen(session) }))
	}()
	return nil
}

func (s *Server) end(session *session, cause error) {
	s.log.Debug("a connection ended", "account", session.device.Account, "cause", cause)
	session.hangUp()
	s.sessions.remove(session)
	s.lobby.leave(session)
	silent := s.clock.awake() - clocks.Millis(session.heard.Load())
	for _, g := range session.following() {
		g.disconnect(session, silent)
	}
}

func (s *Server) listen(session *session) error {
	pace := s.cfg.Limits.Messages.Limiter()
	for {
		_, data, err := session.conn.Read(context.Background())
		if err != nil {
			return err
		}
		session.heard.Store(int64(s.clock.awake()))
		var message api.Up
		if err := json.Unmarshal(data, &message); err != nil {
			_ = session.conn.Close(websocket.StatusInvalidFramePayloadData, "that is not a message of the live API")
			return fmt.Errorf("unreadable message: %w", err)
		}
		cost := 1 + len(data)/bytesPerMessage
		if message.Presence != nil {
			s.lobby.enter(session, *message.Presence)
		}
		if message.Event != nil {
			s.events.hear(session, *message.Event)
		}
		if message.Game != nil {
			if err := s.gameMessage(session, *message.Game); err != nil {
				return err
			}
			if message.Game.Genesis != nil {
				cost += restartCost
			}
		}
		// To cut a busy player off could cost it the game; it only has to wait.
		for wait := pace.ReserveN(time.Now(), min(cost, pace.Burst())).Delay(); wait > 0 && session.ctx.Err() == nil; wait -= maxPause {
			time.Sleep(min(wait, maxPause))
			session.heard.Store(int64(s.clock.awake()))
		}
	}
}

// gameMessage fails if the connection must start afresh: a message that was skipped
// for a passing cause would leave a gap behind it.
func (s *Server) gameMessage(session *session, m protocol.ToArbiter) error {
	err := onOwnStack(func() error {
		return s.registry.withGame(session.ctx, anchorAccess(session.device, m), func(g *liveGame) { g.receive(session, m) })
	})
	if err == nil || session.ctx.Err() != nil {
		return err
	}
	refusal := s.refusalFor(err)
	if refusal.Status >= http.StatusInternalServerError {
		return err
	}
	// A message without a genesis may have been meant for the connection before this one.
	refused := m.Genesis != nil || !errors.Is(err, errNotYours)
	session.send(encode(api.Down{Game: &protocol.FromArbiter{Game: m.Game, Side: m.Side, Error: refusal.Reason, Refused: refused}}))
	return nil
}
