package client

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/bulkhead"
	"pawnterm/internal/config"
	"pawnterm/net"
)

const (
	// An attempt that reaches no server costs two small packets, so these can be short.
	firstRetry, lastRetry = 50 * time.Millisecond, time.Second
	// A TLS handshake is about 5 KB, so those that lead nowhere stay near 20 kbit/s.
	wastedEvery, wastedBurst = 2 * time.Second, 6
	// searchInterval is above lastRetry, so that the known address gets its chance first.
	searchInterval = 1200 * time.Millisecond
	// maxCandidates bounds the addresses tried at once, since anyone can announce one.
	maxCandidates = 4
)

func (c *Client) stayConnected(ctx context.Context) {
	conn, err := c.dialLive(ctx)
	for {
		if err == nil {
			began := time.Now()
			if err = fmt.Errorf("lost the arbiter: %w", c.serve(ctx, conn)); time.Since(began) < wastedEvery {
				c.wasted.Reserve()
			}
		}
		if ctx.Err() != nil || c.isClosed() {
			return
		}
		if c.cfg.Down != nil {
			c.cfg.Down(err)
		}
		if Lasting(err) {
			return
		}
		conn, err = c.redial(ctx)
	}
}

func (c *Client) dialLive(ctx context.Context) (*websocket.Conn, error) {
	conn, err := c.remote.socket(ctx, api.LivePath, url.Values{"instance": {c.instance}})
	c.noteWaste(err)
	return conn, err
}

// noteWaste counts a failure that came after a server had answered.
func (c *Client) noteWaste(err error) {
	if _, free := errors.AsType[noAnswerError](err); err != nil && !free {
		c.wasted.Reserve()
	}
}

// awaitHandshake waits until one more may be wasted. It is false if ctx ended first.
func (c *Client) awaitHandshake(ctx context.Context) bool {
	return sleep(ctx, time.Duration((1-c.wasted.Tokens())*float64(wastedEvery)))
}

// redial fails only for good: on a refusal that lasts, or when ctx ends.
func (c *Client) redial(ctx context.Context) (*websocket.Conn, error) {
	for ctx.Err() == nil {
		// To find the arbiter elsewhere cuts short the attempt at its old address.
		attempts, giveUp := context.WithCancel(ctx)
		go c.search(attempts, giveUp)
		// The jitter keeps a full hall from coming back in one instant.
		for wait := firstRetry; sleep(attempts, wait/2+rand.N(wait/2)) && c.awaitHandshake(attempts); wait = min(2*wait, lastRetry) {
			if conn, err := c.dialLive(attempts); err == nil || Lasting(err) {
				giveUp()
				return conn, err
			}
		}
		giveUp()
	}
	return nil, ctx.Err()
}

// search looks for the arbiter at other addresses until ctx ends. It moves to
// one only after the holder of the pinned key has answered there.
func (c *Client) search(ctx context.Context, moved func()) {
	defer bulkhead.Catch(ctx)
	var announced atomic.Pointer[[]net.Sighting]
	announced.Store(new([]net.Sighting))
	if c.cfg.Browse != nil {
		go c.cfg.Browse(ctx, func(seen []net.Sighting) { announced.Store(&seen) })
	}
	found, tried := make(chan string), map[string]time.Time{}
	for ctx.Err() == nil {
		maps.DeleteFunc(tried, func(_ string, at time.Time) bool { return time.Since(at) > dialTimeout })
		candidates := slices.DeleteFunc(c.candidates(*announced.Load()), func(address string) bool { return !tried[address].IsZero() })
		select {
		case <-ctx.Done():
		case <-time.After(searchInterval):
			for _, address := range candidates[:min(len(candidates), maxCandidates)] {
				tried[address] = time.Now()
				go c.probe(ctx, address, found)
			}
		case address := <-found:
			c.remote.address.Store(&address)
			c.save("the arbiter's new address", func(e *config.Enrolment) { e.Address = address })
			moved()
		}
	}
}

// candidates are the address in the enrolment file, and those that are announced with the arbiter's key.
func (c *Client) candidates(announced []net.Sighting) (addresses []string) {
	for _, s := range announced {
		if s.Arbiter && s.Key == c.cfg.Enrolment.Arbiter() {
			addresses = append(addresses, s.Addrs...)
		}
	}
	rand.Shuffle(len(addresses), func(i, j int) { addresses[i], addresses[j] = addresses[j], addresses[i] })
	if e, _ := c.savedEnrolment(); e != nil { // a file that can't be read names no address
		addresses = slices.Insert(addresses, 0, e.Address)
	}
	return slices.DeleteFunc(addresses, func(address string) bool { return address == *c.remote.address.Load() })
}

func (c *Client) probe(ctx context.Context, address string, found chan<- string) {
	defer bulkhead.Catch(ctx)
	remote, err := newRemote(address, c.cfg.Key, new(c.cfg.Enrolment.Arbiter()))
	if err == nil {
		defer remote.client.CloseIdleConnections()
		_, _, err = remote.request(ctx, http.MethodGet, api.KeysPath, nil)
	}
	if err == nil {
		select {
		case found <- address:
		case <-ctx.Done():
		}
	}
}
