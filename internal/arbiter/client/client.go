// Package client is a device's side of the arbiter: joining, the live
// connection with its lobby and relayed links, and uploads.
package client

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/bulkhead"
	"pawnterm/internal/config"
	"pawnterm/internal/store"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

const (
	closeTimeout = time.Second
	renewalCheck = time.Hour
	maxQueued    = 1024
)

// Config is one device's way to its arbiter. Only Key and Enrolment are required.
type Config struct {
	Key       *keys.Private
	Enrolment *config.Enrolment
	// Home is where a renewed certificate or a new address is saved, and where
	// an address from a later `pawnterm join` is noticed.
	Home *config.Home
	// Games are uploaded from here, if they were played under this arbiter's certificates.
	Games *store.Store
	// Browse is Discovery.BrowseAll. It runs only while the arbiter is lost.
	Browse func(context.Context, func([]net.Sighting))
	Events
}

// Events tell a device what happens on its live connection. Any may be nil.
// Those from Up to Event come in order from one goroutine, and may block.
type Events struct {
	// Up says that there is a new connection: each game must begin again with its genesis.
	Up func()
	// Down says that the connection is lost, or that the first attempt failed.
	// After an *api.Refusal that lasts, such as a revocation, there is no other attempt.
	Down    func(error)
	Message func(protocol.FromArbiter)
	// Lobby lists the other members, from the first Announce on.
	Lobby func([]net.Sighting)
	// Ratings has every member's rating, this device's too, by device key. It comes before Lobby.
	Ratings func(map[keys.Public]api.Rating)
	// Rated tells what one of this device's games did to the ratings.
	Rated func(api.RatingChange)
	// Event tells how the tournament stands, on each connection and at each change.
	Event func(api.EventStatus)
	// Renewed hands over a fresh certificate.
	Renewed func(protocol.Cert)
	// Problem is for the user: a game was refused, or the enrolment could not be saved.
	Problem func(error)
	// Links gets the relayed links, dialed and answered. Without it nobody is answered.
	Links net.Handler
}

// Client keeps a live connection to the arbiter. Only Dial and Close block.
type Client struct {
	cfg      Config
	remote   *Remote
	instance string
	// wasted meters the TLS handshakes that led nowhere, to spare a narrow link.
	wasted     *rate.Limiter
	uploadDue  chan struct{}
	decided    chan protocol.GameID
	closing    chan struct{}
	uploadDone chan struct{}
	stop       context.CancelFunc

	mu       sync.Mutex
	live     *connection // nil while down
	presence *api.Presence
	entry    api.Entry
}

// Connect returns at once, and connects in the background until ctx ends or Close.
func Connect(ctx context.Context, cfg Config) (*Client, error) {
	remote, err := NewRemote(cfg.Enrolment, cfg.Key)
	if err != nil {
		return nil, err
	}
	c := &Client{
		cfg: cfg, remote: remote, instance: rand.Text(), wasted: rate.NewLimiter(rate.Every(wastedEvery), wastedBurst),
		uploadDue: make(chan struct{}, 1), decided: make(chan protocol.GameID, store.MaxUnclosed),
		closing: make(chan struct{}), uploadDone: make(chan struct{}),
	}
	ctx, c.stop = context.WithCancel(ctx)
	for _, work := range []func(context.Context){c.stayConnected, c.renew, c.uploadGames} {
		go bulkhead.Guarded(ctx, func() { work(ctx) })()
	}
	c.Upload() // even a device that is refused a connection may owe a report
	return c, nil
}

// Send queues a message, which must not change afterwards. While the connection
// is down it drops the message: the exchange after Up makes up for it.
func (c *Client) Send(m protocol.ToArbiter) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.enqueue(api.Up{Game: &m})
}

// Announce puts this program in the lobby, on this and every later connection.
func (c *Client) Announce(p net.Presence) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if next := (api.Presence{Playing: p.Playing, Public: p.Public}); c.presence == nil || *c.presence != next {
		c.presence = &next
		c.enqueue(api.Up{Presence: &next})
	}
}

// Enter states this program's part in the event, on this and every later connection.
func (c *Client) Enter(entry api.Entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.enqueue(api.Up{Event: &entry})
	c.entry = entry
	c.entry.PutAside = protocol.GameID{} // a new connection follows no game yet
}

func (c *Client) enqueue(message api.Up) {
	if c.live == nil {
		return
	}
	select {
	case c.live.queue <- message:
	default:
		// No message may be skipped on a connection, so this one is over.
		go c.live.conn.CloseNow() //nolint:errcheck // the reader reports it
		c.live = nil
	}
}

// Close sends what is queued and tries the waiting uploads once more, for a
// second at most. What is left waits for the next run.
func (c *Client) Close() {
	defer c.remote.client.CloseIdleConnections()
	defer c.stop()
	defer time.AfterFunc(closeTimeout, c.stop).Stop()
	c.mu.Lock()
	last := c.live
	if c.live = nil; !c.isClosed() {
		close(c.closing)
	}
	c.mu.Unlock()
	if last != nil {
		close(last.queue)
		<-last.flushed
	}
	<-c.uploadDone
}

func (c *Client) isClosed() bool {
	select {
	case <-c.closing:
		return true
	default:
		return false
	}
}

func (c *Client) renew(ctx context.Context) {
	cert := c.cfg.Enrolment.Cert
	for wait := time.Duration(0); sleep(ctx, wait); {
		wait = renewalCheck
		if !RenewalDue(cert, time.Now()) {
			continue
		}
		switch fresh, err := c.remote.Renew(ctx); {
		case err == nil:
			cert = fresh
			c.save("the renewed certificate", func(e *config.Enrolment) { e.Cert = fresh })
			if c.cfg.Renewed != nil {
				c.cfg.Renewed(fresh)
			}
		case !Lasting(err):
			wait = requestTimeout
		}
	}
}

// savedEnrolment is nil unless the home still belongs to this arbiter.
func (c *Client) savedEnrolment() (*config.Enrolment, error) {
	if c.cfg.Home == nil {
		return nil, nil
	}
	e, err := c.cfg.Home.LoadEnrolment()
	if e == nil || e.Arbiter() != c.cfg.Enrolment.Arbiter() {
		return nil, err
	}
	return e, nil
}

func (c *Client) save(what string, change func(*config.Enrolment)) {
	e, err := c.savedEnrolment()
	if e != nil {
		change(e)
		err = c.cfg.Home.SaveEnrolment(e)
	}
	if err != nil {
		c.report(fmt.Errorf("%s could not be saved: %w", what, err))
	}
}

func (c *Client) report(problem error) {
	if c.cfg.Problem != nil {
		c.cfg.Problem(problem)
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
