package crowd

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/client"
	"pawnterm/internal/testkit/gametest"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

// match is one scripted game. Each move but the first goes with the ACK before
// it, so the move of ply n is its player's record n.
type match struct {
	crowd   *Crowd
	genesis *protocol.Genesis
	chains  [2][][]byte
	plies   int

	mu         sync.Mutex
	seats      [2]*seat
	start      time.Time
	anchoredAt map[protocol.Seq]time.Time // by ply
}

type seat struct {
	*Player
	match   *match
	side    protocol.Side
	client  *client.Client
	greeted chan struct{}
	greet   sync.Once

	held     [3]protocol.Seq
	receipts [][]byte
	answered bool         // on this connection
	sent     protocol.Seq // of our records, on this connection
	planned  protocol.Seq
	anchored time.Time // of the move that waits for its receipt
}

// script signs random games until one lasts long enough.
func (m *match) script(seed uint64, plies int, think clocks.Millis) error {
	white, black := m.seats[protocol.White], m.seats[protocol.Black]
	rng := rand.New(rand.NewPCG(seed, 0))
	for range 100 {
		g := NewGame(white.Player, black.Player, Terms(protocol.TimeControl{Initial: 180 * clocks.Second, Increment: 2 * clocks.Second}, protocol.Online))
		b := &gametest.Builder{Game: g, Keys: [3]*keys.Private{white.Key, black.Key}}
		for tries := 0; g.State().Position.Ply() < plies && tries < 10*plies; tries++ {
			position := g.State().Position
			code := protocol.Op(rng.IntN(len(position.Legal())))
			if after, _ := position.Play(code); after.Ending() == 0 {
				b.Now += think
				b.Put(b.Draft(position.Turn(), code))
				b.Put(b.Draft(position.Turn().Other(), protocol.OpAck))
			}
		}
		if g.State().Position.Ply() == plies {
			records := g.Report().Records
			m.genesis, m.plies, m.chains = g.Genesis(), plies, [2][][]byte(records[:2])
			return nil
		}
	}
	return fmt.Errorf("random games don't last %d plies", plies)
}

func (m *match) begin(at time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.start = at
	m.seats[protocol.White].plan(1)
}

func (s *seat) connect(ctx context.Context) (err error) {
	s.match.mu.Lock()
	s.client, err = client.Connect(ctx, client.Config{Enrolment: s.Enrolment, Key: s.Key, Events: client.Events{Up: s.up, Message: s.hear}})
	s.match.mu.Unlock()
	if err != nil {
		return err
	}
	s.client.Announce(net.Presence{Playing: true, Public: true})
	select {
	case <-s.greeted:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("the arbiter did not answer: %w", ctx.Err())
	}
}

func (s *seat) message() protocol.ToArbiter {
	return protocol.ToArbiter{Game: s.match.genesis.ID, Side: s.side, Held: s.held, Receipts: len(s.receipts), Public: true}
}

func (s *seat) up() {
	s.match.mu.Lock()
	defer s.match.mu.Unlock()
	s.answered = false
	hello := s.message()
	hello.Genesis = s.match.genesis.Bytes
	s.client.Send(hello)
}

func (s *seat) hear(m protocol.FromArbiter) {
	s.match.mu.Lock()
	defer s.match.mu.Unlock()
	s.greet.Do(func() { close(s.greeted) })
	if m.Error != "" {
		s.match.crowd.fault(errors.New(m.Error))
	}
	if !s.answered {
		s.answered, s.sent = true, m.Held[s.side]
	}
	s.receipts = append(s.receipts, m.Receipts...)
	if !s.anchored.IsZero() && m.Held[s.side] == s.held[s.side] {
		s.match.crowd.measured(time.Since(s.anchored))
		if s.anchored = (time.Time{}); int(s.held[s.side]) == s.match.plies {
			s.match.crowd.playing.Done()
		}
	}
	opponent := s.side.Other()
	s.held[opponent] += protocol.Seq(len(m.Records[opponent]))
	if s.held[opponent] > s.held[s.side] {
		s.plan(s.held[opponent] + 1)
	}
	s.anchor(m.Nonce)
}

// plan makes a move at its time by the schedule, or at once if that has passed.
func (s *seat) plan(ply protocol.Seq) {
	m := s.match
	if ply <= s.planned || int(ply) > m.plies {
		return
	}
	s.planned = ply
	time.AfterFunc(time.Until(m.start.Add(time.Duration(ply-1)*m.crowd.interval)), func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		s.held[s.side], s.anchored = ply, time.Now()
		m.anchoredAt[ply] = s.anchored
		s.anchor(nil)
	})
}

func (s *seat) anchor(nonce []byte) {
	if !s.answered || nonce == nil && s.sent == s.held[s.side] {
		return
	}
	m := s.message()
	m.Records[s.side], s.sent = s.match.chains[s.side][s.sent:s.held[s.side]], s.held[s.side]
	if checkpoint, err := protocol.NewCheckpoint(s.Key, s.match.genesis.Hash, s.side, max(s.sent, 1)-1, nonce); err == nil {
		m.Checkpoints = [][]byte{checkpoint.Bytes()}
	}
	s.client.Send(m)
}
