package server

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/coder/websocket"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/internal/arbiter/referee"
	"pawnterm/keys"
)

// session is one live connection.
type session struct {
	id     api.MemberID
	device ledger.Device
	conn   *websocket.Conn
	ctx    context.Context //nolint:containedctx // the connection's lifetime
	hangUp context.CancelFunc
	// heard and spoke are readings of clock.awake.
	heard atomic.Int64
	spoke clocks.Millis
	said  atomic.Bool // since the last sweep

	mu      sync.Mutex
	queue   [][]byte
	queued  int // bytes
	writing bool
	games   map[*liveGame]bool
}

func encode(message api.Down) []byte {
	data, _ := json.Marshal(message) // it holds nothing that can fail
	return data
}

// send never blocks. A device that stops reading is cut off, and catches up when it is back.
func (s *session) send(message []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.queued > api.MaxFromArbiter || s.ctx.Err() != nil {
		s.hangUp()
		return
	}
	s.said.Store(true)
	s.queue, s.queued = append(s.queue, message), s.queued+len(message)
	if !s.writing {
		s.writing = true
		go s.write()
	}
}

// write lives only while there is something to write, which halves a hall's goroutines.
func (s *session) write() {
	for sent := 0; ; {
		s.mu.Lock()
		batch := s.queue
		s.queue, s.queued, s.writing = nil, s.queued-sent, len(batch) > 0
		s.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		sent = 0
		for _, message := range batch {
			if s.conn.Write(context.Background(), websocket.MessageText, message) != nil {
				s.hangUp()
				return
			}
			sent += len(message)
		}
	}
}

func (s *session) follow(g *liveGame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.games[g] = true
}

func (s *session) forget(g *liveGame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.games, g)
}

func (s *session) following() []*liveGame {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.games))
}

// sessions holds every live connection.
type sessions struct {
	mu    sync.Mutex
	byKey map[keys.Public][]*session
}

// add hangs up on the same program's earlier connection, which it has given up.
func (all *sessions) add(s *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, earlier := range all.byKey[s.device.Key] {
		if earlier.id == s.id {
			earlier.hangUp()
		}
	}
	all.byKey[s.device.Key] = append(all.byKey[s.device.Key], s)
}

func (all *sessions) remove(s *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	key := s.device.Key
	if all.byKey[key] = slices.DeleteFunc(all.byKey[key], func(other *session) bool { return other == s }); len(all.byKey[key]) == 0 {
		delete(all.byKey, key)
	}
}

// of lists a device's connections, oldest first.
func (all *sessions) of(key keys.Public) []*session {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Clone(all.byKey[key])
}

// sweep drops the half-dead connections and keeps the quiet ones alive.
func (all *sessions) sweep(awake clocks.Millis) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, list := range all.byKey {
		for _, s := range list {
			switch {
			case awake-clocks.Millis(s.heard.Load()) > referee.SilenceLimit:
				s.hangUp()
			case s.said.Swap(false):
				s.spoke = awake
			case awake-s.spoke >= clocks.MillisOf(api.KeepAlive-2*sweepInterval):
				s.send([]byte("{}"))
			}
		}
	}
}
