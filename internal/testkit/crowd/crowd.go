package crowd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"pawnterm/clocks"
	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/client"
	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

const lobbyTime = 5 * time.Microsecond

// Crowd plays rated, public online games with no direct links, each player on
// a connection of its own.
type Crowd struct {
	matches  []*match
	interval time.Duration

	mu        sync.Mutex
	latencies []time.Duration
	sightings []time.Duration
	faults    error
	playing   sync.WaitGroup
}

// Gather enrols two players for each game, and signs random games of that many
// plies, one for each interval.
func Gather(ctx context.Context, at client.Identity, games, plies int, interval time.Duration) (*Crowd, error) {
	c := &Crowd{interval: interval}
	for range games {
		c.matches = append(c.matches, &match{crowd: c, anchoredAt: map[protocol.Seq]time.Time{}})
	}
	return c, c.eachMatch(func(number int, m *match) error {
		for side := range m.seats {
			player, err := Join(ctx, at, api.JoinRequest{Name: fmt.Sprintf("player %d", 2*number+side+1)})
			if err != nil {
				return err
			}
			m.seats[side] = &seat{match: m, side: protocol.Side(side), Player: player, greeted: make(chan struct{})}
		}
		return m.script(uint64(number), plies, clocks.MillisOf(interval))
	})
}

// eachMatch works on several at once, since most of the work is waiting for the arbiter.
func (c *Crowd) eachMatch(work func(number int, m *match) error) error {
	var group errgroup.Group
	group.SetLimit(16)
	for number, m := range c.matches {
		group.Go(func() error { return work(number, m) })
	}
	return group.Wait()
}

// Play connects everybody, and returns when every move has its receipt. The
// games' moves are spread evenly over the interval.
func (c *Crowd) Play(ctx context.Context) (took time.Duration, err error) {
	err = c.eachMatch(func(_ int, m *match) error {
		return errors.Join(m.seats[protocol.White].connect(ctx), m.seats[protocol.Black].connect(ctx))
	})
	if err != nil {
		return 0, err
	}
	// Each player now reads a lobby of all the others, which real ones do on their own processors.
	time.Sleep(time.Duration(len(c.matches)*len(c.matches)) * lobbyTime)
	start, done := time.Now(), make(chan struct{})
	for i, m := range c.matches {
		c.playing.Add(1)
		m.begin(start.Add(c.interval * time.Duration(i) / time.Duration(len(c.matches))))
	}
	go func() {
		c.playing.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
		c.fault(fmt.Errorf("the games did not finish: %w", ctx.Err()))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Since(start), c.faults
}

func (c *Crowd) fault(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.faults == nil {
		c.faults = err
	}
}

func (c *Crowd) measured(latency time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.latencies = append(c.latencies, latency)
}

// Latencies lists, shortest first, the time from each move's anchor to its receipt.
func (c *Crowd) Latencies() []time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(slices.Values(c.latencies))
}

// Audit fetches each game from the arbiter, and fails unless it has every move,
// no verdict, an unbroken chain of receipts, and each receipt that a player holds.
func (c *Crowd) Audit(ctx context.Context) error {
	return c.eachMatch(func(_ int, m *match) error {
		if err := m.audit(ctx); err != nil {
			return fmt.Errorf("game %s: %w", m.genesis.ID, err)
		}
		return nil
	})
}

func (m *match) audit(ctx context.Context) error {
	white := m.seats[protocol.White]
	report, err := white.Remote.Report(ctx, m.genesis.ID)
	if err != nil {
		return err
	}
	g, err := game.Replay(report, game.Options{Issuers: white.Enrolment.Issuers})
	if err != nil {
		return err
	}
	if state := g.State(); len(g.Rejected()) > 0 || state.Position.Ply() != m.plies || state.Phase != game.Running {
		return fmt.Errorf("%d plies of %d, outcome %v, rejected: %v", state.Position.Ply(), m.plies, state.Outcome, g.Rejected())
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.seats {
		if len(s.receipts) > len(report.Receipts) || !slices.EqualFunc(s.receipts, report.Receipts[:len(s.receipts)], bytes.Equal) {
			return fmt.Errorf("%s holds a receipt that the arbiter lacks", s.side)
		}
	}
	return errors.Join(g.ReceiptFaults()...)
}
