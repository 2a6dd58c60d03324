package server

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	stdnet "net"
	"net/http"
	"slices"
	"time"

	"github.com/coder/websocket"

	"pawnterm/internal/arbiter/api"
	"pawnterm/keys"
)

const (
	ringTimeout = 4 * time.Second
	// relayBuffer holds any frame of a link.
	relayBuffer = 4 << 10
)

// call is a relay that waits for its callee.
type call struct {
	callee   keys.Public
	answered chan stdnet.Conn // unbuffered: a leg is handed over or stays with its handler
	ended    context.Context  //nolint:containedctx // the caller's request
}

// relay joins two connections into one link. The devices run their own TLS
// through it, so the arbiter sees only lengths and times.
func (s *Server) relay(c caller) error {
	if token := c.URL.Query().Get("token"); token != "" {
		return s.pickUp(c, token)
	}
	release := s.guard.relays.Take(c.device.Key, s.cfg.Limits.Connections, s.cfg.Limits.RelaysPerDevice)
	if release == nil {
		return tooMany("this device has opened %d relayed links, which is the limit", s.cfg.Limits.RelaysPerDevice)
	}
	defer release()
	from := api.MemberIDOf(c.device.Key, c.URL.Query().Get("instance"))
	callee := s.findCallee(c, from)
	if callee == nil {
		return refuse(http.StatusNotFound, "that player is not connected to the arbiter")
	}
	token, ringing := rand.Text(), &call{callee.device.Key, make(chan stdnet.Conn), c.Context()}
	s.calls.Store(token, ringing)
	defer s.calls.Delete(token)
	callee.send(encode(api.Down{Call: &api.Call{Token: token, From: from}}))

	select {
	case theirs := <-ringing.answered:
		defer theirs.Close()
		if conn, err := websocket.Accept(c.w, c.Request, nil); err == nil { // else Accept has answered
			s.splice(c.Context(), api.Stream(conn), theirs)
		}
		return nil
	case <-time.After(ringTimeout):
	case <-c.Context().Done():
	}
	return refuse(http.StatusRequestTimeout, "that player did not answer")
}

// findCallee falls back on the key, since a program that restarts has a new id.
func (s *Server) findCallee(c caller, from api.MemberID) *session {
	to := api.MemberID(c.URL.Query().Get("to"))
	key, err := hex.DecodeString(c.URL.Query().Get("key"))
	if err != nil || len(key) != len(keys.Public{}) {
		return s.lobby.find(to)
	}
	var newest *session
	for _, session := range slices.Backward(s.sessions.of(keys.Public(key))) {
		if session.id == to {
			return session
		}
		if newest == nil && session.id != from {
			newest = session
		}
	}
	return newest
}

func (s *Server) pickUp(c caller, token string) error {
	waiting, _ := s.calls.LoadAndDelete(token)
	ringing, found := waiting.(*call)
	if !found || ringing.callee != c.device.Key {
		return refuse(http.StatusNotFound, "nobody waits for this device with that token")
	}
	conn, err := websocket.Accept(c.w, c.Request, nil)
	if err != nil {
		return nil //nolint:nilerr // Accept has answered
	}
	leg := api.Stream(conn)
	select {
	case ringing.answered <- leg:
	case <-ringing.ended.Done():
		_ = leg.Close()
	}
	return nil
}

// splice returns when either leg ends.
func (s *Server) splice(ctx context.Context, a, b stdnet.Conn) {
	ctx, end := context.WithCancel(ctx)
	defer a.Close()
	pump := func(from, to stdnet.Conn) {
		defer end()
		pace := s.cfg.Limits.RelayBytes.Limiter()
		buffer := make([]byte, relayBuffer)
		for {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			if _, err := to.Write(buffer[:n]); err != nil || pace.WaitN(ctx, n) != nil {
				return
			}
		}
	}
	go pump(a, b)
	go pump(b, a)
	<-ctx.Done()
}
