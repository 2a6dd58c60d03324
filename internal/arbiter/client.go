package arbiter

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"net/url"
	"sync"
	"time"

	"pawnterm/internal/config"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

const (
	// The longest wait between attempts stays far below referee.ReconnectGrace.
	firstRetry, lastRetry = 50 * time.Millisecond, time.Second
	closeTimeout          = 500 * time.Millisecond
	renewalCheck          = time.Hour
	maxQueued             = 1024
)

// Events tell a device what happens on its live connection. Any may be nil.
// Up, Down, Message and Lobby come in order from one goroutine, and may block.
type Events struct {
	// Up says that there is a new connection: each game must begin again with its genesis.
	Up func()
	// Down says that the connection is lost, or that the first attempt failed.
	// After a *Refusal that lasts, such as a revocation, there is no other attempt.
	Down    func(error)
	Message func(protocol.FromArbiter)
	// Lobby lists the other members, from the first Announce on.
	Lobby func([]net.Sighting)
	// Renewed hands over a fresh certificate, to be stored.
	Renewed func(protocol.Cert)
	// Links gets the relayed links, dialed and answered. Without it nobody is answered.
	Links net.Handler
}

// Client keeps a live connection to the arbiter. Only Dial and Close block.
type Client struct {
	remote   *Remote
	events   Events
	instance string
	stop     context.CancelFunc

	mu       sync.Mutex
	line     *line // nil while down
	presence *Presence
	closed   bool
}

// Connect returns at once, and connects in the background until ctx ends or Close.
func Connect(ctx context.Context, e *config.Enrolment, key *keys.Private, events Events) (*Client, error) {
	remote, err := NewRemote(e, key)
	if err != nil {
		return nil, err
	}
	c := &Client{remote: remote, events: events, instance: rand.Text()}
	ctx, c.stop = context.WithCancel(ctx)
	go c.reconnect(ctx)
	if events.Renewed != nil {
		go c.renew(ctx, e.Cert)
	}
	return c, nil
}

// Send queues a message, which must not change afterwards. While the connection
// is down it drops the message: the exchange after Up makes up for it.
func (c *Client) Send(m protocol.ToArbiter) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.enqueue(Up{Game: &m})
}

// Announce puts this program in the lobby, on this and every later connection.
func (c *Client) Announce(p net.Presence) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if next := (Presence{Playing: p.Playing, Public: p.Public}); c.presence == nil || *c.presence != next {
		c.presence = &next
		c.enqueue(Up{Presence: &next})
	}
}

func (c *Client) enqueue(message Up) {
	if c.line == nil {
		return
	}
	select {
	case c.line.queue <- message:
	default:
		// No message may be skipped on a connection, so this one is over.
		go c.line.conn.CloseNow() //nolint:errcheck // the reader reports it
		c.line = nil
	}
}

// Close sends what is queued, for half a second at most.
func (c *Client) Close() {
	c.mu.Lock()
	last := c.line
	c.line, c.closed = nil, true
	c.mu.Unlock()
	if last != nil {
		close(last.queue)
		select {
		case <-last.flushed:
		case <-time.After(closeTimeout):
		}
	}
	c.stop()
}

func (c *Client) isClosed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.closed
}

func (c *Client) reconnect(ctx context.Context) {
	wait, told := firstRetry, false
	for {
		began := time.Now()
		conn, err := c.remote.socket(ctx, LivePath, url.Values{"instance": {c.instance}})
		if err == nil {
			err, told = fmt.Errorf("lost the arbiter: %w", c.serve(ctx, conn)), false
		}
		if ctx.Err() != nil || c.isClosed() {
			return
		}
		if c.events.Down != nil && (!told || lasting(err)) {
			c.events.Down(err)
		}
		if told = true; time.Since(began) > lastRetry {
			wait = firstRetry
		}
		// The jitter keeps a full hall from coming back in one instant.
		if lasting(err) || !sleep(ctx, wait/2+mathrand.N(wait/2)) {
			return
		}
		wait = min(2*wait, lastRetry)
	}
}

func (c *Client) renew(ctx context.Context, cert protocol.Cert) {
	for wait := time.Duration(0); sleep(ctx, wait); {
		wait = renewalCheck
		if !RenewalDue(cert, time.Now()) {
			continue
		}
		switch fresh, err := c.remote.Renew(ctx); {
		case err == nil:
			cert = fresh
			c.events.Renewed(fresh)
		case !lasting(err):
			wait = requestTimeout
		}
	}
}

// sleep is false if ctx ended first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
