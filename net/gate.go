package net

import (
	"context"
	stdnet "net"
	"net/netip"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
)

// A gate limits inbound connections. Our own dials don't pass
// through it, so a flood can't keep a player from reconnecting.
type gate struct {
	mu         sync.Mutex
	total      int
	handshakes int // connections that have not opened their stream yet
	byAddress  map[netip.Addr]int
	lastCaller netip.AddrPort
	lastCall   time.Time
}

type handshakeDoneKey struct{}

// admit counts a connection until ctx ends.
func (g *gate) admit(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
	return g.admitFrom(ctx, addrPortOf(client.RemoteAddr))
}

func (g *gate) admitFrom(ctx context.Context, caller netip.AddrPort) (context.Context, error) {
	from := caller.Addr().Unmap()
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.total >= maxInbound || g.handshakes >= maxHandshakes || g.byAddress[from] >= maxInboundPerAddress {
		return nil, errRefused
	}
	g.lastCaller, g.lastCall = caller, time.Now()
	g.total++
	g.handshakes++
	g.byAddress[from]++
	handshakeDone := sync.OnceFunc(func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.handshakes--
	})
	context.AfterFunc(ctx, func() {
		handshakeDone()
		g.leave(from)
	})
	return context.WithValue(ctx, handshakeDoneKey{}, handshakeDone), nil
}

// opened takes the context of an admitted connection that has become a link.
func (*gate) opened(ctx context.Context) {
	if handshakeDone, ok := ctx.Value(handshakeDoneKey{}).(func()); ok {
		handshakeDone()
	}
}

func (g *gate) leave(from netip.Addr) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.total--
	if g.byAddress[from]--; g.byAddress[from] == 0 {
		delete(g.byAddress, from)
	}
}

func (g *gate) calledWithin(caller netip.AddrPort, span time.Duration) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.lastCaller == caller && time.Since(g.lastCall) < span
}

func (g *gate) wantsProof(stdnet.Addr) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.handshakes >= maxUnprovenHandshakes
}
